// A real FUSE mount, in a mount namespace of its own, whose server is stopped and then let go on.
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { typed } from '../support/claude.js'
import { agentIn } from '../support/claude-agent.js'
import { startDaemon } from '../support/daemon.js'
import { payloadOf, spoolHook } from '../support/hooks.js'
import { CLI, createSandbox } from '../support/perch.js'

const PATIENCE = { timeout: 30_000 }
const idOf = (number) => `0000000${number}-2222-4333-8444-555555555555`

async function withMount() {
  const sandbox = createSandbox()
  const outside = mkdtempSync(join(tmpdir(), 'perch-mount-'))
  const [served, point] = ['served', 'a mount'].map((name) => join(outside, name))
  for (const folder of [join(served, 'shop/.git'), join(served, 'shop/src'), point])
    mkdirSync(folder, { recursive: true })
  const server = spawn('unshare', [
    '--user',
    '--map-root-user',
    '--mount',
    'bindfs',
    '-f',
    '--no-allow-other',
    served,
    point,
  ])
  const exited = once(server, 'exit')
  onTestFinished(async () => {
    server.kill('SIGKILL')
    await exited
    rmSync(outside, { recursive: true })
  })
  await expect.poll(() => readFileSync(`/proc/${server.pid}/mountinfo`, 'utf8'), PATIENCE).toContain(served)

  const enter = `nsenter --target ${server.pid} --user --mount --preserve-credentials --wdns="$PWD"`
  const node = sandbox.write('node', `#!/bin/sh\nexec ${enter} '${process.execPath}' "$@"\n`)
  chmodSync(node, 0o755)
  const options = { ...PATIENCE, killSignal: 'SIGKILL', cwd: sandbox.home, env: sandbox.env, encoding: 'utf8' }
  const run = (...args) => spawnSync(node, [CLI, ...args], options)
  return {
    sandbox: { ...sandbox, node },
    ...{ served, point, run },
    stop: () => server.kill('SIGSTOP'),
    resume: () => server.kill('SIGCONT'),
    found: () => Object.fromEntries(JSON.parse(run('find', '--json').stdout).map((each) => [each.id, each])),
    probes: () => spawnSync('pgrep', ['-f', `${sandbox.env.PERCH_HOME}/mounts`], { encoding: 'utf8' }).stdout,
    session: (id, cwd, root = '.claude') =>
      sandbox.append(`${root}/projects/p/${id}.jsonl`, `${JSON.stringify(typed('hello', { cwd, sessionId: id }))}\n`),
  }
}

test('sessions on a dead mount hold up no command, cost one process, and get their project when it is back', async () => {
  const { sandbox, served, point, run, stop, resume, found, probes, session } = await withMount()
  symlinkSync(point, join(sandbox.home, 'link'))
  sandbox.write(join(served, 'shop/.git/worktrees/fix/commondir'), '../..\n')
  sandbox.write('fix/.git', `gitdir: ${point}/shop/.git/worktrees/fix\n`)
  const folders = [join(point, 'shop/src'), join(sandbox.home, 'link/shop/src'), join(sandbox.home, 'fix')]
  for (const [number, cwd] of folders.entries()) session(idOf(number), cwd)
  const hook = { session_id: idOf(3), cwd: folders[0], prompt: 'hello', transcript_path: join(point, 'a.jsonl') }
  spoolHook(sandbox, payloadOf('UserPromptSubmit', hook))
  stop()

  expect(run('index').status).toBe(0)
  const waiting = probes()
  expect(waiting).toMatch(/^\d+\n$/)
  for (const command of ['index --rebuild', 'status', `show ${idOf(0)}`, 'restore --print', 'cards', 'doctor']) {
    expect([command, run(...command.split(' ')).status]).toEqual([command, 0])
  }
  expect(Object.keys(found())).toHaveLength(4)
  expect(probes()).toBe(waiting)

  resume()
  await expect.poll(() => Object.values(found()).map(({ project }) => project), PATIENCE).toEqual(Array(4).fill('shop'))
  await expect.poll(probes, PATIENCE).toBe('')
})

test("a client's folder on a dead mount is reported, is not gone, and is read again by the daemon", async () => {
  const { sandbox, served, point, run, stop, resume, found, session } = await withMount()
  sandbox.write(
    'perch-data/config.json',
    JSON.stringify({ roots: [{ client: 'claude', path: join(point, 'claude') }] }),
  )
  session(idOf(0), '/home/dev/shop', join(served, 'claude'))
  expect(Object.keys(found())).toEqual([idOf(0)])
  stop()
  session(idOf(1), '/home/dev/shop', join(served, 'claude'))
  session(idOf(2), '/home/dev/shop')
  expect(Object.values(found()).map(({ sourceGone }) => sourceGone)).toEqual([false, false])
  expect(run('doctor').stdout).toContain('does not answer')

  await startDaemon(sandbox)
  expect(Object.keys(found()).sort()).toEqual([idOf(0), idOf(2)])
  resume()
  await expect.poll(() => Object.keys(found()), PATIENCE).toHaveLength(3)
})

test("the daemon goes on serving, with the plan it had, when a board's mount dies", async () => {
  const { sandbox, served, point, stop, run } = await withMount()
  sandbox.write(join(served, 'shop/PLAN.md'), '# Shop\n## Pay {#pay}\n')
  const daemon = await startDaemon(sandbox, join(point, 'shop'))
  const { plan } = await daemon.get('/model')
  expect(plan).toHaveLength(1)
  // Its own calls must be over: a mount that dies under a call holds that call.
  await new Promise((resolve) => setTimeout(resolve, 1500))
  stop()
  spoolHook(sandbox, payloadOf('UserPromptSubmit', { cwd: join(point, 'shop/src'), prompt: 'hello' }))
  agentIn(sandbox, 'blog')
  await expect.poll(() => JSON.parse(run('status', '--json').stdout).sessions, PATIENCE).toHaveLength(2)
  expect((await daemon.get('/model')).plan.map(({ id }) => id)).toEqual(['pay'])
})

test('a wired repository on a dead mount is reported, holds up no undo elsewhere, and stays known', async () => {
  const { sandbox, point, run, stop, resume } = await withMount()
  const other = join(sandbox.home, 'blog')
  mkdirSync(other)
  spawnSync('git', ['init', '-q', other], { env: sandbox.env })
  for (const dir of [join(point, 'shop'), other]) expect(run('init', dir).status).toBe(0)
  stop()

  expect(run('init', '--undo', other).status).toBe(0)
  expect(readFileSync(join(other, '.git/info/exclude'), 'utf8')).not.toContain('perch')
  for (const action of ['status', 'uninstall'])
    expect(run('hooks', action)).toMatchObject({ status: 1, stderr: expect.stringContaining('does not answer') })

  resume()
  const projects = () => JSON.parse(run('hooks', 'status', '--json').stdout).filter(({ scope }) => scope === 'project')
  await expect.poll(projects, PATIENCE).toMatchObject([{ installed: true }])
})
