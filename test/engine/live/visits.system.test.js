// "Done" and the user's own visits, in real tmux with a real client, and in xterm.
import { chmodSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { openDesktop } from '../../../scripts/lib/notification-desktop.mjs'
import { Engine } from '../../../src/engine/engine.ts'
import { currentMachine } from '../../../src/engine/perch.ts'
import { DECIDED_MS } from '../../../src/model/visit.ts'
import { agentIn } from '../../support/claude-agent.js'
import { startDaemon } from '../../support/daemon.js'
import { createSandbox } from '../../support/perch.js'
import { tmuxServer } from '../../support/tmux-server.js'
import { startWindowManager } from '../../support/window-manager.js'

const eventually = (read) => expect.poll(read, { timeout: 30_000, interval: 300 })
const unseenOf = ({ sessions }) => sessions.flatMap(({ project, unseen }) => (unseen ? project : [])).sort()
const doneIn = (sandbox) => unseenOf(sandbox.json('status'))
/** tmux dates a key to the second, so one in the second of the turn's end does not count. */
const nextSecond = () => sleep(1100)
const stay = () => sleep(DECIDED_MS + 100)

/** A server with a done session in each of its windows 1, 2, …, and a client whose terminal is another tmux's pane. */
async function tmuxDesk(sandbox, ...projects) {
  const [server, outer] = [tmuxServer(), tmuxServer()]
  const agents = projects.map((project) => agentIn(sandbox, project, server.pane('new-window').pid))
  // Or keys that come at once would be taken for pasted text.
  server.tmux('set', '-g', 'assume-paste-time', '0')
  const terminal = outer.pane('new-window', { program: server.attach })
  await eventually(server.viewed).not.toBe('')
  return { server, agents, press: (...keys) => outer.tmux('send-keys', '-t', terminal.id, ...keys) }
}

/** Puts a program on the sandbox's PATH. */
function install(sandbox, name, body) {
  chmodSync(sandbox.write(`bin/${name}`, `#!/bin/sh\n${body}\n`), 0o755)
  sandbox.env.PATH = `${join(sandbox.home, 'bin')}:${process.env.PATH}`
}

const linesOf = (file) => (existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n') : [])

test('with no daemon, going to a pane clears its done or failed, and passing one does not', async () => {
  const sandbox = createSandbox()
  const { agents, press } = await tmuxDesk(sandbox, 'api', 'blog', 'shop')
  agents[0].finish()
  agents[1].finish()
  agents[2].fail()
  await nextSecond()
  press('C-b', 'n', 'C-b', 'n')
  await eventually(() => doneIn(sandbox)).toEqual(['api', 'shop'])
  press('C-b', 'n')
  await eventually(() => doneIn(sandbox)).toEqual(['api'])
  agents[2].run('make')
  agents[2].finish()
  await stay()
  expect(doneIn(sandbox)).toEqual(['api', 'shop'])
})

test('a pane that was left in front stays done, even if it reads input, until a key is pressed there', async () => {
  const sandbox = createSandbox()
  const { server, agents, press } = await tmuxDesk(sandbox, 'shop')
  press('C-b', '1')
  await eventually(server.viewed).toBe('%1')
  agents[0].finish()
  await nextSecond()
  server.tmux('send-keys', '-t', '%1', 'an answer to a query', 'Enter')
  await stay()
  expect(doneIn(sandbox)).toEqual(['shop'])
  press('C-b', '[')
  await eventually(() => doneIn(sandbox)).toEqual([])
})

test('keys in the pane beside it, in the list of windows, or before a detach leave it done', async () => {
  const sandbox = createSandbox()
  const { server, agents, press } = await tmuxDesk(sandbox, 'shop')
  server.tmux('select-window', '-t', '%1', ';', 'split-window', '-t', '%1', 'cat')
  agents[0].finish()
  await nextSecond()
  for (const keys of [['x'], ['C-b', 'o', 'C-b', 'w'], ['C-b', 'd']]) {
    press(...keys)
    await stay()
    expect(doneIn(sandbox), keys.join(' ')).toEqual(['shop'])
  }
  expect(server.viewed()).toBe('')
})

test('a poll asks tmux once for all its panes, and not at all while nothing is done', async () => {
  const sandbox = createSandbox()
  const { agents, press } = await tmuxDesk(sandbox, 'blog', 'shop')
  install(sandbox, 'tmux', 'echo "$4" >>"$HOME/calls"')
  const calls = () => linesOf(join(sandbox.home, 'calls')).filter((command) => command === 'list-clients')
  press('x')
  expect([doneIn(sandbox), calls()]).toEqual([[], []])
  for (const agent of agents) agent.finish()
  await nextSecond()
  press('x', 'C-b', '1')
  await stay()
  // This tmux says nothing, so perch cannot tell.
  expect([doneIn(sandbox), calls()]).toEqual([['blog', 'shop'], ['list-clients']])
})

test('the daemon clears it unasked, after running the notification command for a user who never left', async () => {
  const sandbox = createSandbox()
  const { agents, press } = await tmuxDesk(sandbox, 'shop')
  const notifications = { desktop: false, command: 'cat >>"$HOME/told"' }
  sandbox.write('perch-data/config.json', JSON.stringify({ notifications }))
  press('C-b', '1')
  await startDaemon(sandbox)
  const typing = setInterval(() => press('x'), 300)
  onTestFinished(() => clearInterval(typing))
  agents[0].finish()
  await eventually(() => linesOf(join(sandbox.home, 'told')).map((line) => JSON.parse(line).event)).toEqual(['done'])
  await eventually(() => doneIn(sandbox)).toEqual([])
  clearInterval(typing)
})

test('a watcher with no daemon hears of a visit', async () => {
  const sandbox = createSandbox()
  const { agents, press } = await tmuxDesk(sandbox, 'shop')
  const perch = sandbox.open()
  const [engine, ended] = [new Engine({ ...perch, machine: () => currentMachine(perch.env) }), new AbortController()]
  let done
  const subscription = engine.subscribe({}, (update) => (done = unseenOf(update)), ended.signal)
  agents[0].finish()
  await eventually(() => done).toEqual(['shop'])
  await nextSecond()
  press('C-b', '1')
  await eventually(() => done).toEqual([])
  ended.abort()
  await subscription
  await engine.close()
})

describe('on a desktop', () => {
  let desktop
  const activeTitle = () => desktop.run('xdotool', 'getactivewindow', 'getwindowname')
  const raise = (title) => desktop.run('xdotool', 'search', '--name', `^${title}$`, 'windowactivate', '--sync')

  /** Gives the pid of its program. */
  async function xterm(title, ...argv) {
    const child = desktop.start(['xterm', '-T', title, '-e', ...argv], { TERM: 'dumb' })
    onTestFinished(() => child.kill())
    await eventually(activeTitle).toBe(title)
    return vi.waitFor(() => Number(desktop.run('pgrep', '-P', String(child.pid))), { timeout: 30_000 })
  }
  /** As the clients do, it takes focus reports, and asks its terminal things by itself. */
  const CURIOUS = [
    'sh',
    '-c',
    'stty raw -echo; printf "\\033[?1004h"; while sleep 1; do printf "\\033[6n"; done & exec cat >/dev/null',
  ]

  beforeAll(async () => {
    desktop = await openDesktop()
    await startWindowManager(desktop)
  })
  afterAll(() => desktop.close())

  test('with focus-events, tmux losing the keyboard is no visit, and getting it back is one', async () => {
    const [sandbox, server] = [createSandbox(), tmuxServer()]
    server.tmux('set', '-s', 'focus-events', 'on')
    const pane = server.pane('new-window')
    server.tmux('select-window', '-t', pane.id)
    await xterm('tmux', ...server.attach)
    await eventually(server.viewed).toBe(pane.id)
    await stay()
    agentIn(sandbox, 'shop', pane.pid).finish()
    await nextSecond()
    await xterm('lock', 'cat')
    await stay()
    expect(doneIn(sandbox)).toEqual(['shop'])
    raise('tmux')
    await eventually(() => doneIn(sandbox)).toEqual([])
  })

  test('in a window of its own, the answers to its queries are no visit, and a key is one', async () => {
    const sandbox = createSandbox()
    const agent = agentIn(sandbox, 'shop', await xterm('agent', ...CURIOUS))
    agent.finish()
    for (let polls = 0; polls < 3; polls++) {
      await stay()
      expect(doneIn(sandbox)).toEqual(['shop'])
    }
    desktop.run('xdotool', 'key', 'Up')
    await eventually(() => doneIn(sandbox)).toEqual([])
  })

  test('without xprintidle, keys in another window are no visit, and raising its window is one', async () => {
    const sandbox = createSandbox()
    install(sandbox, 'xprintidle', 'exit 127')
    const agent = agentIn(sandbox, 'shop', await xterm('agent', ...CURIOUS))
    await xterm('browser', 'cat')
    await startDaemon(sandbox)
    agent.finish()
    await stay()
    desktop.run('xdotool', 'key', 'x')
    await stay()
    expect(doneIn(sandbox)).toEqual(['shop'])
    raise('agent')
    await eventually(() => doneIn(sandbox)).toEqual([])
  })
})
