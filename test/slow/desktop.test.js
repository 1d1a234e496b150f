import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { openPanelDesktop } from '../../scripts/lib/panel-desktop.mjs'
import { agentIn } from '../support/claude-agent.js'
import { startDaemon } from '../support/daemon.js'
import { createSandbox } from '../support/perch.js'

let desktop
const eventually = (read) => expect.poll(read, { timeout: 30_000, interval: 150 })
const xdotool = (...args) => desktop.run('xdotool', ...args.map(String))
const focused = () => xdotool('getwindowfocus', 'getwindowname')
const cat = () => desktop.windowBox('perch cat')
const bubble = () => desktop.windowBox('perch bubble')
const body = ({ x, y, width, height }) => [x + width / 2, Math.round(y + height * 0.7)]
const isChecked = (label) => desktop.menu().find((item) => item.label === label)?.checked
const looks = () => desktop.run('import', '-window', String(cat().id), '-format', '%#', 'info:')

function onDesktop(config = {}) {
  const sandbox = createSandbox({ variables: desktop.variables })
  sandbox.write('perch-data/config.json', JSON.stringify({ notifications: { desktop: false }, ...config }))
  return sandbox
}

async function started(sandbox) {
  onTestFinished(() => sandbox.run('stop'))
  expect(sandbox.run('start', '--port', '0').status).toBe(0)
  await eventually(cat).toBeDefined()
  await eventually(() => desktop.tray('Title')).toContain('working')
}

async function xterm(title, geometry, script) {
  const child = desktop.start(['xterm', '-T', title, '-geometry', geometry, '-e', 'sh', '-c', script])
  onTestFinished(() => child.kill())
  await eventually(focused).toBe(title)
  return Number(desktop.run('pgrep', '-P', String(child.pid)))
}

async function looksOver(ms) {
  const seen = new Set()
  for (const end = Date.now() + ms; Date.now() < end; await sleep(70)) seen.add(looks())
  return seen.size
}

beforeAll(async () => {
  desktop = await openPanelDesktop()
}, 90_000)
afterAll(() => desktop.close())

test('the tray and the cat follow a turn, typing goes on undisturbed, and a click on the bubble jumps', async () => {
  const sandbox = onDesktop()
  const agent = agentIn(sandbox, 'my_shop', await xterm('agent', '40x5+0+40', 'exec cat'))
  const typed = join(sandbox.home, 'typed')
  await xterm('editor', '40x5+400+40', `exec cat >${typed}`)
  await started(sandbox)
  xdotool('type', 'one ')
  await eventually(() => desktop.tray('IconName')).toBe('perch-working-1')
  expect(bubble()).toBeUndefined()

  agent.ask('echo <b>&')
  await eventually(() => desktop.tray('IconName')).toBe('perch-waiting-1')
  await eventually(bubble).toBeDefined()
  expect(desktop.tray('Title')).toBe('perch: 0 working, 1 waiting, 0 done')
  // In a menu on D-Bus, two underscores stand for one.
  await eventually(() => JSON.stringify(desktop.menu())).toMatch(/my__shop \(Claude Code\), waiting: .*echo <b>&/)
  xdotool('mousemove', ...body(cat()), 'type', 'two\n')
  await eventually(() => readFileSync(typed, 'utf8')).toBe('one two\n')

  xdotool('mousemove', ...body(bubble()), 'click', 1)
  await eventually(focused).toBe('agent')
  agent.approve()
  agent.finish()
  await eventually(() => desktop.tray('IconName')).toBe('perch-done-1')
  await eventually(bubble).toBeUndefined()
  desktop.choose('my__shop')
  await eventually(() => desktop.tray('IconName')).toBe('perch-idle-0')
})

