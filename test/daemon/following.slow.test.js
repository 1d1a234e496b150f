import { renameSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { callDaemon } from '../../src/daemon/sessions.ts'
import { HistoryWatch } from '../../src/engine/ingest/history-watch.ts'
import { Monitor } from '../../src/engine/live/monitor.ts'
import { buildIn } from '../../src/system/build.ts'
import { typed } from '../support/claude.js'
import { agentIn } from '../support/claude-agent.js'
import { startDaemon } from '../support/daemon.js'
import { CLI, createSandbox } from '../support/perch.js'
import { addClaude, addCodex, claudeText, idOf, idsOf, jsonLines } from '../support/sessions.js'

const WAIT = { timeout: 30_000 }
const askerIn = (sandbox, more) => ({
  home: sandbox.home,
  platform: process.platform,
  variables: { ...sandbox.env, ...more },
  build: buildIn(dirname(CLI)),
})
/** Undefined unless the daemon itself answers. */
async function daemonFinds(sandbox, query, more) {
  const result = await callDaemon(
    askerIn(sandbox, more),
    (api) => api.search({ query, limit: 20, recaps: true }),
    WAIT.timeout,
  )
  return result?.isCurrent ? result.found : undefined
}

test('the daemon finds what was written a moment ago, in folders that are new too', async () => {
  const sandbox = createSandbox()
  await startDaemon(sandbox)
  const claude = addClaude(sandbox, { prompt: 'walrus' })
  expect(idsOf(await daemonFinds(sandbox, 'walrus'))).toEqual([claude.id])
  const codex = addCodex(sandbox, { prompt: 'narwhal' })
  expect(idsOf(await daemonFinds(sandbox, 'narwhal'))).toEqual([codex.id])
  sandbox.append(claude.path, jsonLines([typed('beluga', { sessionId: claude.id })]))
  expect(idsOf(await daemonFinds(sandbox, 'beluga'))).toEqual([claude.id])
})

test('it follows a folder that is removed, made again and moved', async () => {
  const sandbox = createSandbox()
  const first = addClaude(sandbox, { prompt: 'walrus' })
  await startDaemon(sandbox)
  rmSync(join(sandbox.home, '.claude'), { recursive: true })
  const second = addClaude(sandbox, { prompt: 'narwhal' })
  expect(await daemonFinds(sandbox, 'walrus')).toMatchObject([{ id: first.id, sourceGone: true }])
  sandbox.append(second.path, jsonLines([typed('beluga', { sessionId: second.id })]))
  expect(idsOf(await daemonFinds(sandbox, 'beluga'))).toEqual([second.id])

  const moved = `${dirname(second.path)}-moved`
  renameSync(dirname(second.path), moved)
  expect(await daemonFinds(sandbox, 'beluga')).toMatchObject([{ source: join(moved, `${second.id}.jsonl`) }])
})

test('commands print the same with the daemon as without', async () => {
  const sandbox = createSandbox()
  const { id } = addClaude(sandbox, { prompt: 'walrus', cwd: join(sandbox.home, 'shop') })
  agentIn(sandbox, 'blog').ask('rm -rf build')
  const commands = [
    ['find', 'walrus'],
    ['find', '--project', './shop', '--json'],
    ['find', '--since', 'never'],
    ['status', '--json'],
    ['show', id],
  ]
  const outputs = () =>
    commands.map((args) => sandbox.run(...args)).map(({ status, stdout, stderr }) => ({ status, stdout, stderr }))
  const alone = outputs()
  const daemon = await startDaemon(sandbox)
  expect(outputs()).toEqual(alone)
  process.kill(daemon.pid, 'SIGSTOP')
  expect(sandbox.run('find', 'walrus').stdout).toBe(alone[0].stdout)
  await daemon.stop('SIGKILL')
  expect(outputs()).toEqual(alone)
})

test('the daemon leaves a shell with another client folder to answer alone', async () => {
  const sandbox = createSandbox()
  await startDaemon(sandbox)
  const id = idOf(900)
  sandbox.write(`other/projects/p/${id}.jsonl`, claudeText({ id, prompt: 'walrus' }))
  const env = { CLAUDE_CONFIG_DIR: join(sandbox.home, 'other') }
  expect(await daemonFinds(sandbox, 'walrus', env)).toBeUndefined()
  expect(sandbox.runWith({ env }, 'find', 'walrus').stdout).toContain(id)
})

test('it takes up a changed config, and outlives a wrong one', async () => {
  const sandbox = createSandbox()
  const daemon = await startDaemon(sandbox)
  const id = idOf(901)
  sandbox.write(`other/projects/p/${id}.jsonl`, claudeText({ id, prompt: 'walrus' }))
  sandbox.write('perch-data/config.json', '{ "roots": [{ "client": "claude", "path": "~/other" }] }')
  expect(idsOf(await daemonFinds(sandbox, 'walrus'))).toEqual([id])
  sandbox.write('perch-data/config.json', '{ "roots": ')
  expect(idsOf(await daemon.get('/sessions?q=walrus'))).toEqual([id])
  await expect.poll(daemon.log, WAIT).toContain('config.json: line 1')
})

test('a large history is indexed while the daemon already serves', async () => {
  const sandbox = createSandbox()
  for (let count = 0; count < 12; count++) addClaude(sandbox, { answer: 'word'.padEnd(1_000_000, '.') })
  const daemon = await startDaemon(sandbox)
  await expect.poll(async () => (await daemonFinds(sandbox, 'word'))?.length, WAIT).toBe(12)
  expect(daemon.log()).toBe('')
})

test('listeners hear of each change of state, and of a killed agent, with no one asking', async () => {
  const sandbox = createSandbox()
  const perch = sandbox.open()
  const { currentMachine } = await import('../../src/engine/perch.ts')
  const monitor = new Monitor({ ...perch, machine: () => currentMachine(perch.env) }, expect.unreachable)
  onTestFinished(() => monitor.close())
  let states = []
  monitor.onChange(() => {
    states = monitor.latest.open.map(({ session }) => session.state)
  })
  await monitor.settle()
  const agent = agentIn(sandbox, 'shop')
  await expect.poll(() => states, WAIT).toEqual(['working'])
  agent.ask('make')
  await expect.poll(() => states, WAIT).toEqual(['waiting'])
  process.kill(agent.pid, 'SIGKILL')
  await expect.poll(() => states, WAIT).toEqual([])
})

test('past its budget of watches, new projects are still seen', async () => {
  const sandbox = createSandbox()
  const budget = 20
  for (let count = 0; count < budget + 10; count++) sandbox.write(`.claude/projects/p${count}/notes`, '')
  const { env, roots } = sandbox.open()
  const watch = new HistoryWatch(env, { onChange() {}, onFailure: expect.unreachable }, budget)
  onTestFinished(() => watch.close())
  watch.take(roots)
  const { path } = addClaude(sandbox, { prompt: 'walrus' })
  await expect.poll(() => watch.take(roots).map((source) => source.path), WAIT).toContain(path)
})
