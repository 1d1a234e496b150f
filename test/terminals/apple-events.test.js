// Runs each AppleScript against the stand-in for osascript and the applications' dictionaries.
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { senderFor } from '../../src/features/notify/senders.ts'
import { Failure } from '../../src/model/errors.ts'
import { appleScript, NotInstalled } from '../../src/system/programs/runner.ts'
import { focus, isInFront } from '../../src/terminals/focus.ts'
import { idleTime } from '../../src/terminals/idle.ts'
import { openBeside } from '../../src/terminals/open.ts'
import { PROGRAMS, runOnMac } from '../support/mac-desktop.js'
import { fakeMachine } from '../support/perch.js'

const [AGENT, TTY, FINDER] = [30, '/dev/ttys004', 'com.apple.finder']
const [ITERM, TERMINAL, GHOSTTY] = ['com.googlecode.iterm2', 'com.apple.Terminal', 'com.mitchellh.ghostty']
const VARIABLES = {
  [ITERM]: { ITERM_SESSION_ID: 'w0t1p0:AB-12' },
  [TERMINAL]: { TERM_PROGRAM: 'Apple_Terminal' },
  [GHOSTTY]: { TERM_PROGRAM: 'ghostty' },
}

/** The agent is in the second tab of a window that is in the Dock. */
function mac(id, settings = {}) {
  const other = (number) => ({ id: `other-${number}`, tty: `/dev/ttys01${number}`, cwd: '/' })
  const own = { id: 8, isInDock: true, tabs: [other(1), { id: 'AB-12', tty: TTY, cwd: '/shop' }] }
  const app = { windows: [{ id: 7, tabs: [other(2)] }, own], ...settings }
  const desktop = { front: FINDER, apps: { [FINDER]: {}, [id]: app } }
  const machine = fakeMachine([
    { pid: 10, name: 'host' },
    ...[20, AGENT].map((pid) => ({ pid, parent: pid - 10, tty: TTY, variables: VARIABLES[id] })),
  ])
  async function run(argv, { timeout = 5000, input } = {}) {
    if (!PROGRAMS[argv[0]]) throw new NotInstalled(`${argv[0]} is not installed`)
    const { status, stdout, stderr, takesMs } = runOnMac(desktop, argv, input)
    if (takesMs > timeout) throw new Failure(`${argv[0]} did not finish in time`)
    if (status !== 0) throw new Failure(stderr.trim())
    return stdout
  }
  const on = { platform: 'darwin', machine, run }
  const launch = { cwd: '/caf\u00e9 "猫"', argv: ['agent', '-e'], variables: {} }
  return {
    ...{ desktop, app, on },
    shown: () => app.windows[0].tabs?.[app.windows[0].selected ?? 0].id,
    jump: () => focus(on, AGENT, '/shop'),
    inFront: () => isInFront(on, AGENT),
    open: (placement) => openBeside({ ...on, pid: AGENT, shell: '/bin/zsh' }, placement, launch),
  }
}

