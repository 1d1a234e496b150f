// The commands that are built for each terminal. test/platforms/terminals runs them in those that can be installed.
import { setImmediate as nextTurn } from 'node:timers/promises'
import { expect, test, vi } from 'vitest'
import { focus, isInFront } from '../../src/terminals/focus.ts'
import { idleTime } from '../../src/terminals/idle.ts'
import { openBeside } from '../../src/terminals/open.ts'
import { fakeMachine } from '../support/perch.js'

const AGENT = 30
const TTY = '/dev/ttys004'

const ON_A_MAC = { 'lsappinfo find': 'ASN:0x0-0x1a01a-"Name":', AEDeterminePermission: '0' }

/** An agent under a shell under a terminal. `replies` maps a piece of a command line to its output, or to an Error. */
function desktop(variables, { platform = 'darwin', inherited = {}, replies = {}, more = [] } = {}) {
  const machine = fakeMachine([
    { pid: 10, name: 'host', variables: inherited },
    { pid: 20, parent: 10, tty: TTY, variables: { ...variables, PWD: '/shop' } },
    { pid: AGENT, parent: 20, tty: TTY, variables },
    ...more,
  ])
  const calls = []
  async function run(argv, options) {
    calls.push({ argv, ...options })
    const reply = Object.entries({ ...replies, ...ON_A_MAC }).find(([part]) => argv.join(' ').includes(part))?.[1] ?? ''
    if (reply instanceof Error) throw reply
    return typeof reply === 'string' ? reply : JSON.stringify(reply)
  }
  const lines = () => calls.map(({ argv }) => argv.filter((word) => !word.includes('\n')).join(' '))
  return { platform, machine, run, calls, lines }
}
const jump = (on) => focus(on, AGENT, '/shop/src')

const surface = { id: 'S-1', selected_in_pane: true }
const workspace = { id: 'MOVED', selected: true, panes: [{ focused: true, surfaces: [surface] }] }
const CMUX = { CMUX_SURFACE_ID: 's-1', CMUX_SOCKET_PATH: '/c.sock', CMUX_WORKSPACE_ID: 'OLD', TERM_PROGRAM: 'ghostty' }
const KITTY = { KITTY_WINDOW_ID: '7', KITTY_PID: '10', KITTY_LISTEN_ON: 'unix:/k' }
const ZELLIJ = { ZELLIJ_PANE_ID: '7', ZELLIJ_SESSION_NAME: 'work' }

const EXACT = {
  'com.github.wez.wezterm': {
    variables: { WEZTERM_PANE: '0' },
    replies: { 'list-clients': [{ focused_pane_id: 0 }], 'list --format': [{ pane_id: 0, window_id: 0 }] },
    selects: ['activate-pane --pane-id 0', 'list --format json'].map((each) => `wezterm cli --no-auto-start ${each}`),
  },
  'net.kovidgoyal.kitty': {
    variables: KITTY,
    replies: { ' ls': [{ is_focused: true, tabs: [{ is_focused: true, windows: [{ id: 7, is_focused: true }] }] }] },
    selects: ['kitty @ --to unix:/k focus-window --match id:7', 'kitty @ --to unix:/k ls'],
  },
  'com.googlecode.iterm2': {
    variables: { ITERM_SESSION_ID: 'w0t1p0:AB-12' },
    replies: { 'current session': 'AB-12\n' },
    selects: ['osascript -e -- AB-12'],
  },
  'com.apple.Terminal': {
    variables: { TERM_PROGRAM: 'Apple_Terminal' },
    replies: { 'front window': `${TTY}\n` },
    selects: [`osascript -e -- ${TTY}`],
  },
  'com.mitchellh.ghostty': {
    variables: { TERM_PROGRAM: 'ghostty' },
    replies: { 'front window': `${TTY}\n` },
    selects: [`osascript -e -- ${TTY} /shop/src`],
  },
  'com.cmuxterm.app': {
    variables: CMUX,
    replies: { tree: { windows: [{ id: 'W', key: true, workspaces: [workspace] }] } },
    selects: [
      'tree --all --json --id-format both',
      'focus-window --window W',
      'select-workspace --workspace MOVED',
      'focus-panel --panel S-1 --workspace MOVED',
    ].map((command) => `cmux --socket /c.sock ${command}`),
  },
}

