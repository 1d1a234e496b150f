// What the recording does not show.
import { existsSync, readFileSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { field } from '../../../src/clients/copilot/workspace.ts'
import { sessionNamed } from '../../../src/engine/store/sessions.ts'
import { spoolHook } from '../../support/hooks.js'
import { createSandbox, fakeMachine } from '../../support/perch.js'

const T = Date.UTC(2026, 0, 1)
const ID = 'aaaaaaaa-0000-4000-8000-000000000001'
const FOLDER = `.copilot/session-state/${ID}`
const COPILOT = { pid: 70, name: 'MainThread', startedAt: T - 5000, args: ['/opt/copilot'] }

const ASKED = [['user.message', { content: 'Go' }], ['assistant.turn_start']]
const ANSWERED = [['assistant.message', { content: 'Done', toolRequests: [] }], ['assistant.turn_end']]
const call = (id, agent) => [
  'tool.execution_start',
  { toolCallId: id, toolName: 'bash', arguments: { command: id } },
  agent,
]
const request = (id, agent) => [
  'permission.requested',
  { requestId: id, permissionRequest: { toolCallId: id, fullCommandText: id } },
  agent,
]
const answer = (id, agent) => ['permission.completed', { requestId: id }, agent]

function session(events, { lock = true, entry } = {}) {
  const sandbox = createSandbox()
  const put = (path, text) => utimesSync(sandbox.write(path, text), T / 1000, T / 1000)
  const lines = [['session.start', { context: { cwd: '/home/dev/shop' } }], ...events].map(
    ([type, data, agentId], index) =>
      JSON.stringify({ type, data, agentId, timestamp: new Date(T + index).toISOString() }),
  )
  put(`${FOLDER}/events.jsonl`, `${lines.join('\n')}\n`)
  if (lock) put(`${FOLDER}/inuse.70.lock`, '70\n')
  if (entry) put('.copilot/open-sessions-state.json', JSON.stringify({ [ID]: entry }))
  const open = async (processes = [COPILOT], now = T + 60_000) =>
    (await sandbox.status({ machine: fakeMachine(processes), now })).sessions
  return { sandbox, open }
}

test.each([
  ['a request stands while other calls start', [call('a'), request('a'), call('b')], { state: 'waiting', asks: 'a' }],
  [
    'the second request follows the first',
    [call('a'), call('b'), request('a'), request('b'), answer('a')],
    { state: 'waiting', asks: 'b' },
  ],
  [
    "a subagent's request is the session's",
    [call('task'), call('a', 'sub'), request('a', 'sub')],
    { state: 'waiting', asks: 'a' },
  ],
  [
    "a subagent's last reply ends nothing",
    [call('task'), ...ANSWERED.map(([type, data]) => [type, data, 'sub'])],
    { state: 'working' },
  ],
  [
    'an answer after Esc restarts nothing',
    [call('a'), request('a'), ['abort'], answer('a')],
    { state: 'idle', detail: 'interrupted' },
  ],
  [
    'a task can end with no reply',
    [['session.task_complete', { summary: 'Done' }], ['assistant.turn_end']],
    { detail: 'completed' },
  ],
])('%s', async (_, events, wanted) => {
  expect(await session([...ASKED, ...events]).open()).toMatchObject([wanted])
})

test('messages that nobody typed start a turn, but are no prompts', async () => {
  const own = [{ source: 'skill-pdf' }, { isAutopilotContinuation: true }]
  const { sandbox, open } = session([
    ...ASKED,
    ...ANSWERED,
    ...own.map((mark) => ['user.message', { content: 'More', ...mark }]),
  ])
  expect(await open()).toMatchObject([{ state: 'working' }])
  expect(sandbox.json('show', ID).prompts).toEqual(['Go'])
})

test.each([
  ['You are the GitHub Copilot CLI. You are running in non-interactive mode and have no way', 1],
  ['You are the GitHub Copilot CLI. You are an interactive tool', 0],
])('the system prompt says whether a run is headless: %s', async (opening, headless) => {
  const { sandbox, open } = session([...ASKED, ['system.message', { content: opening.padEnd(5000) }]])
  await open()
  expect(sessionNamed(sandbox.open().store, 'copilot', ID)).toMatchObject({ headless })
})

test('a quiet turn works for as long as Copilot says so', async () => {
  const { open } = session(ASKED, { entry: { openedAt: T, refreshedAt: T, working: true } })
  expect(await open([COPILOT], T + 3_600_000)).toMatchObject([{ state: 'working' }])
})

test('a lock whose pid has gone to another process opens nothing', async () => {
  const { open } = session(ASKED, { entry: { openedAt: T, refreshedAt: T, working: true } })
  expect(await open([{ ...COPILOT, startedAt: T + 30_000 }])).toEqual([])
  expect(await open([{ ...COPILOT, name: 'vim', args: ['vim'] }])).toEqual([])
  expect(await open([{ ...COPILOT, name: 'kworker', args: [] }])).toEqual([])
})

test('a listed session with no lock is open only while a process accounts for it', async () => {
  const { open } = session([...ASKED, ...ANSWERED], { lock: false, entry: { openedAt: T + 10_000, working: false } })
  const named = { ...COPILOT, pid: 71, startedAt: T - 9000, args: ['/opt/copilot', `--resume=${ID}`] }
  const doubts = async (processes) =>
    (await open(processes)).map(({ pid, evidence }) => [pid, evidence.some(({ unsure }) => unsure)])
  expect(await doubts([COPILOT, named])).toEqual([[71, false]])
  expect(await doubts([COPILOT])).toEqual([[70, true]])
  expect(await doubts([{ ...COPILOT, startedAt: T + 20_000 }])).toEqual([])
})

test('`/resume` replaces the empty session that the process began with', async () => {
  const { sandbox, open } = session(ASKED, { lock: false })
  const entries = { [ID]: { openedAt: T + 10_000 }, empty: { openedAt: T, refreshedAt: T } }
  sandbox.write('.copilot/open-sessions-state.json', JSON.stringify(entries))
  sandbox.write(`${FOLDER}/workspace.yaml`, 'cwd: /home/dev/shop\n')
  utimesSync(sandbox.write('.copilot/session-state/empty/inuse.70.lock', '70'), T / 1000, T / 1000)
  expect(await open([{ ...COPILOT, cwd: '/home/dev/shop' }])).toMatchObject([{ id: ID, state: 'idle' }])
  expect(await open([{ ...COPILOT, cwd: '/home/dev/other' }])).toMatchObject([{ id: 'empty' }])
})

test('an entry that a closed terminal left behind opens nothing', async () => {
  const { open } = session([...ASKED, ['session.shutdown']], {
    lock: false,
    entry: { openedAt: T - 1000, working: true },
  })
  expect(await open()).toEqual([])
})

test('with no locks and no list, hooks say what is open and the transcript what it does', async () => {
  const { sandbox, open } = session(ASKED, { lock: false })
  const hook = (event, at) => spoolHook(sandbox, { sessionId: ID, event }, { client: 'copilot', event, pid: 70, at })
  hook('sessionStart', T)
  expect(await open()).toMatchObject([{ id: ID, state: 'working', pid: 70 }])
  hook('sessionEnd', T + 5000)
  expect(await open()).toEqual([])
})

test('its hooks are a file of their own, with none that could deny a call', () => {
  const sandbox = createSandbox({ variables: { COPILOT_HOME: '~/other' } })
  const file = join(sandbox.home, 'other/hooks/perch.json')
  expect(sandbox.json('hooks', 'install', 'copilot')).toMatchObject([{ file, installed: true, changed: true }])
  expect(Object.keys(JSON.parse(readFileSync(file, 'utf8')).hooks)).toEqual(['sessionStart', 'sessionEnd'])
  expect(sandbox.json('hooks', 'install', 'copilot')).toMatchObject([{ changed: false }])
  sandbox.run('hooks', 'uninstall', 'copilot')
  expect(existsSync(file)).toBe(false)
})

test.each([
  ['name: Say hello', 'Say hello'],
  ["name: 'Fix: it''s broken'", "Fix: it's broken"],
  ['name: "a\\tb \\u00e9"', 'a\tb é'],
  ['name: |-\n  one\n\n  cwd: two', 'one cwd: two'],
  ['name: >-\n  one\n  two', 'one two'],
  ['name: one\n  two', 'one two'],
  ['name: null', undefined],
  ['client_name: github/cli', undefined],
])('the title in %j', (yaml, title) => {
  for (const end of ['\n', '\r\n']) {
    const text = `id: 1\n${yaml}\ncwd: /home/dev/shop\n`.replaceAll('\n', end)
    expect([field(text, 'name'), field(text, 'cwd')]).toEqual([title, '/home/dev/shop'])
  }
})

test('any quoted title comes back as it was written', () => {
  const line = fc.string({ minLength: 1 })
  fc.assert(
    fc.property(line, (title) => {
      for (const quoted of [JSON.stringify(title), `'${title.replaceAll("'", "''")}'`]) {
        expect(field(`name: ${quoted}\nuser_named: true\n`, 'name')).toBe(title)
      }
    }),
    { seed: 6 },
  )
})
