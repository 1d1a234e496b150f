import { utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { call, event, header, idAt, item, T0 } from '../../support/codex.js'
import { startCodexDaemon } from '../../support/codex-daemon.js'
import { createSandbox, fakeMachine } from '../../support/perch.js'

const cwd = '/code/shop'
const NOW = T0 + 60_000
const SERVER = ['codex', 'app-server', '--listen', 'unix://']
const ACTIVE = { type: 'active', activeFlags: [] }
const RUNNING = [event('task_started'), call('c', 'exec_command', { cmd: 'make deploy' })]
const PLANNED = [event('task_started'), item('Plan', { text: '# Guide' }), event('task_complete')]

const terminal = (fields) => ({ pid: 20, name: 'codex', tty: '/dev/pts/1', cwd, startedAt: T0 - 500, ...fields })

function createHome() {
  const sandbox = createSandbox()
  function lockFile(path, at = T0) {
    const file = sandbox.write(join('.codex', path), '')
    utimesSync(file, new Date(at), new Date(at))
    return file
  }
  function thread({ at = T0, records = [], ...fields } = {}) {
    const id = idAt(at)
    const lines = [header({ id }), ...records].map((record) => `${JSON.stringify(record)}\n`)
    sandbox.write(`.codex/sessions/2026/04/13/rollout-2026-04-13T10-00-00-${id}.jsonl`, lines.join(''))
    return { id, cwd, status: { type: 'idle' }, lock: lockFile(`thread-writer-locks/${id}.lock`, at), ...fields }
  }
  const open = async (...processes) => (await sandbox.status({ machine: fakeMachine(processes), now: NOW })).sessions
  async function withDaemon(...threads) {
    const daemon = Object.assign(await startCodexDaemon(join(sandbox.home, '.codex')), { threads })
    return { daemon, server: { pid: 10, name: 'codex', args: SERVER, locks: threads.map(({ lock }) => lock) } }
  }
  return { lockFile, thread, open, withDaemon }
}

const isUnsure = ({ evidence }) => evidence.some(({ unsure }) => unsure)

test('lock files that a crash left behind open nothing', async () => {
  const { thread, open } = createHome()
  thread({ records: RUNNING })
  expect(await open()).toEqual([])
})

test('a terminal that has quit is closed while its process lingers', async () => {
  const { lockFile, thread, open, withDaemon } = createHome()
  const { server } = await withDaemon(thread())
  server.locks.push(lockFile('tmp/arg0-linux/codex-arg0a/.lock'))
  const locks = [lockFile('tmp/arg0-linux/codex-arg0b/.lock')]
  expect(await open(server, terminal({ locks }))).toMatchObject([{ state: 'idle', pid: 20 }])
  expect(await open(server, terminal())).toEqual([])
})

test('two terminals in one folder are told apart by their titles', async () => {
  const { thread, open, withDaemon } = createHome()
  const [first, second] = [thread({ name: 'Checkout' }), thread({ at: T0 + 1, name: 'Search', status: ACTIVE })]
  const { server } = await withDaemon(first, second)
  const sessions = await open(
    server,
    terminal({ title: '⠋ Search | shop' }),
    terminal({ pid: 21, title: 'Checkout | shop' }),
  )
  expect(sessions).toMatchObject([
    { id: second.id, pid: 20, state: 'working' },
    { id: first.id, pid: 21, state: 'idle' },
  ])
  expect(sessions.some(isUnsure)).toBe(false)
})

test('after /new, the thread that was left is closed', async () => {
  const { thread, open, withDaemon } = createHome()
  const [left, fresh] = [thread(), thread({ at: T0 + 30_000 })]
  const { server } = await withDaemon(left, fresh)
  expect(await open(server, terminal())).toMatchObject([{ id: fresh.id }])
})

test("a subagent's request for approval is its parent's, and Codex's own threads are not sessions", async () => {
  const { thread, open, withDaemon } = createHome()
  const parent = thread()
  const status = { type: 'active', activeFlags: ['waitingOnApproval'] }
  const child = thread({ at: T0 + 1, parentThreadId: parent.id, status })
  const memory = thread({ at: T0 + 2, source: { subAgent: 'memory_consolidation' }, status: ACTIVE })
  const { server, daemon } = await withDaemon(parent, child, memory)
  expect(await open(server, terminal())).toMatchObject([{ id: parent.id, state: 'waiting', detail: 'permission' }])
  expect([...daemon.asked]).toEqual(['initialize', 'thread/loaded/list', 'thread/read'])
  expect(daemon.clientName).toBe('codex_app_server_daemon')
})

test('when the daemon hangs, the title and the rollout still tell', async () => {
  const { thread, open, withDaemon } = createHome()
  const { server, daemon } = await withDaemon(thread({ records: RUNNING }))
  daemon.silent = true
  const title = '[ ! ] Action Required | shop'
  expect(await open(server, terminal({ title }))).toMatchObject([{ state: 'waiting', detail: 'permission' }])
})

test('in a terminal that tells nothing, a command that never started is probably waiting for approval', async () => {
  const { thread, open } = createHome()
  const host = terminal({ locks: [thread({ records: RUNNING }).lock] })
  const child = (name) => ({ pid: 30, parent: host.pid, name, startedAt: T0 + 100 })
  const [asking] = await open(host, child('codex-code-mode'))
  expect([asking.state, isUnsure(asking)]).toEqual(['waiting', true])
  expect(await open(host, child('bash'))).toMatchObject([{ state: 'working' }])
})

test('a plan waits while its dialog is on the screen, and is marked unsure where that cannot be seen', async () => {
  const { thread, open, withDaemon } = createHome()
  const { server } = await withDaemon(thread({ records: PLANNED }))
  const dialog = '  Implement this plan?\n› 1. Yes\n  enter select · esc back\n'
  expect(await open(server, terminal({ screen: dialog }))).toMatchObject([{ state: 'waiting', detail: 'plan' }])
  expect(await open(server, terminal({ screen: '› Ask Codex\n' }))).toMatchObject([
    { state: 'idle', detail: 'completed' },
  ])
  const [unseen] = await open(server, terminal())
  expect([unseen.detail, isUnsure(unseen)]).toEqual(['plan', true])
  expect(await open(server)).toEqual([])
})

test('a terminal that uses another CODEX_HOME does not keep a thread open', async () => {
  const { thread, open, withDaemon } = createHome()
  const { server } = await withDaemon(thread())
  expect(await open(server, terminal({ variables: { CODEX_HOME: '/elsewhere' } }))).toEqual([])
})