test.each(Object.entries(EXACT))(
  '%s selects the pane, then comes up',
  async (bundle, { variables, replies, selects }) => {
    const on = desktop(variables, { replies })
    expect(await jump(on)).toMatchObject({ reached: 'exact', notes: [] })
    expect(on.lines()).toEqual([...selects, `lsappinfo find bundleid=${bundle}`, `open -b ${bundle}`])
  },
)

test.each(Object.entries(EXACT))(
  '%s is in front only with that pane selected',
  async (bundle, { variables, replies }) => {
    const front = (app, answers) =>
      isInFront(desktop(variables, { replies: { ...answers, bundleid: `"CFBundleIdentifier"="${app}"` } }), AGENT)
    expect(await front(bundle, replies)).toBe(true)
    expect(await front('com.apple.Safari', replies)).toBe(false)
    expect(await front(bundle, {})).not.toBe(true)
  },
)

test('zellij goes to the tab and the pane, then to the terminal that its client is in now', async () => {
  const panes = [
    { id: 7, is_plugin: true, tab_id: 0 },
    { id: 7, is_plugin: false, tab_id: 2 },
  ]
  const more = [{ pid: 50, name: 'zellij', tty: '/dev/ttys001', variables: { WEZTERM_PANE: '3' } }]
  const stale = { WEZTERM_PANE: '1' }
  const replies = { 'list-panes': panes, 'list-clients': '1 terminal_2 vim', 'list --format': [{ window_id: 0 }] }
  const on = desktop({ ...ZELLIJ, ...stale }, { inherited: stale, more, replies })
  expect(await jump(on)).toMatchObject({ reached: 'exact', where: 'zellij pane 7 of session work, in WezTerm pane 3' })
  expect(on.lines()).toEqual(
    expect.arrayContaining([
      'zellij --session=work action go-to-tab-by-id 2',
      'zellij --session=work action focus-pane-id terminal_7',
      'wezterm cli --no-auto-start activate-pane --pane-id 3',
    ]),
  )
})

test('among several windows of WezTerm, only the one with the pane’s title counts as reached', async () => {
  const panes = [
    { pane_id: 0, window_id: 0, title: 'vim' },
    { pane_id: 3, window_id: 1, title: 'add a cart', workspace: 'shop' },
  ]
  const titles = { 'getwindowname 71': '0\nvim\n', 'getwindowname 72': '0\n[2/2] add a cart\n' }
  const replies = { 'list --format': panes, 'search --pid 10': '70\n71\n72\n', ...titles }
  const [onX11, onMac] = ['linux', 'darwin'].map((platform) =>
    desktop({ WEZTERM_PANE: '3', DISPLAY: ':0' }, { platform, replies }),
  )
  expect([(await jump(onX11)).reached, (await jump(onMac)).reached]).toEqual(['exact', 'near'])
  expect(onX11.lines().at(-1)).toBe('xdotool windowactivate 72')
  await open(onMac, 'window')
  expect(onMac.lines().at(-1)).toContain('spawn --new-window --workspace=shop --')
})

test('a program that only wraps the tty is skipped', async () => {
  const more = [{ pid: 40, parent: AGENT, tty: '/dev/ttys009', variables: KITTY }]
  expect(await focus(desktop(KITTY, { more }), 40, null)).toMatchObject({ reached: 'exact', where: 'kitty window 7' })
})

