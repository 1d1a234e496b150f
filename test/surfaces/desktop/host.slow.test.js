// The daemon's side, with a shell script in the place of gjs.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { autostartOf, setAutostart } from '../../../src/daemon/autostart.ts'
import { LIMITS } from '../../../src/model/limits.ts'
import { eventually, RECORD, screens, startWithHost } from '../../support/desktop-host.js'
import { createSandbox } from '../../support/perch.js'

describe.runIf(process.platform === 'linux')('the host', () => {
  test.each([
    ['no display', '', {}, 'there is no display'],
    ['no gjs', '', undefined, 'install gjs'],
    ['no GTK', `echo '{"type":"missing","what":"gtk"}'; exit 3`, undefined, 'GTK 3 for gjs is missing'],
    ['no AppIndicator', `echo '{"type":"missing","what":"indicator"}'; ${screens()}; ${RECORD}`, undefined, 'no tray:'],
  ])('with %s, start says what to do and the daemon runs on', (_, script, variables, advice) => {
    const { sandbox, status, stderr } = startWithHost(script, variables)
    expect([status, stderr]).toEqual([0, expect.stringContaining(advice)])
    expect(sandbox.run('logs').stdout).not.toContain('restarting')
    expect(sandbox.run('stop').stdout).toBe('Stopped.\n')
  })

  test('is not missed with --no-desktop', () => {
    expect(startWithHost('', {}, '--no-desktop').stderr).toBe('')
  })

  test('is restarted within a limit, and start tries again', async () => {
    const { sandbox, heard } = startWithHost('echo up >>"$HOME/heard"; echo broken >&2; exit 1')
    await eventually(() => sandbox.run('logs').stdout).toMatch(/keeps stopping.*broken/)
    expect(heard()).toHaveLength(LIMITS.hostRestarts + 1)
    sandbox.run('start')
    await eventually(() => heard().length).toBeGreaterThan(LIMITS.hostRestarts + 1)
  })

  test('gets the whole scene again after a crash', async () => {
    const { heard } = startWithHost(
      `${screens()}; [ -e "$HOME/once" ] || { read -r _; : >"$HOME/once"; exit 1; }; ${RECORD}`,
    )
    await eventually(() => heard().map((line) => JSON.parse(line).part)).toEqual(
      expect.arrayContaining(['menu', 'tray', 'sprite']),
    )
  })

  test("shows the subscription's warnings in the menu for as long as they hold", async () => {
    const { sandbox, sent } = startWithHost(`${screens()}; ${RECORD}`)
    const firstLabel = () => sent('menu').at(-1)?.[0].label
    await eventually(firstLabel).toBe('No open sessions')
    sandbox.write('perch-data/config.json', '{ "rots": [] }')
    await eventually(firstLabel).toMatch(/^⚠ config\.json: there is no setting "rots"/)
    sandbox.write('perch-data/config.json', '{ "desktop": { "tray": false } }')
    await eventually(firstLabel).toBe('No open sessions')
    await eventually(() => sent('tray').at(-1)).toBeNull()
  })

  test('gets the display of the first start that has one, and a later start leaves it running', async () => {
    const script = `echo "$DISPLAY" >>"$HOME/heard"; ${screens()}; while read -r _; do :; done`
    const { sandbox, heard } = startWithHost(script, {})
    for (const DISPLAY of ['first', 'second']) {
      expect(sandbox.runWith({ env: { DISPLAY } }, 'start').status).toBe(0)
      await eventually(heard).toEqual(['first'])
    }
  })
})

test.each([
  ['linux', '.config/autostart/perch.desktop', '/a & 5%%"'],
  ['darwin', 'Library/LaunchAgents/perch-agents.plist', '/a &#38; 5%</string>'],
  ['win32', 'AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Startup/perch.cmd', '/a & 5%%"\r\n'],
])('start at login on %s is one file, which off removes', async (platform, file, escaped) => {
  const { home } = createSandbox()
  const env = { home, platform, variables: { PERCH_HOME: join(home, 'a & 5%') }, bundle: '/perch' }
  await setAutostart(env, true)
  expect(autostartOf(env)).toEqual({ enabled: true, file: join(home, file) })
  expect(readFileSync(join(home, file), 'utf8')).toContain(escaped)
  await setAutostart(env, false)
  expect(existsSync(join(home, file))).toBe(false)
})

test('autostart refuses a word that it does not know', () => {
  expect(createSandbox().run('autostart', 'yes')).toMatchObject({ status: 2, stdout: '' })
})
