// Codex in an editor or the desktop app: the cases that app-recording.slow.test.js does not have.
import { rmSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { requestsSince } from '../../../src/clients/codex/presence/requests.ts'
import { updateIndex } from '../../../src/engine/ingest/indexing.ts'
import { poll } from '../../../src/engine/live/poll.ts'
import { lostSessions } from '../../../src/features/resume/lost.ts'
import { call, event, eventsOf, header, idAt, response, T0, writeLog } from '../../support/codex.js'
import { startCodexDaemon } from '../../support/codex-daemon.js'
import { payloadOf, spoolHook } from '../../support/hooks.js'
import { createSandbox, fakeMachine } from '../../support/perch.js'

const NOW = T0 + 60_000
const BEGUN = [event('task_started'), event('user_message', { message: 'deploy' })]
const DEPLOYING = [...BEGUN, call('c', 'exec_command', { cmd: 'make deploy' })]
const TOOL = [...BEGUN, call('c', 'mcp__shop__restock', {})]

const server = (threads, fields) => ({
  ...{ pid: 10, name: 'codex', args: ['codex', 'app-server'], startedAt: T0 - 5000 },
  ...{ locks: threads.map(({ lock }) => lock), ...fields },
})
const child = (fields) => ({ pid: 30, parent: 10, name: 'bash', startedAt: T0 + 100, ...fields })
const row = (at, feedback_log_body, thread_id, pid = 10) => ({
  ...{ at, feedback_log_body, thread_id },
  process_uuid: `pid:${pid}:0`,
})
const request = (transport, client) =>
  `app_server.request{rpc.transport="${transport}" app_server.connection_id=0 app_server.client_name="${client}"}`

function createHome() {
  const sandbox = createSandbox()
  let count = 0
  function thread(records, originator = 'codex_vscode', at = T0 - 100) {
    const id = idAt(at + count++)
    const lines = [header({ id, originator, source: 'vscode' }), ...records].map((each) => `${JSON.stringify(each)}\n`)
    const path = sandbox.write(`.codex/sessions/2026/04/13/rollout-2026-04-13T10-00-00-${id}.jsonl`, lines.join(''))
    const lock = sandbox.write(`.codex/thread-writer-locks/${id}.lock`, '')
    utimesSync(lock, (T0 - 100) / 1000, (T0 - 100) / 1000)
    return { id, lock, path }
  }
  const open = async (processes, now = NOW) => (await sandbox.status({ machine: fakeMachine(processes), now })).sessions
  async function states(processes, now) {
    const sessions = await open(processes, now)
    return sessions.map(({ state, evidence }) => state + (evidence.some(({ unsure }) => unsure) ? '?' : ''))
  }
  async function lost() {
    const perch = sandbox.open({ now: NOW })
    await updateIndex(perch)
    return (await lostSessions(perch, (await poll(perch)).all)).map(({ row }) => row.id)
  }
  return { sandbox, thread, open, states, lost }
}

test.each([
  ['codex-tui', 'vscode', { kind: 'terminal', name: null }, false],
  ['codex_cli_rs', 'cli', { kind: 'terminal', name: null }, false],
  ['codex_vscode', 'vscode', { kind: 'editor', name: null }, false],
  ['JetBrains.PyCharm', 'vscode', { kind: 'editor', name: 'PyCharm' }, false],
  ['codex_work_desktop', 'vscode', { kind: 'desktop', name: 'Codex' }, false],
  ['some_app', 'vscode', undefined, false],
  ['codex_exec', 'exec', undefined, true],
  ['codex_sdk_ts', 'exec', undefined, true],
  ['codex_python_sdk', 'vscode', undefined, true],
  // `codex exec`, run by a command of the desktop app, inherits its name.
  ['Codex Desktop', 'exec', undefined, true],
])('the originator %s with the source %s', (originator, source, app, headless) => {
  const context = eventsOf([header({ originator, source })]).find(({ type }) => type === 'context')
  expect([context.app, context.headless]).toEqual([app, headless])
})

test('a child counts only for its own thread, and an MCP server or a hook for none', async () => {
  const { thread, states } = createHome()
  const own = thread(DEPLOYING)
  const beside = (fields) => states([server([own]), child({ args: ['make', 'deploy'], ...fields })])
  expect(await beside({ variables: { CODEX_THREAD_ID: own.id } })).toEqual(['working?'])
  expect(await beside({ variables: { CODEX_THREAD_ID: idAt(0) } })).toEqual(['waiting?'])
  expect(await beside({ variables: { PATH: '/bin' } })).toEqual(['waiting?'])
  expect(await beside({ variables: { CODEX_THREAD_ID: own.id }, startedAt: T0 - 4000 })).toEqual(['waiting?'])
  expect(await beside({ args: ['pwsh.exe', '-Command', '"make deploy"'] })).toEqual(['working?'])
  expect(await beside({ args: ['pwsh.exe', '-Command', 'npm test'] })).toEqual(['waiting?'])
  expect(await beside({ name: 'codex-command-runner.exe', args: ['runner', '--pipe'] })).toEqual(['working?'])
})

test('a command whose process cannot be seen works, if the log shows that it asked for nothing', async () => {
  const { sandbox, thread, states } = createHome()
  const own = thread(DEPLOYING)
  expect(await states([server([own])], T0 + 500)).toEqual(['working?'])
  writeLog(sandbox, [row(T0, 'turn: ToolCall: exec', own.id), row(T0 + 50, 'app-server event: item/started')])
  expect(await states([server([own])])).toEqual(['working?'])
  writeLog(sandbox, [row(T0 + 60, 'app-server event: thread/status/changed')])
  expect(await states([server([own])])).toEqual(['waiting?'])
})

test('with no log, or a damaged one, an MCP tool is never sure to be working, even with hooks', async () => {
  const { sandbox, thread, states } = createHome()
  const own = thread(TOOL)
  const fields = { session_id: own.id, transcript_path: own.path, tool_name: 'mcp__shop__restock' }
  spoolHook(sandbox, payloadOf('PreToolUse', fields), { client: 'codex', at: T0 + 10, pid: 10 })
  expect(await states([server([own])])).toEqual(['working?'])
  sandbox.write('.codex/logs_2.sqlite', 'no database')
  expect(await states([server([own])])).toEqual(['working?'])
})

const SCRIPT = [
  ...BEGUN,
  response('custom_tool_call', {
    ...{ call_id: 'c', name: 'exec' },
    input: 'await tools.exec_command({cmd:"npm test -- --watch"}); await tools.exec_command({cmd:"npm test"})',
  }),
]
const called = (at, { id }) => row(at, 'turn: ToolCall: exec', id)
const asked = (at) =>
  ['item/started', 'thread/status/changed'].map((name, i) => row(at + i, `app-server event: ${name}`))
const answered = (at, { id }) => row(at, 'Submission op=ExecApproval { decision: approved }', id)

test.each([
  ['in turn', ['watch', 'test', 'asks']],
  ['together', ['test', 'asks', 'watch']],
])('with hooks, a script that starts one command and asks about another %s waits until that runs', async (_, order) => {
  const { sandbox, thread, open, states } = createHome()
  const own = thread(SCRIPT)
  for (const [index, step] of order.entries()) {
    const payload = payloadOf(step === 'asks' ? 'PermissionRequest' : 'PreToolUse', {
      ...{ session_id: own.id, transcript_path: own.path, tool_name: 'Bash' },
      tool_use_id: step === 'asks' ? undefined : step,
      tool_input: { command: step === 'watch' ? 'npm test -- --watch' : 'npm test' },
    })
    spoolHook(sandbox, payload, { client: 'codex', at: T0 + 10 * (index + 1), pid: 10 })
  }
  const running = (line, fields) => child({ args: line.split(' '), variables: { CODEX_THREAD_ID: own.id }, ...fields })
  const watching = [server([own]), running('npm test -- --watch')]
  expect(await states(watching)).toEqual(['waiting'])
  expect(await open(watching)).toMatchObject([{ asks: 'exec_command: npm test' }])
  expect(await states([server([own]), running('renamed')])).toEqual(['waiting'])
  expect(await states([...watching, running('npm test', { pid: 31, startedAt: T0 + 900 })])).toEqual(['working?'])
  expect(await states([...watching, running('renamed', { pid: 31, startedAt: T0 + 9000 })])).toEqual(['working?'])
  writeLog(sandbox, [answered(T0 + 900, own)])
  expect(await states(watching)).toEqual(['working?'])
})

test("without hooks, a command that starts with a script's request is no answer to it", async () => {
  const { sandbox, thread, states } = createHome()
  const own = thread(SCRIPT)
  writeLog(sandbox, [called(T0, own), ...asked(T0 + 50)])
  const beside = (startedAt) => states([server([own]), child({ variables: { CODEX_THREAD_ID: own.id }, startedAt })])
  expect(await beside(T0 + 100)).toEqual(['waiting?'])
  expect(await beside(T0 + 9000)).toEqual(['working?'])
})

test("a script's next request is a new one, and is not put down to a tool that was approved beside it", async () => {
  const { sandbox, thread, open } = createHome()
  const [script, tool] = [thread(SCRIPT), thread(TOOL)]
  const shown = async ({ id }) => (await open([server([script, tool])])).find((each) => each.id === id)
  writeLog(sandbox, [called(T0, script), called(T0 + 1, tool), ...asked(T0 + 50), ...asked(T0 + 60)])
  const first = await shown(script)
  expect([first.asks, (await shown(tool)).state]).toEqual(['request 1 of a script', 'waiting'])
  writeLog(sandbox, [answered(T0 + 5000, script), answered(T0 + 5010, tool), ...asked(T0 + 5100)])
  const second = await shown(script)
  expect([second.asks, (await shown(tool)).state]).toEqual(['request 2 of a script', 'working'])
  expect(new Date(second.since) - new Date(first.since)).toBe(5040)
})

test('the answer to an older request of another thread leaves this one open', async () => {
  const { sandbox, thread, open } = createHome()
  const [own, other] = [thread(TOOL), { id: idAt(0) }]
  writeLog(sandbox, [called(T0 - 9000, other), ...asked(T0 - 8950), called(T0, own), ...asked(T0 + 50)])
  writeLog(sandbox, [answered(T0 + 5000, other)])
  expect(await open([server([own])])).toMatchObject([{ state: 'waiting' }])
})

test('an MCP tool still waits when the log has dropped its request', async () => {
  const { thread, states } = createHome()
  expect(await states([server([thread(TOOL)])], T0 + 600_000)).toEqual(['waiting?'])
})

test.each([
  ['/Applications/ChatGPT.app/Contents/Resources/codex', 'desktop'],
  ['C:\\Users\\A B\\.cursor\\extensions\\openai.chatgpt-26.1.1-win32-x64\\bin\\windows-x86_64\\codex.exe', 'editor'],
])("a terminal's thread that %s has resumed lives there", async (program, kind) => {
  const { thread, open } = createHome()
  const own = thread(BEGUN, 'codex-tui', T0 - 3_600_000)
  const args = [program, '-c', 'features.code_mode_host=true', 'app-server', '--analytics-default-enabled']
  expect(await open([server([own], { args })])).toMatchObject([{ pid: 10, app: { kind } }])
})

test('where the system does not name the holder of a lock, the log tells which of two servers it is', async () => {
  const { sandbox, thread } = createHome()
  const own = thread(DEPLOYING)
  const machine = { ...fakeMachine([server([]), server([], { pid: 11 })]), lockHolders: () => new Map([[own.lock, 0]]) }
  const open = async () => (await sandbox.status({ machine, now: NOW })).sessions
  expect(await open()).toMatchObject([{ pid: null, state: 'working', app: { kind: 'editor' } }])
  writeLog(sandbox, [row(T0, 'turn', own.id, 11)])
  expect(await open()).toMatchObject([{ pid: 11, state: 'waiting' }])
})

test("with no holder named, an editor's thread is not taken for one of the daemon", async () => {
  const { sandbox, thread } = createHome()
  const [own, shared] = [thread(TOOL), thread(BEGUN, 'codex-tui')]
  const daemon = await startCodexDaemon(join(sandbox.home, '.codex'))
  daemon.threads = [{ id: shared.id, cwd: '/code/shop', status: { type: 'active', activeFlags: [] } }]
  const machine = { ...fakeMachine(), lockHolders: () => new Map([own, shared].map(({ lock }) => [lock, 0])) }
  const { sessions } = await sandbox.status({ machine, now: NOW })
  const session = sessions.find(({ id }) => id === own.id)
  expect(session).toMatchObject({ state: 'working', app: { kind: 'editor' } })
  expect(session.evidence[0].unsure).toBe(true)
})

test('a new thread does not take the number of one that the same server has just closed', async () => {
  const { thread, open } = createHome()
  const [stays, closes] = [thread(BEGUN), thread(BEGUN)]
  await open([server([stays, closes])])
  const added = thread(BEGUN)
  expect((await open([server([stays, added])])).find(({ id }) => id === added.id).number).toBe(3)
})

test('restore offers what a terminal had last, wherever it began', async () => {
  const { sandbox, thread, lost } = createHome()
  const [, toApp, toTerminal, inTerminal] = ['some_app', 'codex-tui', 'Codex Desktop', 'codex-tui'].map((name) =>
    thread(BEGUN, name),
  )
  writeLog(sandbox, [
    row(T0, request('stdio', 'VS Code')),
    row(T0, 'turn', toApp.id),
    row(T0, request('in-process', 'codex-tui'), null, 20),
    row(T0, 'turn', toTerminal.id, 20),
  ])
  expect((await lost()).sort()).toEqual([toTerminal.id, inTerminal.id])
})

test("a terminal that a server only inherited is not its sessions'", async () => {
  const { thread, open, lost } = createHome()
  const own = thread(BEGUN)
  const shell = { pid: 5, parent: 4, name: 'bash', tty: '/dev/pts/1' }
  await open([{ pid: 4, name: 'xterm' }, shell, server([own], { parent: 5, tty: shell.tty })], NOW - 1000)
  rmSync(own.lock)
  expect(await lost()).toEqual([])
})

test('however threads take turns in one server, the log leaves open just the requests with no answer', () => {
  const action = fc.record({ thread: fc.constantFrom('a', 'b', 'c'), kind: fc.constantFrom('asks', 'runs', 'turn') })
  const property = fc.property(fc.array(action, { maxLength: 30 }), (actions) => {
    const [rows, asking] = [[], new Set()]
    const log = (body, thread = '') => rows.push({ id: rows.length, at: rows.length, thread, process: 'p', body })
    const events = (...names) => names.map((name) => log(`app-server event: ${name}`))
    log('begins', 'a')
    for (const { thread, kind } of actions) {
      if (asking.delete(thread)) {
        events('serverRequest/resolved', 'thread/status/changed')
        log('Submission op=ExecApproval { decision: approved }', thread)
      } else if (kind === 'turn') events('thread/status/changed', 'turn/completed')
      else {
        log('turn: ToolCall: exec', thread)
        events('item/started', ...(kind === 'asks' ? ['thread/status/changed'] : []))
        if (kind === 'asks') asking.add(thread)
      }
    }
    const { open } = requestsSince((_, visit) => rows.forEach(visit), 'a', 0)
    expect(open.map(({ thread }) => thread)).toEqual([...asking])
  })
  fc.assert(property, { seed: 17 })
})
