import { createHash } from 'node:crypto'
import { readFileSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { transcript } from '../../../src/clients/gemini/transcript.ts'
import { createSandbox, fakeMachine } from '../../support/perch.js'

const T0 = Date.UTC(2026, 0, 5)
const SHOP = '/home/dev/shop'
const HASH = createHash('sha256').update(SHOP).digest('hex')
const iso = (seconds) => new Date(T0 + seconds * 1000).toISOString()
const lines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('')
const message = (type) => (at, content, more) => ({ id: `${type}${at}`, timestamp: iso(at), type, content, ...more })
const [user, model] = [message('user'), message('gemini')]
const header = (sessionId, at = 0) => ({ sessionId, projectHash: HASH, startTime: iso(at) })
const call = (name, args, status = 'success') => ({ toolCalls: [{ id: name, name, args, status }] })

function writeLog(sandbox, id, records, { at = 0, root = '.gemini' } = {}) {
  sandbox.write(`${root}/tmp/shop/.project_root`, SHOP)
  const file = sandbox.write(`${root}/tmp/shop/chats/session-${id}.jsonl`, lines([header(id, at), ...records]))
  const changedAt = new Date(records.findLast(({ timestamp }) => timestamp)?.timestamp ?? iso(at))
  utimesSync(file, changedAt, changedAt)
  return file
}

function writeOld(sandbox, messages, project = HASH) {
  return sandbox.write(`.gemini/tmp/${project}/chats/session-old.json`, JSON.stringify({ ...header('old'), messages }))
}

describe('history', () => {
  const turn = [user(1, 'tidy the basket'), model(2, 'Tidied.')]

  test('a session in both formats and both folders is listed once, as its fullest copy', () => {
    const sandbox = createSandbox()
    writeOld(sandbox, turn)
    expect(sandbox.json('find')).toMatchObject([{ id: 'old', cwd: null }])
    writeOld(sandbox, turn, 'shop')
    const source = writeLog(sandbox, 'old', [...turn, user(9, 'and the till')])
    expect(sandbox.json('find', 'basket')).toMatchObject([{ id: 'old', cwd: SHOP, source }])
    expect(sandbox.json('show', 'old').prompts).toEqual(['tidy the basket', 'and the till'])
  })

  test.each([
    ['the list of projects', '.gemini/projects.json', { projects: { '/elsewhere': 'a', [SHOP]: 'b' } }],
    ['the trusted folders', '.gemini/trustedFolders.json', { [SHOP]: 'TRUST_FOLDER' }],
  ])('a hashed folder is found in %s', (_, path, content) => {
    const sandbox = createSandbox()
    sandbox.write(path, JSON.stringify(content))
    writeOld(sandbox, turn)
    expect(sandbox.json('find')).toMatchObject([{ cwd: SHOP, project: 'shop' }])
  })

  test("a hashed folder is found once another client's session has been there, and is kept", () => {
    const sandbox = createSandbox()
    writeOld(sandbox, [...turn, model(3, '', call('write_file', { file_path: '/elsewhere/a.ts' }))])
    expect(sandbox.json('show', 'old').cwd).toBeNull()
    const row = { type: 'user', cwd: SHOP, timestamp: iso(5), message: { parts: [{ text: 'hello' }] } }
    sandbox.write('.qwen/projects/shop/chats/other.jsonl', lines([row]))
    expect(sandbox.json('find', 'basket', '--project', 'shop')).toMatchObject([{ id: 'old', cwd: SHOP }])
    writeOld(sandbox, turn)
    expect(sandbox.json('show', 'old').cwd).toBe(SHOP)
  })

  test('a document caught half written loses nothing', () => {
    const sandbox = createSandbox()
    const file = writeOld(sandbox, turn)
    sandbox.run('index')
    sandbox.write(file, readFileSync(file, 'utf8').slice(0, 90))
    expect(sandbox.json('show', 'old').prompts).toEqual(['tidy the basket'])
  })

  test('prompts are what was typed, without attachments, injected context or what compression wrote again', () => {
    const sandbox = createSandbox()
    const attached = [{ text: 'read @a.ts' }, { text: '\n--- Content from referenced files ---' }, { text: 'secret' }]
    writeLog(sandbox, 'one', [
      user(1, [{ text: '<session_context>\nA folder' }]),
      user(2, attached),
      user(3, [{ text: 'A long expansion' }], { displayContent: [{ text: '/review' }] }),
      user(4, [{ text: 'go on' }, { text: '<hook_context>extra</hook_context>' }]),
      user(5, [{ text: '<state_snapshot>So far</state_snapshot>' }]),
      user(6, [{ text: 'go on' }]),
      { $patch: { removeIds: ['user2', 'user3', 'user4'] } },
      user(7, [{ text: 'I ran the following shell command:\n```sh\nls\n```\n\nThis produced…' }]),
      user(8, [{ text: 'finish' }]),
    ])
    expect(sandbox.json('show', 'one').prompts).toEqual(['read @a.ts', '/review', 'go on', 'finish'])
  })

  test("a subagent's text and edits are found under its parent", () => {
    const sandbox = createSandbox()
    writeLog(sandbox, 'one', turn)
    const work = [user(1, 'a task'), model(2, 'Sharpened pencils', call('replace', { file_path: 'a.ts' }))]
    sandbox.write('.gemini/tmp/shop/chats/one/sub.jsonl', lines([{ ...header('sub'), kind: 'subagent' }, ...work]))
    expect(sandbox.json('find', 'pencils')).toMatchObject([{ id: 'one' }])
    expect(sandbox.json('show', 'one')).toMatchObject({ prompts: ['tidy the basket'], filesWritten: [`${SHOP}/a.ts`] })
  })

  test('GEMINI_CLI_HOME names the folder above .gemini', () => {
    const sandbox = createSandbox({ variables: { GEMINI_CLI_HOME: '~/work' } })
    writeLog(sandbox, 'one', turn, { root: 'work/.gemini' })
    expect(sandbox.json('find')).toMatchObject([{ id: 'one' }])
    const { stdout } = sandbox.runWith({ env: { GEMINI_CLI_HOME: '' } }, 'show', '--json', 'one')
    expect(JSON.parse(stdout).resume).toContain(`GEMINI_CLI_HOME='${join(sandbox.home, 'work')}' gemini`)
  })

  test('a message says the same however often it is written again', () => {
    const eventsOf = (records) => {
      const [state, events] = [transcript.start('/nowhere/tmp/shop/chats/session-a.jsonl'), []]
      for (const record of records) transcript.read(record, state, (_, event) => events.push(event))
      return events
    }
    const status = fc.constantFrom('scheduled', 'success', 'error', 'cancelled')
    const replies = fc.array(fc.tuple(fc.string(), status, fc.integer({ min: 1, max: 4 })))
    const property = fc.property(replies, (steps) => {
      const written = steps.map(([text, state], at) =>
        model(at, text, call('run_shell_command', { command: 'ls' }, state)),
      )
      const repeated = written.flatMap((record, at) => Array(steps[at][2]).fill(record))
      expect(eventsOf([header('a'), ...repeated])).toEqual(eventsOf([header('a'), ...written]))
    })
    fc.assert(property, { seed: 6 })
  })
})

describe('which session is open', () => {
  const client = (pid, at, args = [], more = {}) => ({
    ...{ pid, name: 'node', tty: `/dev/pts/${pid}`, cwd: SHOP, startedAt: T0 + at * 1000 },
    ...{ args: ['node', '--max-old-space-size=9', '/usr/bin/gemini', ...args], ...more },
  })
  const open = async (sandbox, ...processes) =>
    (await sandbox.status({ machine: fakeMachine(processes), now: T0 + 500_000 })).sessions
  const pairs = (sessions) => sessions.map(({ id, pid }) => `${id} ${pid}`).sort()
  function twoSessions() {
    const sandbox = createSandbox()
    writeLog(sandbox, 'first', [user(5, 'one'), model(6, 'Done.')], { at: 3 })
    writeLog(sandbox, 'second', [user(105, 'two'), model(106, 'Done.')], { at: 103 })
    return sandbox
  }

  test('two clients in one folder each have the session that began with them, as a guess', async () => {
    const sessions = await open(twoSessions(), client(20, 100), client(10, 0))
    expect(pairs(sessions)).toEqual(['first 10', 'second 20'])
    for (const { evidence } of sessions) expect(evidence).toContainEqual(expect.objectContaining({ unsure: true }))
  })

  test('a later session is taken for the same client only after it was cleared', async () => {
    const sandbox = twoSessions()
    expect(pairs(await open(sandbox, client(10, 0)))).toEqual(['first 10'])
    sandbox.write(
      '.gemini/tmp/shop/logs.json',
      JSON.stringify([{ sessionId: 'first', message: '/clear', timestamp: iso(102) }]),
    )
    expect(pairs(await open(sandbox, client(10, 0)))).toEqual(['second 10'])
  })

  test.each([
    [['--resume', 'first'], 'first'],
    [['--resume=first'], 'first'],
    [['-r', '1'], 'first'],
    [['--resume', '--yolo'], 'second'],
  ])('%j has the session it names', async (args, id) => {
    expect(pairs(await open(twoSessions(), client(10, 200, args)))).toEqual([`${id} 10`])
  })

  test('other programs, subcommands and clients with another home hold no session', async () => {
    const others = [
      client(10, 0, [], { args: ['node', 'server.js', 'gemini'] }),
      client(11, 0, ['mcp', 'list']),
      client(12, 0, [], { variables: { GEMINI_CLI_HOME: '/home/other' } }),
    ]
    expect(await open(twoSessions(), ...others)).toEqual([])
  })

  test('a call that may take any time is working, with evidence that only hooks would tell', async () => {
    const sandbox = createSandbox()
    writeLog(sandbox, 'one', [user(5, 'look'), model(6, '', call('web_fetch', {}, 'scheduled'))], { at: 3 })
    const [{ state, evidence }] = await open(sandbox, client(10, 0))
    expect([state, evidence[0]]).toMatchObject(['working', { unsure: true, says: expect.stringContaining('hooks') }])
    expect(await open(sandbox, client(10, 0, [], { title: '✋  Action Required' }))).toMatchObject([
      { state: 'waiting' },
    ])
  })
})
