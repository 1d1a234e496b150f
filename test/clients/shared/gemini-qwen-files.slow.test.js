// The files that Gemini CLI and Qwen Code have in common: logs.json, and the documents of older versions.
import { createHash } from 'node:crypto'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { gemini } from '../../../src/clients/gemini/index.ts'
import { qwen } from '../../../src/clients/qwen/index.ts'
import { noActivity } from '../../../src/model/activity.ts'
import { createSandbox } from '../../support/perch.js'

const T0 = Date.UTC(2026, 0, 5)
const SHOP = '/home/dev/shop'
const HASH = createHash('sha256').update(SHOP).digest('hex')
const [ONE, TWO] = ['aaaaaaaa-0001', 'bbbbbbbb-0002']
const iso = (seconds) => new Date(T0 + seconds * 1000).toISOString()
const message = (type, at, content) => ({ id: `${type}${at}`, timestamp: iso(at), type, content })
const ids = (sessions) => sessions.map(({ id }) => id).sort()

function writeLog(sandbox, client, lines) {
  const entries = lines.map(([sessionId, at, message]) => ({ sessionId, type: 'user', message, timestamp: iso(at) }))
  sandbox.write(`.${client}/tmp/${HASH}/logs.json`, JSON.stringify(entries, null, 2))
}

function writeDocument(sandbox, client, sessionId, messages, more) {
  const [startTime, lastUpdated] = [messages[0].timestamp, messages.at(-1).timestamp]
  const name = `session-${startTime.replaceAll(':', '-')}-${sessionId.slice(0, 8)}.json`
  const document = { sessionId, projectHash: HASH, startTime, lastUpdated, ...more, messages }
  return sandbox.write(`.${client}/tmp/${HASH}/chats/${name}`, JSON.stringify(document, null, 2))
}

describe.each(['gemini', 'qwen'])('%s', (client) => {
  test('a session that only the log has is listed with what was typed for the model', () => {
    const sandbox = createSandbox()
    sandbox.write(`.${client}/trustedFolders.json`, JSON.stringify({ [SHOP]: 'TRUST_FOLDER' }))
    sandbox.write(`.${client}/tmp/${HASH}/shell_history`, 'make jam\n')
    const typed = ['/model fast', 'pick quinces', 'make jam', '/assess the pears', '/quit']
    writeLog(sandbox, client, [...typed.map((text, at) => [ONE, at, text]), [TWO, 9, '/auth']])
    expect(sandbox.json('find')).toMatchObject([{ client, id: ONE, cwd: SHOP, sourceGone: true, resume: null }])
    expect(sandbox.json('show', ONE).prompts).toEqual(['pick quinces', '/assess the pears'])
  })

  test('a run that the log has under another id is not listed twice, nor once its transcript is deleted', () => {
    const sandbox = createSandbox()
    const file = writeDocument(sandbox, client, ONE, [message('user', 2, 'pick quinces'), message(client, 3, 'Done')])
    writeLog(sandbox, client, [[TWO, 1, 'pick quinces']])
    expect(ids(sandbox.json('find'))).toEqual([ONE])
    rmSync(file)
    writeLog(sandbox, client, [
      [TWO, 1, 'pick quinces'],
      [TWO, 900, '/quit'],
    ])
    expect(ids(sandbox.json('find'))).toEqual([ONE])
  })

  test('what was typed after a transcript broke off is kept, unless the client went to another session', () => {
    const sandbox = createSandbox()
    const lines = [ONE, TWO].flatMap((id, n) => {
      const at = n * 5000
      writeDocument(sandbox, client, id, [message('user', at + 1, 'pick quinces'), message(client, at + 2, 'Done')])
      return ['pick quinces', id === TWO ? '/clear' : '/stats', 'make jam'].map((text, k) => [id, at + 200 * k, text])
    })
    writeLog(sandbox, client, lines)
    expect(sandbox.json('show', ONE).prompts).toEqual(['pick quinces', 'make jam'])
    expect(sandbox.json('show', TWO).prompts).toEqual(['pick quinces'])
  })

  test('what was typed before a transcript begins is kept, and a task for the investigator is not typed', () => {
    const sandbox = createSandbox()
    const task = 'Your task is to do a deep investigation of the codebase to find all relevant files'
    writeDocument(sandbox, client, ONE, [message('user', 210, task), message(client, 220, 'Done')])
    writeDocument(sandbox, client, TWO, [message('user', 5201, 'make jam'), message(client, 5202, 'Done')])
    const lines = [ONE, TWO].flatMap((id, n) =>
      ['pick quinces', 'make jam'].map((text, k) => [id, n * 5000 + 200 * k, text]),
    )
    writeLog(sandbox, client, lines)
    for (const id of [ONE, TWO]) expect(sandbox.json('show', id).prompts).toEqual(['pick quinces', 'make jam'])
  })

  test('a run that has just begun waits for its transcript', () => {
    const sandbox = createSandbox()
    writeLog(sandbox, client, [[ONE, (Date.now() - T0) / 1000, 'pick quinces']])
    expect(sandbox.json('find')).toEqual([])
  })

  test("a subagent's file with its parent's id gives no prompt, and one that goes on from another does", () => {
    const sandbox = createSandbox()
    const turn = (from, until, text) => [message('user', from, text), message(client, until, 'Done')]
    writeDocument(sandbox, client, ONE, turn(0, 300, 'pick quinces'))
    writeDocument(sandbox, client, ONE, turn(100, 200, 'count the ladders'))
    writeDocument(sandbox, client, ONE, turn(400, 500, 'make jam'))
    writeDocument(sandbox, client, ONE, turn(600, 700, 'wash the jars'), { kind: 'subagent' })
    expect(sandbox.json('show', ONE).prompts).toEqual(['pick quinces', 'make jam'])
    for (const word of ['ladders', 'jars']) expect(ids(sandbox.json('find', word))).toEqual([ONE])
  })

  test("a hook's prompt counts only if the log has it", async () => {
    const sandbox = createSandbox()
    writeLog(sandbox, client, [[ONE, 1, 'pick quinces']])
    const root = join(sandbox.home, `.${client}`)
    const [{ hooks }, event] = client === 'gemini' ? [gemini, 'BeforeAgent'] : [qwen, 'UserPromptSubmit']
    const payload = { session_id: ONE, cwd: SHOP, transcript_path: join(root, 'tmp', HASH, 'chats', 'session-a.jsonl') }
    const readHook = await hooks.parser()
    const eventsOf = (prompt) => readHook({ ...payload, prompt }, { event, root, activityOf: noActivity }).events
    expect(eventsOf('pick quinces')).toEqual([{ type: 'turnStarted' }, { type: 'prompt', text: 'pick quinces' }])
    expect(eventsOf('What a command stands for')).toEqual([{ type: 'turnStarted' }])
  })
})