test('the cat is dragged without taking the keyboard, keeps its place, and lets clicks beside it through', async () => {
  const sandbox = onDesktop()
  await xterm('below', '70x25+200+200', 'exec cat')
  await xterm('editor', '20x3+0+40', 'exec cat')
  await started(sandbox)
  const [from, [x, y]] = [cat(), body(cat())]
  xdotool('mousemove', x, y, 'mousedown', 1, 'sleep', 0.2, 'mousemove', x - from.x + 300, y - from.y + 300)
  await eventually(cat).toMatchObject({ x: 300, y: 300 })
  xdotool('mouseup', 1, 'sleep', 0.2, 'click', 1, 'sleep', 0.5)
  expect(focused()).toBe('editor')
  xdotool('mousemove', 302, 302, 'click', 1)
  await eventually(focused).toBe('below')
  // The window below has just been raised, and the cat is still above it.
  xdotool('mousemove', ...body(cat()), 'mousedown', 1, 'sleep', 0.2, 'mousemove_relative', 20, 0)
  await eventually(cat).toMatchObject({ x: 320, y: 300 })
  xdotool('mouseup', 1)
  await eventually(() => readFileSync(join(sandbox.env.PERCH_HOME, 'desktop.json'), 'utf8')).toContain('320')

  sandbox.run('stop')
  await eventually(cat).toBeUndefined()
  await started(sandbox)
  expect(cat()).toMatchObject({ x: 320, y: 300 })
})

test('a working cat moves, unless motion is reduced', async () => {
  const sandbox = onDesktop()
  agentIn(sandbox, 'shop')
  await started(sandbox)
  await eventually(() => looksOver(1500)).toBeGreaterThan(1)
  sandbox.write('perch-data/config.json', '{ "desktop": { "reducedMotion": true } }')
  await eventually(() => looksOver(3000)).toBe(1)
})

test("the menu's switches work both ways, and quit ends the daemon", async () => {
  const sandbox = onDesktop()
  const settings = sandbox.write('.claude/settings.json', '{}\n')
  await started(sandbox)
  const switches = {
    'Show the cat': () => cat() !== undefined,
    'Mute notifications': () => existsSync(join(sandbox.env.PERCH_HOME, 'muted')),
    'Use hooks': () => readFileSync(settings, 'utf8') !== '{}\n',
    'Start at login': () => sandbox.json('autostart', 'status').enabled,
  }
  for (const [label, isOn] of Object.entries(switches)) {
    for (const wanted of [!isOn(), isOn()]) {
      desktop.choose(label)
      await eventually(isOn).toBe(wanted)
      await sleep(500)
      await eventually(() => isChecked(label)).toBe(wanted)
    }
  }
  desktop.choose('Quit')
  await eventually(() => existsSync(join(sandbox.env.PERCH_HOME, 'daemon.json'))).toBe(false)
})

test('start adds the desktop to a board that had no display, and it leaves when that daemon is killed', async () => {
  const sandbox = createSandbox()
  const board = await startDaemon(sandbox)
  sandbox.runWith({ env: desktop.variables }, 'start')
  await eventually(cat).toBeDefined()
  await board.stop('SIGKILL')
  await eventually(cat).toBeUndefined()
  await eventually(() => desktop.tray('Title')).toBeUndefined()
})

test('a display that is gone is named as the cause', async () => {
  const sandbox = createSandbox({ variables: { DISPLAY: 'gone' } })
  onTestFinished(() => sandbox.run('stop'))
  sandbox.run('start', '--port', '0')
  await eventually(() => sandbox.run('logs').stdout).toContain('there is no display')
})

test('the desktop entry is valid, and starts perch whatever its folder is called', async () => {
  const sandbox = createSandbox()
  const env = { PERCH_HOME: join(sandbox.home, 'a "b" $c `d` \\ 100%f é') }
  const { file } = JSON.parse(sandbox.runWith({ env }, 'autostart', 'on', '--json').stdout)
  onTestFinished(() => sandbox.runWith({ env }, 'stop'))
  expect(desktop.run('desktop-file-validate', file)).toBe('')
  desktop.run('env', `HOME=${sandbox.home}`, 'AGENTTRAIL_PORT=0', 'gio', 'launch', file)
  await eventually(() => existsSync(join(env.PERCH_HOME, 'daemon.json'))).toBe(true)
})