test.each([
  [{ KITTY_WINDOW_ID: '7' }, {}, /allow_remote_control/],
  [CMUX, { tree: new Error('Access denied - only processes started inside cmux can connect') }, /"automation"/],
  [{ TERM_PROGRAM: 'Apple_Terminal' }, { osascript: new Error('9:12: execution error: No (-1743)') }, /Automation/],
])('a refusal is explained, and the application is raised anyway', async (variables, replies, explanation) => {
  const on = desktop(variables, { replies })
  expect(await jump(on)).toMatchObject({ reached: 'near', notes: [expect.stringMatching(explanation)] })
  expect(on.lines().at(-1)).toMatch(/^open -b /)
})

test('under Wayland, jump says where the session is, and no window is taken to be in front', async () => {
  const on = desktop({ TERM_PROGRAM: 'ghostty', WAYLAND_DISPLAY: 'wayland-0' }, { platform: 'linux' })
  expect(await jump(on)).toMatchObject({ reached: 'nothing', where: `Ghostty on ${TTY}` })
  expect(await isInFront(on, AGENT)).toBeUndefined()
})

const LAUNCH = { cwd: '/a b', argv: ['agent'], variables: {} }
const LINE = "cd '/a b' && agent"
const IN_SHELL = `/bin/zsh -lic ${LINE}; exec '/bin/zsh' -l`
const open = (on, spot) => openBeside({ ...on, pid: AGENT, shell: '/bin/zsh' }, spot, LAUNCH)

test.each([
  ['tab', ZELLIJ, `zellij --session=work action new-tab -- ${IN_SHELL}`],
  ['split', { WEZTERM_PANE: '0' }, `wezterm cli --no-auto-start split-pane --right -- ${IN_SHELL}`],
  ['window', KITTY, `kitty @ --to unix:/k launch --type=os-window --match=window_id:7 ${IN_SHELL}`],
  ['split', { ITERM_SESSION_ID: 'w0t1p0:AB-12' }, `osascript -e -- ${LINE}`],
  ['tab', { TERM_PROGRAM: 'ghostty' }, `osascript -e -- ${LINE}`],
  ['tab', { TERM_PROGRAM: 'Apple_Terminal' }, `osascript -e -- ${LINE}`],
  [
    'tab',
    { WT_SESSION: '1', WSL_DISTRO_NAME: 'Debian' },
    `wt.exe -w 0 new-tab wsl.exe -d Debian --exec ${IN_SHELL.replace(';', '\\;')}`,
  ],
])('a %s is opened in the terminal with %o', async (spot, variables, command) => {
  const on = desktop(variables)
  await open(on, spot)
  expect(on.lines().at(-1)).toBe(command)
})

test.each(['Terminal', 'ghostty'])("%s's tab is found by its tty where the variables are withheld", async (name) => {
  const on = desktop({}, { replies: { 'front window': `${TTY}\n` } })
  on.machine.process(10).name = name
  await jump(on)
  expect(on.lines()).toContainEqual(expect.stringContaining(`osascript -e -- ${TTY}`))
})

test('a terminal that cannot open a tab gives the command to run by hand', async () => {
  await expect(open(desktop({ TERM_PROGRAM: 'vscode' }), 'tab')).rejects.toThrow(`and run: ${LINE}`)
})

test('with no display, as over SSH, what is in front is not known, and no failure is left unheard', async () => {
  const unheard = vi.fn()
  process.on('unhandledRejection', unheard)
  expect(await isInFront(desktop({}, { platform: 'linux' }), AGENT)).toBeUndefined()
  await nextTurn()
  process.off('unhandledRejection', unheard)
  expect(unheard).not.toHaveBeenCalled()
})

test.each([
  ['darwin', {}, { ioreg: '    "HIDIdleTime" = 2500000000\n' }, 2500],
  ['linux', { DISPLAY: ':0' }, { xprintidle: '2500\n' }, 2500],
  ['linux', { DISPLAY: ':0' }, { xprintidle: new Error('it is not installed') }, undefined],
  ['linux', { DISPLAY: ':0' }, {}, undefined],
])('on %s with %o and %o, the user has been idle for %s ms', async (platform, variables, replies, expected) => {
  expect(await idleTime(desktop(variables, { platform, replies }), AGENT)).toBe(expected)
})