test("an early Qwen Code's session has its prompts and replies, and cannot be resumed", () => {
  const sandbox = createSandbox()
  const asked = '<system-reminder>You have agents.</system-reminder>pick quinces'
  writeDocument(sandbox, 'qwen', ONE, [message('user', 1, asked), message('qwen', 2, 'A basketful')])
  expect(sandbox.json('find', 'basketful')).toMatchObject([{ client: 'qwen', title: 'pick quinces', resume: null }])
})

test('of a Qwen Code session with a transcript, the log adds only a side question', () => {
  const sandbox = createSandbox()
  const row = { type: 'user', cwd: SHOP, timestamp: iso(2), message: { parts: [{ text: 'pick quinces' }] } }
  sandbox.write(`.qwen/projects/shop/chats/${ONE}.jsonl`, `${JSON.stringify(row)}\n`)
  const typed = ['pick quinces', 'ls -l', '/btw are they ripe']
  writeLog(
    sandbox,
    'qwen',
    typed.map((text, at) => [ONE, 1 + 9 * at, text]),
  )
  expect(sandbox.json('show', ONE).prompts).toEqual(['pick quinces', '/btw are they ripe'])
})

test('a session in the sandbox of macOS is found, and resumed there', () => {
  const sandbox = createSandbox()
  writeDocument(sandbox, 'cache/.gemini', ONE, [message('user', 1, 'pick quinces')])
  expect(sandbox.json('find')).toMatchObject([{ resume: expect.stringContaining('gemini --sandbox --resume') }])
})

test.each([
  [gemini, ['antigravity/brain/a.json', 'tmp/shop/checkpoint-a.json', 'tmp/shop/checkpoints/a.json']],
  [qwen, ['extensions/a/b.json', 'tmp/shop/checkpoint-a.json', 'projects/shop/chats/a.ledger.jsonl']],
])('the survey leaves out copies and other tools, but no chat', ({ survey }, others) => {
  const { unrelated } = survey('/home/dev/.client', createSandbox().open().env)
  const chats = ['tmp/shop/chats/session-a.json', 'tmp/shop/chats/a/b.jsonl', 'projects/shop/chats/a.jsonl']
  expect([...others, ...chats].filter((path) => unrelated.test(path))).toEqual(others)
})
