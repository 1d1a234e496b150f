import { setTimeout as sleep } from 'node:timers/promises'
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest'
import { openDesktop } from '../../../scripts/lib/notification-desktop.mjs'
import { BURST_MS } from '../../../src/features/notify/alerts.ts'
import { agentIn } from '../../support/claude-agent.js'
import { startDaemon } from '../../support/daemon.js'
import { createSandbox } from '../../support/perch.js'
import { tmuxServer } from '../../support/tmux-server.js'
import { startWindowManager } from '../../support/window-manager.js'

let desktop
const eventually = (read) => expect.poll(read, { timeout: 20_000 })
const titles = () => desktop.shown.map(({ title }) => title)
const activeTitle = () => desktop.run('xdotool', 'getactivewindow', 'getwindowname')
const onDesktop = () => createSandbox({ variables: desktop.variables })

async function xterm(title, argv, variables) {
  const child = desktop.start(['xterm', '-T', title, '-e', ...argv], variables)
  onTestFinished(() => child.kill())
  await eventually(activeTitle).toBe(title)
}

async function attached(server, title = 'tmux') {
  await xterm(title, server.attach)
  await eventually(server.viewed).not.toBe('')
}

beforeAll(async () => {
  desktop = await openDesktop()
  await startWindowManager(desktop)
})
beforeEach(() => void desktop.shown.splice(0))
afterAll(() => desktop.close())

test('jump goes to the longest wait: its tmux session, window and pane, and the window that shows them', async () => {
  const [sandbox, server] = [createSandbox(), tmuxServer()]
  const recent = server.pane('new-session', { args: ['-s', 'work'] })
  const beside = server.pane('new-window', { args: ['-t', 'work:'] })
  const oldest = server.pane('split-window', { args: ['-t', beside.id] })
  const blog = agentIn(sandbox, 'blog', recent.pid)
  agentIn(sandbox, 'shop', oldest.pid).ask('make')
  blog.ask('ls', Date.now() + 1)
  await attached(server)
  await xterm('browser', ['cat'])

  const { status, stdout } = sandbox.run('jump')
  expect(stdout).toMatch(/^Jumped to Claude Code in shop: tmux pane work:1\.1, in xterm on \/dev\/pts\/\d+\.\n$/)
  expect([status, server.viewed()]).toEqual([0, oldest.id])
  await eventually(activeTitle).toBe('tmux')

  sandbox.run('jump', blog.id.slice(0, 13))
  expect(server.viewed()).toBe(recent.id)
})

test('jump reaches a pane of one tmux through the pane of another', async () => {
  const [sandbox, inner, outer] = [createSandbox(), tmuxServer(), tmuxServer()]
  const pane = inner.pane('new-window')
  const viewer = outer.pane('new-window', { program: inner.attach })
  agentIn(sandbox, 'shop', pane.pid).ask('make')
  await attached(outer)
  await eventually(inner.viewed).not.toBe('')
  sandbox.run('jump')
  expect([inner.viewed(), outer.viewed()]).toEqual([pane.id, viewer.id])
})

test('with no terminal attached, jump selects the pane and says how to attach', () => {
  const [sandbox, server] = [createSandbox(), tmuxServer()]
  const pane = server.pane('new-window')
  agentIn(sandbox, 'shop', pane.pid).ask('make')
  expect(sandbox.run('jump').stdout).toMatch(/tmux pane home:1\.0 .*run tmux .*a socket' attach .*%1/)
  expect(server.tmux('display', '-p', '-t', 'home:', '#{pane_id}')).toBe(pane.id)
})

test('a terminal that was started from a tmux pane is raised itself, and tmux is left alone', async () => {
  const [sandbox, server] = [createSandbox(), tmuxServer()]
  const program = ['env', `DISPLAY=${desktop.variables.DISPLAY}`, 'xterm', '-T', 'own', '-e', 'cat']
  const launcher = server.pane('new-window', { program })
  await eventually(activeTitle).toBe('own')
  // xterm may show its window before it starts its program.
  const child = () => desktop.run('pgrep', '-P', String(launcher.pid))
  await eventually(child).toMatch(/^\d+$/)
  agentIn(sandbox, 'shop', Number(child())).ask('make')
  await xterm('browser', ['cat'])
  expect(sandbox.run('jump').stdout).toContain('shop: xterm on')
  await eventually(activeTitle).toBe('own')
  expect(server.tmux('display', '-p', '-t', 'home:', '#{window_index}')).toBe('0')
})

test('a wait is shown once, as text, and taken down when it is answered', async () => {
  const sandbox = onDesktop()
  const agent = agentIn(sandbox, 'shop')
  await startDaemon(sandbox)
  agent.ask('printf "<b>界</b>\\n" && ls')
  await eventually(() => desktop.shown).toMatchObject([
    { title: 'Claude Code needs permission in shop', body: 'Bash: printf "&lt;b&gt;界&lt;/b&gt;\\n" &amp;&amp; ls' },
  ])
  await eventually(() => desktop.run('dunstctl', 'count', 'displayed')).toBe('1')
  agent.approve()
  await eventually(() => desktop.run('dunstctl', 'count', 'displayed')).toBe('0')
  agent.finish()
  await eventually(titles).toEqual(['Claude Code needs permission in shop', 'Claude Code is done in shop'])
})

test('a burst is its first notification and one more for the rest', async () => {
  const sandbox = onDesktop()
  const agents = ['a', 'b', 'c', 'd'].map((project) => agentIn(sandbox, project))
  await startDaemon(sandbox)
  for (const agent of agents) agent.ask('make')
  await eventually(titles).toEqual([expect.stringContaining('needs permission'), '3 sessions: 3 waiting'])
  expect(desktop.shown[1].body.split('\n')).toHaveLength(3)
})

test('clicking a notification jumps, and clears "done"', async () => {
  const [sandbox, server] = [onDesktop(), tmuxServer()]
  const pane = server.pane('new-window')
  const agent = agentIn(sandbox, 'shop', pane.pid)
  await attached(server)
  const daemon = await startDaemon(sandbox)
  agent.finish()
  await eventually(() => desktop.run('dunstctl', 'count', 'displayed')).toBe('1')
  desktop.run('dunstctl', 'action', '0')
  await eventually(server.viewed).toBe(pane.id)
  expect((await daemon.get('/status')).counts.claude).toMatchObject({ done: 0, idle: 1 })
})

test('a pane in front gets no notification, and the same pane behind another window does', async () => {
  const [sandbox, server] = [onDesktop(), tmuxServer()]
  const pane = server.pane('new-window')
  server.tmux('select-window', '-t', pane.id)
  const agent = agentIn(sandbox, 'shop', pane.pid)
  await attached(server)
  await startDaemon(sandbox)
  agent.ask('make')
  await sleep(BURST_MS)
  await xterm('browser', ['cat'])
  agent.approve()
  agent.finish()
  await eventually(titles).toEqual(['Claude Code is done in shop'])
})
