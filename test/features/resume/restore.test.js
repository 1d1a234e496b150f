// What the real clients leave behind, as `npm run test:live -- restore` sees it, and what restore makes of it.
import { statSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { updateIndex } from '../../../src/engine/ingest/indexing.ts'
import { poll } from '../../../src/engine/live/poll.ts'
import { bindLaunch } from '../../../src/engine/live/terminal-bindings.ts'
import { terminalBindings } from '../../../src/engine/store/terminal-bindings.ts'
import { causesOf } from '../../../src/features/resume/causes.ts'
import { lostSessions } from '../../../src/features/resume/lost.ts'
import { AT, CWD } from '../../support/claude.js'
import { createSandbox, fakeMachine } from '../../support/perch.js'
import { addClaude, addCodex, DAY, jsonLines } from '../../support/sessions.js'

const MINUTE = 60_000

function world() {
  const sandbox = createSandbox()
  let pids = 100
  function claude(prompt, entrypoint) {
    const { id, path } = addClaude(sandbox, { prompt, entrypoint })
    const pid = ++pids
    const session = {
      pid,
      opens(at, into = pid) {
        const status = { sessionId: id, cwd: CWD, status: 'idle', startedAt: at, statusUpdatedAt: at }
        sandbox.write(`.claude/sessions/${into}.json`, JSON.stringify(status))
      },
      closes(at) {
        sandbox.write(`.claude/sessions/${pid}.json`, '{}')
        sandbox.append(path, jsonLines([{ type: 'cost-state', sessionId: id, startTime: AT, totalDuration: at - AT }]))
      },
      exits(at) {
        sandbox.append('.claude/history.jsonl', jsonLines([{ display: '/exit', timestamp: at, sessionId: id }]))
        session.closes(at + 20)
      },
    }
    return session
  }
  function log(at, thread, body) {
    const database = new DatabaseSync(join(sandbox.home, '.codex/logs_2.sqlite'))
    database.exec(
      'create table if not exists logs (id integer primary key, ts, ts_nanos, feedback_log_body, thread_id, process_uuid)',
    )
    database.exec(`insert into logs values (null, ${Math.floor(at / 1000)}, 0, '${body}', ${thread}, 'pid:1')`)
    database.close()
  }
  function codex(prompt, connection = ++pids) {
    const { id } = addCodex(sandbox, { prompt, at: AT + ++pids })
    const request = (method, name = 'Integer(7)') =>
      log(
        AT + MINUTE,
        null,
        `app-server request: ${method} connection_id=ConnectionId(${connection}) request_id=${name}`,
      )
    const span = `rpc.transport="unix_socket" app_server.connection_id=${connection} app_server.client_name="codex-tui"`
    log(AT, `'${id}'`, `app_server.request{${span}}`)
    request('turn/start')
    request('thread/unsubscribe', 'String("temporary-structured-unsubscribe-1")')
    return {
      quits: () => request('thread/unsubscribe'),
      leavesLock: () => utimesSync(sandbox.write(`.codex/thread-writer-locks/${id}.lock`, ''), AT / 1000, AT / 1000),
    }
  }
  async function lost({ now = AT + DAY, processes } = {}) {
    const perch = sandbox.open({ now, machine: fakeMachine(processes) })
    await updateIndex(perch)
    const all = await lostSessions(perch, (await poll(perch)).all)
    return Object.fromEntries(all.map(({ row, cause }) => [row.title, cause]))
  }
  return { sandbox, claude, codex, lost }
}

test('Claude Code: killed sessions and those that closed together are lost, and those that were quit are not', async () => {
  const { claude, lost } = world()
  claude('says nothing')
  claude('killed').opens(AT)
  claude('ctrl-c').closes(AT + MINUTE)
  claude('first tab').closes(AT + 2 * MINUTE)
  claude('second tab').closes(AT + 2 * MINUTE + 40)
  claude('exit').exits(AT + 2 * MINUTE)
  const again = claude('killed, resumed and quit')
  again.opens(AT, 7)
  again.closes(AT + 3 * MINUTE)
  expect(await lost()).toEqual({ killed: 'killed', 'first tab': 'terminal', 'second tab': 'terminal' })
  expect(await lost({ now: AT + 15 * DAY })).toEqual({})
})

test('sessions that closed with their editor’s panel or their app are left to that', async () => {
  const { claude, lost } = world()
  for (const entrypoint of ['claude-vscode', 'claude-desktop']) claude(entrypoint, entrypoint).closes(AT + MINUTE)
  claude('in a terminal', 'cli').opens(AT)
  expect(await lost()).toEqual({ 'in a terminal': 'killed' })
})

test('Claude Code: sessions that had been resumed closed together, though their records leave out the pauses', async ({
  skip,
}) => {
  const { sandbox, lost } = world()
  const now = Date.now()
  for (const [index, prompt] of ['first', 'second'].entries()) {
    const { id, path } = addClaude(sandbox, { prompt, at: now })
    if (!statSync(path).birthtimeMs) skip('this file system has no times of birth')
    const totalDuration = (index + 5) * MINUTE
    sandbox.append(path, jsonLines([{ type: 'cost-state', sessionId: id, startTime: now, totalDuration }]))
    utimesSync(path, new Date(now + DAY), new Date(now + DAY))
  }
  expect(await lost({ now: now + 2 * DAY })).toEqual({ first: 'terminal', second: 'terminal' })
})

test('Codex: the log tells a quit from a hang-up, and a lock that nobody holds tells of a crash', async () => {
  const { sandbox, codex, lost } = world()
  codex('quit').quits()
  codex('hung up')
  codex('left with /new', 5)
  codex('begun with /new', 5)
  const alone = addCodex(sandbox, { prompt: 'crashed' })
  sandbox.write(`.codex/thread-writer-locks/${alone.id}.lock`, '')
  codex('crashed in the daemon').leavesLock()
  const late = codex('quit just before the crash')
  late.leavesLock()
  late.quits()
  expect(await lost()).toEqual({
    'hung up': 'terminal',
    'begun with /new': 'terminal',
    'crashed in the daemon': 'terminal',
    crashed: 'killed',
  })
})

test('a session that closed alone, after a terminal went down at some time, is offered as unclear', async () => {
  const { claude, codex, lost } = world()
  claude('earlier').closes(AT + 2 * MINUTE)
  claude('last').closes(AT + 3 * MINUTE)
  expect(await lost()).toEqual({})
  codex('hung up')
  expect(await lost()).toEqual({ last: 'unclear', 'hung up': 'terminal' })
})

const terminal = { pid: 10, startedAt: AT - DAY }
const shellOf = ({ pid }) => ({ pid: pid + 1000, parent: 10, tty: `/dev/pts/${pid}` })
const tabOf = (session) => [shellOf(session), { ...shellOf(session), pid: session.pid, parent: session.pid + 1000 }]

test('after a restart, what perch saw open is lost, unless another session outlived it in that terminal', async () => {
  const { claude, lost } = world()
  const sessions = ['ctrl-c', 'open to the end'].map(claude)
  for (const session of sessions) session.opens(AT)
  expect(await lost({ now: AT, processes: [terminal, ...sessions.flatMap(tabOf)] })).toEqual({})
  for (const [index, session] of sessions.entries()) session.closes(AT + (index + 1) * MINUTE)
  const stranger = { pid: 10, startedAt: AT + 5 * MINUTE }
  expect(await lost({ processes: [stranger] })).toEqual({ 'open to the end': 'terminal' })
})

test.each([
  ['a tab that closes just before its terminal is lost', 500, false, { shop: 'terminal' }],
  ['a tab that was closed well before is not', MINUTE, false, {}],
  ['nor is a session whose shell was seen to outlive it', 500, true, {}],
])('%s', async (_, gap, shellStays, expected) => {
  const { claude, lost } = world()
  const session = claude('shop')
  session.opens(AT)
  await lost({ now: AT, processes: [terminal, ...tabOf(session)] })
  session.closes(AT + MINUTE)
  expect(await lost({ now: AT + MINUTE, processes: [terminal, ...(shellStays ? [shellOf(session)] : [])] })).toEqual({})
  expect(await lost({ now: AT + MINUTE + gap })).toEqual(expected)
})

test('a session that is still starting in its new tab is not taken for quit', async () => {
  const { sandbox, claude, lost } = world()
  claude('shop').opens(AT)
  const processes = [terminal, ...tabOf({ pid: process.pid })]
  const perch = sandbox.open({ now: AT + MINUTE, machine: fakeMachine(processes) })
  await updateIndex(perch)
  const [{ row }] = await lostSessions(perch, [])
  await bindLaunch(perch, row.key, false)
  expect(await lost({ now: AT + MINUTE + 100, processes })).toEqual({})
  expect(await lost()).toEqual({ shop: 'terminal' })
})

test('the command lists without reopening, prints, and forgets', () => {
  const { sandbox } = world()
  const ids = [1, 2].map((pid) => {
    const { id } = addClaude(sandbox, { at: Date.now() - pid * MINUTE })
    const status = { sessionId: id, startedAt: Date.now() - pid * MINUTE, procStart: 'of an earlier boot' }
    sandbox.write(`.claude/sessions/${9_000_000 + pid}.json`, JSON.stringify(status))
    return id
  })
  expect(sandbox.run('restore')).toMatchObject({ status: 0, stdout: expect.stringMatching(/^\[1\].*killed.*\[2\]/s) })
  expect(sandbox.run('restore', '2', '--print').stdout).toBe(`cd '${CWD}' && claude --resume '${ids[1]}'\n`)
  expect(sandbox.run('restore', '--all')).toMatchObject({ status: 1, stderr: expect.stringMatching(/gone.*gone/s) })
  sandbox.run('restore', '1', '--forget')
  expect(sandbox.json('restore')).toMatchObject([{ id: ids[1], cause: 'killed' }])
})

test('whatever else is known, a last run that was quit is never offered, and the order does not matter', () => {
  const time = fc.integer({ min: 0, max: 20_000 })
  const maybe = (shape) => fc.option(fc.record(shape), { nil: undefined })
  const traces = fc.record({
    updatedAt: time,
    ending: maybe({ how: fc.constantFrom('quit', 'killed', 'hungUp', 'closed'), at: time }),
    binding: maybe({ host: fc.nat(1), openedAt: time, seenAt: time, goneAt: time, wentDown: fc.nat(1) }),
  })
  fc.assert(
    fc.property(fc.array(traces), traces, (others, own) => {
      const all = [{ ...own, ending: { how: 'quit', at: 20_000 } }, ...others]
      expect(causesOf(all)[0]).toBeNull()
      expect(causesOf(all.toReversed()).reverse()).toEqual(causesOf(all))
    }),
    { seed: 1 },
  )
})

test('a client that leaves its lock when hung up on is lost if it was killed, and not if its tab was closed', () => {
  const ending = { how: 'killed', at: AT, orHungUp: true }
  const gone = { host: 10, openedAt: AT, seenAt: AT, goneAt: AT + MINUTE }
  const bindings = [
    { shell: 0, wentDown: 0 },
    { shell: 7, wentDown: 0 },
    { shell: 0, wentDown: 1 },
  ]
  const traces = bindings.map((each) => ({ updatedAt: AT, ending, binding: { ...gone, ...each } }))
  expect(causesOf(traces)).toEqual([null, 'killed', 'killed'])
})

test.each([
  ['was quit', AT - DAY, 0],
  ['went down at a restart', AT + 5 * MINUTE, 1],
])("on Windows, a session whose shell's parent had ended %s", async (_, bootedAt, wentDown) => {
  const { sandbox, claude } = world()
  const session = claude('in Git Bash')
  async function pollAt(now, processes) {
    const view = () => ({ space: {}, bootedAt, mountOf: () => 'own', innerPid: () => undefined })
    const perch = sandbox.open({ now, machine: { ...fakeMachine(processes), view } })
    await poll({ ...perch, env: { ...perch.env, platform: 'win32' } })
    return terminalBindings(perch.store, 0)
  }
  session.opens(AT)
  await pollAt(AT + MINUTE, [{ pid: session.pid, name: 'claude', parent: 0, tty: 'console 1' }])
  expect(await pollAt(AT + 10 * MINUTE, [])).toMatchObject([{ wentDown }])
})