describe.each([ITERM, TERMINAL, GHOSTTY])('%s', (id) => {
  test('a jump shows the tab, which is in front only from then on', async () => {
    const { desktop, jump, shown, inFront } = mac(id)
    expect(await inFront()).toBe(false)
    desktop.front = id
    expect(await inFront()).toBe(false)
    desktop.front = FINDER
    expect(await jump()).toMatchObject({ reached: 'exact', notes: [] })
    expect([desktop.front, shown(), await inFront()]).toEqual([id, 'AB-12', true])
  })

  test.each(id === TERMINAL ? ['window'] : ['tab', 'split', 'window'])('a new %s gets the line', async (placement) => {
    const { app, open } = mac(id)
    await open(placement)
    expect(app.opened).toEqual([{ placement, typed: `cd '/caf\u00e9 "猫"' && agent -e\n` }])
  })

  test.each(['unanswered', 'refused'])(
    'with the permission %s, a check cannot tell, and does not ask',
    async (permission) => {
      const { desktop, inFront } = mac(id, { permission })
      desktop.front = id
      expect([await inFront(), desktop.prompts]).toEqual([undefined, undefined])
    },
  )

  test('a jump waits while the user reads the prompt', async () => {
    const { jump } = mac(id, { permission: 'allowed late', answerMs: 30_000 })
    expect(await jump()).toMatchObject({ reached: 'exact' })
  })

  test.each([
    ['refused', /Privacy & Security, Automation/],
    ['unanswered', /allow that and try again/],
  ])('a permission that is %s is explained, and the application still comes up', async (permission, advice) => {
    const { desktop, jump, open } = mac(id, { permission })
    expect(await jump()).toMatchObject({ reached: 'near', notes: [expect.stringMatching(advice)] })
    expect(desktop.front).toBe(id)
    await expect(open('window')).rejects.toThrow(advice)
  })

  test('nothing launches it', async () => {
    const { desktop, jump, open, inFront } = mac(id, { isRunning: false })
    expect(await jump()).toMatchObject({ reached: 'nothing', notes: [expect.stringMatching(/is not running$/)] })
    await expect(open('window')).rejects.toThrow('is not running')
    expect([await inFront(), desktop.launched]).toEqual([false, undefined])
    delete desktop.apps[id]
    await expect(open('window')).rejects.toThrow('is not installed')
  })
})

test('Terminal passes over its settings, and over a tab that once had the same tty', async () => {
  const { app, jump, shown } = mac(TERMINAL)
  app.windows = [{ id: 1 }, ...app.windows, { id: 2, tabs: [{ id: 'ended', tty: TTY, hasEnded: true }] }]
  expect([(await jump()).reached, shown()]).toEqual(['exact', 'AB-12'])
})

test('Ghostty 1.3 is found by its folder, and an older one is said to be too old', async () => {
  const { app, jump, shown, inFront } = mac(GHOSTTY, { version: '1.3' })
  expect([(await jump()).reached, shown(), await inFront()]).toEqual(['exact', 'AB-12', undefined])
  app.windows[1].tabs[0].cwd = '/shop'
  expect(await jump()).toMatchObject({ reached: 'near', notes: ['Ghostty does not say which terminal it is'] })
  app.version = '1.2'
  expect(await jump()).toMatchObject({ reached: 'near', notes: [expect.stringContaining('update it')] })
})

test.each([14, 26, 27])('lsappinfo of macOS %i is understood, and no answer is not "behind"', async (release) => {
  const { desktop, on, jump, inFront } = mac(ITERM)
  Object.assign(desktop, { release, idleMs: 1500 })
  await jump()
  expect([await inFront(), await idleTime(on, AGENT)]).toEqual([true, 1500])
  desktop.front = undefined
  expect(await inFront()).toBeUndefined()
})

test("a notification's text stays text", async () => {
  const text = fc.oneof(fc.string({ unit: 'grapheme' }), fc.constantFrom('-e', '--', '-', '" & (quit) & "'))
  const property = fc.asyncProperty(text, text, fc.boolean(), async (title, body, sound) => {
    const { desktop, on } = mac(ITERM)
    await senderFor('darwin')({ title, body, sound, jumpCommand: '' }, on.run)
    expect(desktop.notifications).toEqual([{ title, body, sound: sound ? 'Glass' : undefined }])
  })
  await fc.assert(property, { seed: 17 })
})

test.each([
  ['a command that the dictionary lacks', 'create tab with default profile', /syntax error/],
  ['a property that it lacks', 'return tty of front window', /-1728/],
  ['a variable that is one of its terms', 'set history to 1', /-10006/],
])('the stand-in refuses %s', (_, line, error) => {
  const script = appleScript(`tell application id "${TERMINAL}" to ${line}`)
  expect(runOnMac(mac(TERMINAL).desktop, script)).toMatchObject({ status: 1, stderr: expect.stringMatching(error) })
})
