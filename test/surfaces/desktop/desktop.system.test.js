import { chmodSync, existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'
import { expect, onTestFinished, test } from 'vitest'
import { agentIn } from '../../support/claude-agent.js'
import { startDaemon } from '../../support/daemon.js'
import { eventually, withPanel } from '../../support/panel.js'
import { CLI, createSandbox } from '../../support/perch.js'

const { desktop, focused, isChecked, onDesktop, started, xterm } = withPanel()

test('the tray follows a turn, and a click on a session in its menu jumps there', async () => {
  const sandbox = onDesktop()
  const agent = agentIn(sandbox, 'my_shop', await xterm('agent', '40x5+0+40', 'exec cat'))
  await xterm('editor', '40x5+400+40', 'exec cat')
  await started(sandbox)
  await eventually(() => desktop.tray('IconName')).toBe('perch-working-1')

  agent.ask('echo <b>&')
  await eventually(() => desktop.tray('IconName')).toBe('perch-waiting-1')
  expect(desktop.tray('Title')).toBe('perch: 0 working, 1 waiting, 0 done')
  // In a menu on D-Bus, two underscores stand for one.
  await eventually(() => JSON.stringify(desktop.menu())).toMatch(/\[1\] ! my__shop · Claude Code, waiting: .*echo <b>&/)

  agent.approve()
  agent.finish()
  await eventually(() => desktop.tray('IconName')).toBe('perch-done-1')
  await eventually(() => JSON.stringify(desktop.menu())).toContain('my__shop · Claude Code, done · Finished.')
  desktop.choose('my__shop')
  await eventually(() => desktop.tray('IconName')).toBe('perch-idle-0')
  await eventually(focused).toBe('agent')
})

test("the menu's switches work both ways, and quit ends the daemon", async () => {
  const sandbox = onDesktop()
  const settings = sandbox.write('.claude/settings.json', '{}\n')
  await started(sandbox)
  const switches = {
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
  await eventually(() => desktop.tray('Title')).toBeDefined()
  await board.stop('SIGKILL')
  await eventually(() => desktop.tray('Title')).toBeUndefined()
})

test('a host whose tray did not connect to the panel is restarted, and the next one stays', async () => {
  const sandbox = onDesktop()
  // The library's race cannot be forced, so the first host gets what the race leaves: an indicator that does nothing.
  const hosts = pathToFileURL(join(dirname(CLI), 'hosts/linux'))
  sandbox.write(
    'first/indicator.js',
    `import { Indicators } from '${hosts}/session.js'
    Indicators.Indicator.new = () => new Proxy({}, { get: (_, name) => (name === 'connected' ? false : () => {}) })`,
  )
  const first = sandbox.write('first/host.js', `import './indicator.js'\nimport '${hosts}/host.js'`)
  const gjs = sandbox.write('first/gjs', `#!/bin/sh\nrm "$0"\nexec gjs -m '${first}'`)
  chmodSync(gjs, 0o755)
  sandbox.env.PATH = `${dirname(gjs)}:${sandbox.env.PATH}`

  await started(sandbox)
  const log = sandbox.run('logs').stdout
  expect(log).toMatch(/restarting .* the tray did not connect to the panel$/m)
  await sleep(3000)
  expect(sandbox.run('logs').stdout).toBe(log)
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

test('a failed turn has its own icon, until the menu snoozes it, and again once the menu wakes it', async () => {
  const sandbox = onDesktop()
  agentIn(sandbox, 'shop').fail()
  await started(sandbox)
  const chooseBelow = async (parent) => {
    await eventually(() => JSON.stringify(desktop.menu())).toContain(parent)
    desktop.choose('shop', parent)
  }
  await eventually(() => desktop.tray('IconName')).toBe('perch-failed-1')
  await chooseBelow('Snooze')
  await eventually(() => desktop.tray('IconName')).toBe('perch-idle-0')
  expect(desktop.tray('Title')).toBe('perch: 0 working, 0 waiting, 0 done, 1 snoozed')
  await chooseBelow('Wake')
  await eventually(() => desktop.tray('IconName')).toBe('perch-failed-1')
})

test('new words leave the items of the menu in place', async () => {
  const sandbox = onDesktop()
  const agent = agentIn(sandbox, 'shop')
  await started(sandbox)
  const item = () => desktop.menu().find(({ label }) => label?.includes('[1] ● shop'))
  await eventually(() => desktop.tray('IconName')).toBe('perch-working-1')
  await eventually(item).toBeDefined()
  const { id } = item()
  for (let run = 0; run < 8; run++) agent.run('npm test', 'Tests  1 failed | 2 passed (3)')
  await eventually(item).toMatchObject({ id, label: expect.stringContaining('repeats') })
})
