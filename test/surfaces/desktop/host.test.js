// The daemon's side, with a shell script in the place of gjs.
import { chmodSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { autostartOf, setAutostart } from '../../../src/daemon/autostart.ts'
import { LIMITS } from '../../../src/model/limits.ts'
import { createSandbox } from '../../support/perch.js'

const eventually = (read) => expect.poll(read, { timeout: 25_000 })
const screens = (reducedMotion) =>
  `echo '${JSON.stringify({ type: 'screens', screens: [{ x: 0, y: 0, width: 800, height: 600 }], reducedMotion })}'`
const RECORD = 'while read -r line; do printf "%s\\n" "$line" >>"$HOME/heard"; done'

function start(script, variables = { DISPLAY: 'stand-in' }, ...flags) {
  const sandbox = createSandbox({ variables })
  sandbox.env.PATH = join(sandbox.home, 'bin')
  if (script) chmodSync(sandbox.write('bin/gjs', `#!/bin/sh\n${script}\n`), 0o755)
  const file = sandbox.write('heard', '')
  const heard = () => readFileSync(file, 'utf8').split('\n').slice(0, -1)
  onTestFinished(() => sandbox.run('stop'))
  const frameCounts = () => heard().flatMap((line) => JSON.parse(line).value?.frames?.length ?? [])
  return { sandbox, heard, frameCounts, ...sandbox.run('start', '--port', '0', ...flags) }
}

describe.runIf(process.platform === 'linux')('the host', () => {
  test.each([
    ['no display', '', {}, 'there is no display'],
    ['no gjs', '', undefined, 'install gjs'],
    ['no GTK', `echo '{"type":"missing","what":"gtk"}'; exit 3`, undefined, 'GTK 3 for gjs is missing'],
    ['no AppIndicator', `echo '{"type":"missing","what":"indicator"}'; ${screens()}; ${RECORD}`, undefined, 'no tray:'],
  ])('with %s, start says what to do and the daemon runs on', (_, script, variables, advice) => {
    const { sandbox, status, stderr } = start(script, variables)
    expect([status, stderr]).toEqual([0, expect.stringContaining(advice)])
    expect(sandbox.run('logs').stdout).not.toContain('restarting')
    expect(sandbox.run('stop').stdout).toBe('Stopped.\n')
  })

  test('is not missed with --no-desktop', () => {
    expect(start('', {}, '--no-desktop').stderr).toBe('')
  })

  test('is restarted within a limit, and start tries again', async () => {
    const { sandbox, heard } = start('echo up >>"$HOME/heard"; echo broken >&2; exit 1')
    await eventually(() => sandbox.run('logs').stdout).toMatch(/keep stopping.*broken/)
    expect(heard()).toHaveLength(LIMITS.hostRestarts + 1)
    sandbox.run('start')
    await eventually(() => heard().length).toBeGreaterThan(LIMITS.hostRestarts + 1)
  })

  test('gets the whole scene again after a crash', async () => {
    const { heard } = start(`${screens()}; [ -e "$HOME/once" ] || { read -r _; : >"$HOME/once"; exit 1; }; ${RECORD}`)
    await eventually(() => heard().map((line) => JSON.parse(line).part)).toEqual(
      expect.arrayContaining(['menu', 'tray', 'cat']),
    )
  })

  test('is left with one frame once the cat rests', async () => {
    const { frameCounts } = start(`${screens()}; ${RECORD}`)
    await eventually(() => frameCounts().at(-1)).toBe(1)
    expect(frameCounts()[0]).toBeGreaterThan(1)
  })

  test('gets one frame from the first when the system asks for reduced motion', async () => {
    await eventually(start(`${screens(true)}; ${RECORD}`).frameCounts).toEqual([1])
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
