import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readFileSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { askAt } from '../../src/daemon/ask.ts'
import { callDaemon } from '../../src/daemon/sessions.ts'
import { Engine } from '../../src/engine/engine.ts'
import { forgetProgress } from '../../src/engine/store/sources.ts'
import { isLaterBuild } from '../../src/system/build.ts'
import { isAlive } from '../../src/system/processes/liveness.ts'
import { stopAtEnd } from '../support/children.js'
import { eventually, install, recordOf } from '../support/packages.js'
import { createSandbox } from '../support/perch.js'
import { addClaude } from '../support/sessions.js'

const require = createRequire(import.meta.url)
const [FIRST, SECOND, THIRD] = ['1.0.0+1', '1.0.0+2', '1.0.0+3']
const QUIETLY = ['--port', '0', '--no-auth', '--no-desktop']
const CHANGED = 'perch: this perch was upgraded, rebuilt or removed while it ran. Start it again.\n'

function setUp() {
  const sandbox = createSandbox()
  onTestFinished(() => sandbox.run('stop'))
  const repositories = ['shop', 'my blog'].map((name) => join(sandbox.home, name))
  for (const path of repositories) mkdirSync(join(path, '.git'), { recursive: true })
  return { sandbox, repositories }
}

const originIn = (text) => new URL(text.match(/http\S+/)[0]).origin
const servedAt = async (origin) =>
  (await (await fetch(`${origin}/board-lite`)).json()).repositories.map(({ path }) => path)
const migrate = (sandbox) => sandbox.open().store.run('PRAGMA user_version = 99')

test('builds are ordered by version, then by time, and of two only one is the later', () => {
  const order = ['0.9.0+30', '0.10.0-beta.2+20', '0.10.0-beta.10+10', '0.10.0+9', '0.10.0+10', '0.10.1+1', '1.0.0+0']
  const index = fc.nat(order.length - 1)
  fc.assert(
    fc.property(index, index, (a, b) => isLaterBuild(order[a], order[b]) === a > b),
    { seed: 1, numRuns: 500 },
  )
})

test('a daemon in the background hands over by itself, with its port, repositories and options', async () => {
  const { sandbox, repositories } = setUp()
  const perch = install(sandbox, 'perch', FIRST)
  const origin = originIn(perch.run('start', ...QUIETLY, repositories[0]).stdout)
  perch.run('board', repositories[1])
  const { pid } = recordOf(sandbox)

  install(sandbox, 'perch', SECOND)
  await eventually(() => recordOf(sandbox)?.build).toBe(SECOND)
  expect(await servedAt(origin)).toEqual(repositories)
  await eventually(() => isAlive(pid)).toBe(false)
  expect(perch.run('logs').stdout).toContain(`handing over to ${perch.cli}`)
})

test('a hand-over does not bring back a repository that was removed', async () => {
  const { sandbox, repositories } = setUp()
  const perch = install(sandbox, 'perch', FIRST)
  const origin = originIn(perch.run('start', ...QUIETLY, repositories[0]).stdout)
  perch.run('board', repositories[1])
  perch.run('repos', 'remove', repositories[0])

  install(sandbox, 'perch', SECOND)
  await eventually(() => recordOf(sandbox)?.build).toBe(SECOND)
  expect(await servedAt(origin)).toEqual([repositories[1]])
})

test('under a service manager, the first process stays through every hand-over, and a signal ends them all', async () => {
  const { sandbox, repositories } = setUp()
  const service = install(sandbox, 'first', FIRST).spawn('start', '--foreground', ...QUIETLY, repositories[0])
  await eventually(() => service.output.stdout).toContain('http')
  const pids = []
  for (const build of [SECOND, THIRD]) {
    const { status, stderr } = install(sandbox, build, build).run('status')
    expect([status, stderr]).toEqual([0, expect.stringContaining('now runs as this one')])
    expect(recordOf(sandbox).build).toBe(build)
    pids.push(recordOf(sandbox).pid)
  }
  expect(await servedAt(originIn(service.output.stdout))).toEqual([repositories[0]])
  expect([service.child.pid, ...pids].map(isAlive)).toEqual([true, false, true])

  service.child.kill()
  expect(await service.ended).toBe(0)
  expect(recordOf(sandbox)).toBeUndefined()
})

test('an earlier build neither replaces a daemon nor is answered by it, but can stop it', async () => {
  const { sandbox } = setUp()
  const { id } = addClaude(sandbox, { prompt: 'walrus' })
  const [earlier, later] = [install(sandbox, 'earlier', FIRST), install(sandbox, 'later', SECOND)]
  later.run('start', ...QUIETLY)
  const record = recordOf(sandbox)

  expect(earlier.run('find', 'walrus', '--json')).toMatchObject({ stderr: '', stdout: expect.stringContaining(id) })
  for (const args of [['start'], ['start', '--foreground']]) {
    expect(earlier.run(...args)).toMatchObject({ status: 1, stderr: expect.stringContaining(later.cli) })
  }
  const envOf = (build) => ({ ...sandbox.open().env, build })
  for (const call of [(api) => api.status(), (api) => api.search({ limit: 1 }), (api) => api.act('refresh', {})]) {
    expect(await callDaemon(envOf(SECOND), call, 30_000)).toBeDefined()
    for (const build of [FIRST, THIRD, undefined]) expect(await callDaemon(envOf(build), call, 30_000)).toBeUndefined()
  }
  // A command of another build that does not check for itself, and one of the first release.
  for (const question of ['sessions', 'status', 'find', 'settle', 'refresh']) {
    expect(await askAt(record, envOf(FIRST), question, { query: '' }, 30_000)).toBeUndefined()
  }
  expect(recordOf(sandbox)).toEqual(record)
  expect(earlier.run('stop').stdout).toBe('Stopped.\n')
})

