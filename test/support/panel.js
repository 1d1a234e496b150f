// One real desktop with a panel for all the tests of a file, and ways to start perch and terminals on it.
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest'
import { openPanelDesktop } from '../../scripts/lib/panel-desktop.mjs'
import { createSandbox } from './perch.js'

export const eventually = (read) => expect.poll(read, { timeout: 30_000, interval: 150 })

/** `desktop` is filled in before the first test. */
export function withPanel() {
  const desktop = {}
  beforeAll(async () => {
    Object.assign(desktop, await openPanelDesktop())
  }, 90_000)
  afterAll(() => desktop.close())
  const xdotool = (...args) => desktop.run('xdotool', ...args.map(String))
  const focused = () => xdotool('getwindowfocus', 'getwindowname')
  const isChecked = (label) => desktop.menu().find((item) => item.label === label)?.checked

  function onDesktop(config = {}) {
    const sandbox = createSandbox({ variables: desktop.variables })
    sandbox.write('perch-data/config.json', JSON.stringify({ notifications: { desktop: false }, ...config }))
    return sandbox
  }

  async function started(sandbox) {
    onTestFinished(() => sandbox.run('stop'))
    expect(sandbox.run('start', '--port', '0').status).toBe(0)
    await eventually(() => desktop.tray('Title')).toContain('working')
  }

  async function xterm(title, geometry, script) {
    const child = desktop.start(['xterm', '-T', title, '-geometry', geometry, '-e', 'sh', '-c', script])
    onTestFinished(() => child.kill())
    await eventually(focused).toBe(title)
    return Number(desktop.run('pgrep', '-P', String(child.pid)))
  }

  return { desktop, xdotool, focused, isChecked, onDesktop, started, xterm }
}
