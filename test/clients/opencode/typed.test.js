// What counts as typed, and as written, in the records of OpenCode 0 and 1.

import { rmSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { createDatabase } from '../../../bench/history/opencode.mjs'
import { database as format } from '../../../src/clients/opencode/database.ts'
import { readHook } from '../../../src/clients/opencode/hooks.ts'
import { opencode } from '../../../src/clients/opencode/index.ts'
import { commandOf } from '../../../src/clients/opencode/templates.ts'
import { typedIn, unquoted } from '../../../src/clients/opencode/typed.ts'
import { noActivity } from '../../../src/model/activity.ts'
import { lister } from '../../../src/system/files.ts'
import { createSandbox } from '../../support/perch.js'
import { loadRecording, recordingNames } from '../../support/recordings.js'

const ROOT = '.local/share/opencode'
const START = Date.parse('2025-03-01')
const NOWHERE = { root: '', directory: undefined }
const text = (words, more) => ({ type: 'text', text: words, ...more })
const call = (tool, input, more) => ({
  type: 'tool',
  tool,
  callID: tool,
  state: { status: 'completed', input, ...more },
})
const refused = (words) =>
  call(
    'bash',
    { command: 'rm -rf build' },
    {
      status: 'error',
      error: `The user rejected permission to use this specific tool call with the following feedback: ${words}`,
    },
  )

function setUp(more) {
  const sandbox = createSandbox()
  const path = join(sandbox.home, ROOT, 'opencode.db')
  const client = createDatabase(path)
  onTestFinished(() => client.database.close())
  client.session('s', START, more)
  let at = START
  const next = () => {
    at += 10
    return at
  }
  const user = (...parts) => client.message('s', next(), { role: 'user' }, ...parts)
  const model = (finish, ...parts) => client.answer('s', next(), finish, ...parts)
  /** The events of some types, in one whole read. */
  function events(...types) {
    const all = []
    format.read(path, format.start(path), (_, event) => all.push(event))
    return all.filter(({ type }) => types.includes(type))
  }
  const prompts = () => events('prompt').map((event) => event.text)
  return { ...client, sandbox, user, model, events, prompts }
}

test('an answer that was typed is a prompt, and an option that was picked is a note', () => {
  const { user, model, events } = setUp()
  const questions = [{ options: [{ label: 'Red' }] }, { options: [{ label: 'Small' }] }, {}]
  user(text('Paint it'))
  model('tool-calls', call('question', { questions }, { metadata: { answers: [['Red'], ['Small', 'But wide'], []] } }))
  expect(events('prompt', 'note').slice(1)).toMatchObject([
    { type: 'note', text: 'Red' },
    { type: 'note', text: 'Small' },
    { type: 'prompt', text: 'But wide', inDialog: true },
  ])
})

test('words with a refusal are kept, the turn goes on, and a refused command did not run', () => {
  const { user, model, events } = setUp()
  const byRule = { status: 'error', error: 'The user has specified a rule which prevents you from using this' }
  user(text('Tidy up'))
  model('tool-calls', refused('Keep the\nkumquat'), call('bash', { command: 'git push' }, byRule))
  expect(events('prompt', 'commandEnded', 'turnEnded').slice(1)).toMatchObject([
    { type: 'commandEnded', result: 'refused' },
    { type: 'prompt', text: 'Keep the\nkumquat', inDialog: true },
    { type: 'commandEnded', result: 'refused' },
  ])
})

test.each([
  [{ metadata: { exit: 1 }, output: 'no\n\n<bash_metadata>\nCut\n</bash_metadata>' }, ['failed', 1, 'no']],
  [{ metadata: { exit: null }, output: '(no output)' }, ['unfinished', undefined, '']],
  [{ metadata: {}, output: 'hello' }, [undefined, undefined, 'hello']],
  [{ status: 'error', error: 'Tool execution aborted' }, ['unfinished', undefined, undefined]],
  // Nothing needs the output of this one.
  [{ metadata: { exit: 0 }, output: 'hello' }, ['ok', 0, undefined]],
])('a command that ends with %j is %j', (state, expected) => {
  const { model, events } = setUp()
  model('tool-calls', call('bash', { command: 'ls' }, state))
  expect(events('commandEnded').map(({ result, exitCode, output }) => [result, exitCode, output])).toEqual([expected])
})

test('a failed turn has the kind and the reset that its error gives', () => {
  const { message, events } = setUp()
  const fail = (at, error) => message('s', at, { role: 'assistant', error, time: { created: at, completed: at } })
  fail(START + 1, { name: 'ContextOverflowError', data: { message: 'Full' } })
  fail(START + 2, { name: 'APIError', data: { statusCode: 429, responseHeaders: { 'retry-after': '60' } } })
  expect(events('turnEnded').map(({ failure }) => failure)).toEqual([
    { kind: 'context', message: 'Full' },
    { status: 429, message: 'APIError', resetsAt: START + 60_002 },
  ])
})

test("words with the refusal of a subagent's call are a prompt of the session, once", () => {
  const { sandbox, user, model, session, prompt, answer } = setUp()
  user(text('Tidy up'))
  model('tool-calls', call('task', {}))
  session('child', START + 21, { parent_id: 's' })
  prompt('child', START + 22, 'Sweep the loquat folder')
  expect(sandbox.json('show', 's').prompts).toEqual(['Tidy up'])
  answer('child', START + 23, 'tool-calls', refused('Keep the kumquat'))
  expect(sandbox.json('show', 's').prompts).toEqual(['Tidy up', 'Keep the kumquat'])
  user(text('Thanks'))
  sandbox.run('index', '--rebuild')
  expect(sandbox.json('show', 's').prompts).toEqual(['Tidy up', 'Keep the kumquat', 'Thanks'])
  expect(sandbox.json('find', 'loquat')).toMatchObject([{ id: 's' }])
})

test('a comment in the app is typed, and other synthetic or ignored text is not', () => {
  const { user, prompts } = setUp()
  const comment = (words) =>
    text(`Wrapped: ${words}`, { synthetic: true, metadata: { opencodeComment: { comment: words } } })
  user(text('See these'), comment('Too long'), { type: 'file' }, text('The file', { synthetic: true }))
  user(text(''), comment('Wrong sign'), { type: 'file' })
  user(text('Pruned 3 outputs', { ignored: true }))
  user(text('The plan has been approved', { synthetic: true }))
  expect(prompts()).toEqual(['See these', 'Too long', 'Wrong sign'])
})

test('a prompt that is sent again after an overflow counts once, and one that is typed again twice', () => {
  const { user, model, prompts } = setUp()
  user(text('Read this'), { type: 'file' })
  user({ type: 'compaction', auto: true, overflow: true })
  model('stop')
  user(text('Read this'), text('[Attached image/png: a.png]'))
  user({ type: 'compaction', auto: false })
  user(text('Read this'))
  expect(prompts()).toEqual(['Read this', 'Read this'])
})

test('a command that runs in a subagent is a prompt, also when its template is gone', () => {
  const { sandbox, user, events } = setUp()
  sandbox.write('.config/opencode/command/audit.md', '---\nsubtask: true\n---\nAudit $ARGUMENTS\n')
  user({ type: 'subtask', command: 'audit', prompt: 'Audit the medlar' })
  user({ type: 'subtask', command: 'gone', prompt: 'Weigh the quince' })
  expect(events('prompt', 'note')).toMatchObject([
    { type: 'prompt', text: '/audit the medlar' },
    { type: 'prompt', text: '/gone' },
    { type: 'note', text: 'Weigh the quince' },
  ])
})

test('a session that only a plugin spoke in is listed, and one with only a shell line is not', () => {
  const { sandbox, user, model, session, message, answer } = setUp({ title: 'New session - 2025-03-01T00:00:00Z' })
  user(text('Check the build\n<!-- OMO_INTERNAL_INITIATOR -->'))
  model('stop', text('It passes'))
  session('shell', START)
  message('shell', START, { role: 'user' }, text('The following tool was executed by the user', { synthetic: true }))
  answer('shell', START + 1, 'stop', call('bash', { command: 'ls' }))
  expect(sandbox.json('find')).toMatchObject([{ id: 's', title: 'Begun by a plugin or a schedule' }])
  expect(sandbox.json('show', 's').prompts).toEqual([])
})

test('the quotes of `opencode run` are taken off, and quotes that were typed stay', () => {
  const { user, prompts, database } = setUp()
  user(text('"Say \\"hello\\""\n'))
  expect(prompts()).toEqual(['"Say \\"hello\\""\n'])
  database.exec(`alter table session add permission default '[{"permission":"question","action":"deny"}]'`)
  expect(prompts()).toEqual(['Say "hello"'])
  expect(['"a b"\npiped', '"a b" "c d"', '"ab"', '"a b'].map(unquoted)).toEqual([
    'a b\npiped',
    '"a b" "c d"',
    '"ab"',
    '"a b',
  ])
})

test('every tool that writes is known by its own arguments', () => {
  const { model, events } = setUp()
  const patchText =
    '*** Begin Patch\n*** Add File: a\n+*** Add File: no\n*** Update File: b\n*** Move to: c\n*** End Patch'
  model(
    'stop',
    call('patch', { patchText }),
    call('apply_patch', { patchText }, { metadata: { files: [{ filePath: '/d' }] } }),
    call('multiedit', { filePath: 'e' }),
    call('write', { filePath: 'no' }, { status: 'error' }),
    call('read', { filePath: 'no' }),
  )
  expect(events('fileWritten').map(({ path }) => path)).toEqual(['a', 'c', '/d', 'e'])
})

test.each([
  [
    '[search-mode]\nLook hard.\n\n[analyze-mode]\nThink.\n---\nMore.\n\n---\n\nWhy?\n\n---\n\nReally',
    'Why?\n\n---\n\nReally',
  ],
  ['<ultrawork-mode>\nA\n\n---\n\nB\n</ultrawork-mode>\n\n---\n\n\n\n---\n\nulw go', 'ulw go'],
  ['ulw go\n\n---\n\n<ultrawork-mode>\nA\n</ultrawork-mode>', 'ulw go'],
  ['<auto-slash-command>\n# /ship Command\n\n**User Arguments**: it now\n\n**Scope**: user\n\nSteps', '/ship it now'],
  ['<auto-slash-command>\n# /ship Command\n\n**Scope**: user\n\n**User Arguments**: no\n\n**', '/ship'],
  ['<command-instruction>\nSteps\n</command-instruction>\n\n<user-request>\nthe pears\n</user-request>', 'the pears'],
  ['[SYSTEM DIRECTIVE: OH-MY-OPENCODE - TODO CONTINUATION]\nGo on', undefined],
  ['<system-reminder>\n[BACKGROUND TASK COMPLETED]\nIt is done', undefined],
  ['What does <!-- OMO_INTERNAL_INITIATOR --> mean?', 'What does <!-- OMO_INTERNAL_INITIATOR --> mean?'],
  ['[search-mode]\nis in my prompts', '[search-mode]\nis in my prompts'],
  [
    'You are a code reviewer. Your job is to review code changes and provide x.\n\n---\n\nInput: main\n\n---\n\n## What',
    '/review main',
  ],
  ['Create or update `AGENTS.md` for this repository.\n\nThe goal is x (honor these):\n\n\n## How to x', '/init'],
  [
    "Please analyze this codebase and create an AGENTS.md file containing:\nx it's located in /a\n\nbriefly",
    '/init briefly',
  ],
  [
    'Cut.\n\nBase directory for this skill: C:\\skills\\prune\nRelative paths in this skill are x.\n\nthe tree',
    '/prune the tree',
  ],
])('%j was typed as %j', (stored, typed) => {
  expect(typedIn(NOWHERE, stored)).toBe(typed)
})

test("a command's expansion gives back the line, by the templates of the project and of the user", () => {
  const sandbox = createSandbox()
  const place = { root: join(sandbox.home, ROOT), directory: join(sandbox.home, 'shop/src') }
  const fixed = 'Follow the rules of this repository'
  sandbox.write(
    'shop/.opencode/commands/git/move.md',
    `---\nagent: build\n---\n\n${fixed}: move $1 to $2, as !\`pwd\` says.`,
  )
  sandbox.write('.config/opencode/command/ticket.md', `${fixed} for the ticket $ARGUMENTS`)
  sandbox.write('.config/opencode/command/plain.md', `${fixed} and nothing else.\n`)
  sandbox.write('.config/opencode/command/fix.md', 'Fix $ARGUMENTS')
  expect(commandOf(place, `${fixed}: move a to b c, as /shop says.`)).toBe('/git/move a b c')
  expect(commandOf(place, `${fixed}: move a to b, as I say.`)).toBeUndefined()
  expect(commandOf(place, `${fixed} and nothing else. Or do.`)).toBeUndefined()
  expect(commandOf(place, 'Fix the rounding of the prices in the basket')).toBeUndefined()
  const property = fc.property(fc.string(), (words) => {
    expect(commandOf(place, `${fixed} for the ticket ${words}`.trim())).toBe(`/ticket ${words.trim()}`.trim())
    expect(commandOf(place, `${fixed} and nothing else.\n\n${words}`.trim())).toBe(`/plain ${words.trim()}`.trim())
  })
  fc.assert(property, { seed: 12, numRuns: 100 })
})

test("the plugin's report of a wrapped prompt starts a turn, and adds no prompt", () => {
  const types = (words) =>
    readHook({ session: 's', event: 'started', text: words }, { root: '', activityOf: noActivity }).events.map(
      ({ type }) => type,
    )
  expect(types('Why?')).toEqual(['turnStarted', 'prompt'])
  expect(types('[analyze-mode]\nThink.\n\n---\n\nWhy?')).toEqual(['turnStarted'])
})

test("sessions in a project's own folder are read, with parts apart or in the message", () => {
  const sandbox = createSandbox()
  const put = (path, value) =>
    sandbox.write(`${ROOT}/project/global/storage/session/${path}.json`, JSON.stringify(value))
  const time = { created: START, completed: START + 1 }
  for (const id of ['apart', 'whole']) put(`info/${id}`, { id, title: id, time })
  put('message/apart/m1', { role: 'user', time })
  put('part/apart/m1/p1', text('Plant a pear'))
  put('message/apart/m2', { role: 'assistant', time, path: { cwd: '/shop' } })
  const toolInvocation = { state: 'result', toolCallId: 'c', toolName: 'write', args: { filePath: 'a.ts' } }
  put('message/whole/m1', { role: 'user', parts: [text('Plant a plum')], metadata: { time } })
  put('message/whole/m2', {
    role: 'assistant',
    parts: [{ type: 'tool-invocation', toolInvocation }],
    metadata: { time, assistant: { path: { cwd: '/shop' } } },
  })
  expect(sandbox.json('show', 'apart')).toMatchObject({ cwd: '/shop', prompts: ['Plant a pear'] })
  expect(sandbox.json('show', 'whole')).toMatchObject({ prompts: ['Plant a plum'], filesWritten: ['/shop/a.ts'] })
})

test('a part, a message or a table with no rule is named', () => {
  const { user, message, events, database } = setUp()
  user({ type: 'hologram' }, { type: 'agent' })
  message('s', START + 99, { role: 'critic' })
  database.exec('create table session_v3 (id); insert into session_v3 values (1); create table part_v3 (id)')
  expect(events('unknown').map(({ name }) => name)).toEqual(['table/session_v3', 'part/hologram', 'message/critic'])
})

test.each(recordingNames('opencode'))('%s has no unknown record, and names its version', async (name) => {
  const sandbox = createSandbox()
  loadRecording(name).unpack(sandbox.home)
  const told = new Set()
  const emit = (_, { type, name, version }) => (type === 'unknown' || type === 'writtenBy') && told.add(name ?? version)
  for (const { path, format } of opencode.sources(join(sandbox.home, ROOT), lister(), { variables: {} })) {
    const parser = await opencode.formats[format].parser()
    parser.read(path, parser.start(path), emit)
  }
  expect(told).toContain(loadRecording(name).expected.version)
  expect(opencode.support.ran).toEqual(expect.arrayContaining([...told]))
})

test("doctor's survey leaves out what is read with a session, and keeps what may be one", () => {
  const { unrelated } = opencode.survey('/root')
  const paths = [
    'storage/part/m/p.json',
    'worktree/a/b.json',
    'auth.json',
    'project/a/storage/session/message/s/m.json',
  ]
  const kept = ['storage/session/a/s.json', 'project/a/storage/session/info/s.json', 'other.db']
  expect([...paths, ...kept].filter((path) => !unrelated.test(path))).toEqual(kept)
})

test('a command stays one prompt, as it was typed, when its template comes and goes', () => {
  const { sandbox, user, model } = setUp()
  const fixed = 'Follow the rules of this repository for the ticket'
  user(text(`${fixed} 42`))
  model('stop', text('Done'))
  const prompts = () => sandbox.run('index', '--rebuild') && sandbox.json('show', 's').prompts
  expect(prompts()).toEqual([`${fixed} 42`])
  const template = sandbox.write('.config/opencode/command/ticket.md', `${fixed} $ARGUMENTS`)
  expect(prompts()).toEqual(['/ticket 42'])
  rmSync(template)
  expect(prompts()).toEqual(['/ticket 42'])
  sandbox.open().store.run('UPDATE sources SET reader = 0')
  expect(prompts()).toEqual(['/ticket 42'])
})