test('a daemon does not hand over to a package that does not start', async () => {
  const { sandbox } = setUp()
  install(sandbox, 'earlier', FIRST).run('start', ...QUIETLY)
  const record = recordOf(sandbox)
  const broken = install(sandbox, 'later', SECOND)
  rmSync(join(sandbox.home, 'later', 'node_modules'))
  const asker = { ...sandbox.open().env, build: SECOND, bundle: dirname(broken.cli) }
  expect(await askAt(record, asker, 'handOver', { node: process.execPath, script: broken.cli }, 30_000)).toBeUndefined()
  expect(recordOf(sandbox)).toEqual(record)
})

test('a daemon stops, and says why, when a newer perch migrates the store', async () => {
  const { sandbox } = setUp()
  const daemon = install(sandbox, 'perch', FIRST).spawn('board', '--port', '0')
  await eventually(() => recordOf(sandbox)).toBeDefined()
  migrate(sandbox)
  expect(await daemon.ended).toBe(1)
  expect(daemon.output.stderr).toMatch(/^(perch: .*\n)*perch: the daemon has stopped: .* by a newer perch.*\n$/)
  expect(recordOf(sandbox)).toBeUndefined()
})

async function startFirstDaemon(sandbox, cwd, repositories) {
  mkdirSync(sandbox.env.PERCH_HOME, { recursive: true })
  const script = require.resolve('../support/first-daemon.cjs')
  const env = { ...sandbox.env, TZ: 'Asia/Tokyo' }
  const child = spawn(process.execPath, [script, 'start', '--no-desktop', ...repositories], { cwd, env })
  stopAtEnd(child)
  const exited = once(child, 'exit')
  return { exited, port: Number((await once(child.stdout, 'data'))[0]) }
}

test.runIf(process.platform === 'linux')('a background daemon of 0.1.0 is started again as this build', async () => {
  const { sandbox, repositories } = setUp()
  const { exited, port } = await startFirstDaemon(sandbox, sandbox.env.PERCH_HOME, repositories)
  expect(sandbox.json('status').sessions).toEqual([])
  await exited
  expect(await servedAt(`http://127.0.0.1:${port}`)).toEqual(repositories)
  expect(readFileSync(`/proc/${recordOf(sandbox).pid}/environ`, 'utf8')).toContain('TZ=Asia/Tokyo')
})

test('a foreground daemon of 0.1.0 is stopped, also by a command that asks it nothing', async () => {
  const { sandbox } = setUp()
  const { exited, port } = await startFirstDaemon(sandbox, sandbox.home, [])
  expect(sandbox.run('index')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining(`stopped the daemon on port ${port}`),
  })
  await exited
  expect(recordOf(sandbox)).toBeUndefined()
})

test.each([
  ['the package is replaced', (sandbox) => install(sandbox, 'perch', SECOND), CHANGED],
  ['the store is migrated', migrate, expect.stringMatching(/^perch: .* was written by a newer perch.*\n$/)],
])('status --watch and mcp end with one line when %s', async (_, upgrade, line) => {
  const sandbox = createSandbox()
  const perch = install(sandbox, 'perch', FIRST)
  const [watch, mcp] = [perch.spawn('status', '--watch', '--json'), perch.spawn('mcp')]
  const call = (id) => {
    const params = { name: 'search_sessions', arguments: {} }
    mcp.child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params })}\n`)
  }
  call(1)
  await eventually(() => watch.output.stdout && mcp.output.stdout).toContain('"id":1')

  upgrade(sandbox)
  call(2)
  for (const each of [watch, mcp]) expect([await each.ended, each.output.stderr]).toEqual([1, line])
  const { isError, content } = JSON.parse(mcp.output.stdout.trim().split('\n')[1]).result
  expect([isError, `perch: ${content[0].text}\n`]).toEqual([true, line])
})

test.each([
  ['it is asked to refresh', (engine) => engine.act('refresh', {})],
  [
    'a write has reopened the store',
    (engine) => {
      engine.perch.store.close()
      engine.perch.store.reopenIfReplaced()
      return engine.search({ limit: 0 })
    },
  ],
])('the daemon reads again what is marked so, when %s', async (_, prompt) => {
  const sandbox = createSandbox()
  addClaude(sandbox, { prompt: 'walrus' })
  const perch = sandbox.open()
  const engine = new Engine(perch, { log: expect.fail })
  onTestFinished(() => engine.close())
  await engine.watch()
  const unread = () => perch.store.value('SELECT count(*) FROM sources WHERE stamp IS NULL')
  forgetProgress(perch.store)
  expect(unread()).toBe(1)
  await prompt(engine)
  expect(unread()).toBe(0)
})
