// Each of these waits for `perch stop` to lose patience, or for a daemon to give up on its package.
import { spawnSync } from 'node:child_process'
import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { daemonProcess } from '../../src/daemon/stop.ts'
import { tryLock } from '../../src/engine/store/lock.ts'
import { procTable } from '../../src/system/processes/table.ts'
import { pretendMac } from '../platforms/support/macos.js'
import { startDaemon } from '../support/daemon.js'
import { eventually, install, recordOf, running } from '../support/packages.js'
import { CLI, createSandbox } from '../support/perch.js'

const UNSHARE = ['--user', '--map-root-user', '--pid', '--fork', '--kill-child']
const hasNamespaces = spawnSync('unshare', [...UNSHARE, '--mount-proc', 'true']).status === 0
const BOARD = [process.execPath, CLI, 'board', '--port', '0']
const UNPROVED = { status: 1, stderr: expect.stringContaining('signalled none') }
const lives = (pid) => procTable().process(pid) !== undefined

async function started(sandbox, ...argv) {
  const daemon = running(sandbox, ...argv)
  await eventually(() => daemon.output.stdout).toContain('http')
  return daemon
}

function record(sandbox, change) {
  writeFileSync(join(sandbox.env.PERCH_HOME, 'daemon.json'), JSON.stringify({ ...recordOf(sandbox), ...change }))
}

test('a stuck daemon is killed, and not the process that its file names', async () => {
  const sandbox = createSandbox()
  const [daemon, bystander] = [await started(sandbox, ...BOARD), running(sandbox, 'sleep', '600')]
  record(sandbox, { pid: bystander.child.pid })
  daemon.child.kill('SIGSTOP')
  expect(sandbox.run('stop').stdout).toBe('Stopped.\n')
  expect(await daemon.ended).toBe('SIGKILL')
  expect(lives(bystander.child.pid)).toBe(true)
})

test('nothing is signalled for a stale file, whether the lock is free or held by another program', () => {
  const sandbox = createSandbox()
  const { pid } = running(sandbox, 'sleep', '600').child
  sandbox.write('perch-data/daemon.json', JSON.stringify({ pid, socket: join(sandbox.home, 'gone.sock') }))
  expect(sandbox.run('stop').stdout).toBe('perch was not running.\n')
  onTestFinished(tryLock(sandbox.env.PERCH_HOME, 'daemon'))
  expect(sandbox.run('stop')).toMatchObject(UNPROVED)
  expect(lives(pid)).toBe(true)
})

test.runIf(hasNamespaces)('a stuck daemon in a pid namespace below this one is killed by its pid here', async () => {
  const sandbox = createSandbox()
  const daemon = await started(sandbox, 'unshare', ...UNSHARE, '--mount-proc', ...BOARD)
  expect(recordOf(sandbox).pid).toBe(1)
  const inner = procTable()
    .processes()
    .find(({ parent }) => parent === daemon.child.pid).pid
  // So that a wrong signal could reach only a process of this test.
  const bystander = running(sandbox, 'sleep', '600').child.pid
  record(sandbox, { pid: bystander })
  process.kill(inner, 'SIGSTOP')
  expect(sandbox.run('stop').stdout).toBe('Stopped.\n')
  await eventually(() => [inner, bystander].map(lives)).toEqual([false, true])
})

test.runIf(hasNamespaces).each([
  ['its own /proc', ['--mount-proc']],
  ["the outer one's /proc", []],
])('from a pid namespace with %s, a daemon outside is asked but never signalled', async (_, flags) => {
  const sandbox = createSandbox()
  const daemon = await started(sandbox, ...BOARD)
  // In there, the bystander is process 2.
  record(sandbox, { pid: 2 })
  const script = 'sleep 600 & "$@"; status=$?; kill $! && echo alive; exit $status'
  const argv = [...UNSHARE, ...flags, 'sh', '-c', script, 'sh', process.execPath, CLI, 'stop']
  const stop = () => spawnSync('unshare', argv, { env: sandbox.env, encoding: 'utf8' })
  daemon.child.kill('SIGSTOP')
  expect(stop()).toMatchObject({ ...UNPROVED, stdout: 'alive\n' })
  // It now reads the request that was waiting.
  daemon.child.kill('SIGCONT')
  expect(await daemon.ended).toBe(0)
})

test("by macOS's rule, lsof and the record must agree", async () => {
  const sandbox = createSandbox()
  vi.stubEnv('PATH', pretendMac(join(sandbox.home, 'mac')).variables.PATH)
  onTestFinished(() => vi.unstubAllEnvs())
  const { pid } = (await started(sandbox, ...BOARD)).child
  const env = { ...sandbox.open().env, platform: 'darwin' }
  expect(await daemonProcess(env, recordOf(sandbox))).toBe(pid)
  expect(await daemonProcess(env, { ...recordOf(sandbox), pid: process.pid })).toBeUndefined()
})

test('a daemon whose package is removed stops with one line', async () => {
  const sandbox = createSandbox()
  const perch = install(sandbox, 'perch', '1.0.0+1')
  const daemon = await started(sandbox, process.execPath, perch.cli, 'board', '--port', '0')
  perch.remove()
  expect(await daemon.ended).toBe(1)
  expect(daemon.output.stderr).toMatch(/^perch: the daemon has stopped: .* was removed.*\n$/)
  expect(recordOf(sandbox)).toBeUndefined()
})

test.each([
  ['the picker', ''],
  ['status --watch', 'status --watch'],
])('%s leaves its screen, and then says that its package was replaced', async (_, args) => {
  const sandbox = createSandbox({ variables: { TERM: 'xterm' } })
  const { cli } = install(sandbox, 'perch', '1.0.0+1')
  const terminal = running(sandbox, 'script', '-qec', `'${process.execPath}' '${cli}' ${args}`, '/dev/null')
  await eventually(() => terminal.output.stdout).toContain('\x1b[?1049h')
  install(sandbox, 'perch', '1.0.0+2')
  expect(await terminal.ended).toBe(1)
  expect(terminal.output.stdout.split('\x1b[?1049l').at(-1)).toContain('perch: this perch was upgraded')
})

test('a daemon whose lock was deleted can be stopped, and one whose data folder was stops by itself', async () => {
  const sandbox = createSandbox()
  const first = await startDaemon(sandbox)
  rmSync(join(sandbox.env.PERCH_HOME, 'daemon.lock'))
  sandbox.run('stop')
  await expect.poll(() => lives(first.pid), { timeout: 10_000 }).toBe(false)
  const second = await startDaemon(sandbox)
  rmSync(sandbox.env.PERCH_HOME, { recursive: true })
  await expect.poll(second.log, { timeout: 10_000 }).toContain('its data folder, or daemon.lock, was deleted')
})
