// `resume --in` and `jump` in the real terminals. A jump has arrived when the keys that follow reach the session.
import { spawnSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { AWKWARD, soon, useDesktop } from './desktop.js'

const setUp = useDesktop()

const PLAIN_KITTY = ['kitty', '--config=NONE', '-o', 'confirm_os_window_close=0']
const kitty = ({ home }) => [...PLAIN_KITTY, '-o', 'allow_remote_control=yes', `--listen-on=unix:${home}/kitty`]
const askKitty = (on, ...command) => on.command('kitty', '@', `--to=unix:${on.home}/kitty`, ...command)

function zellij(on) {
  const config = on.write('.config/zellij/config.kdl', 'show_startup_tips false\nshow_release_notes false\n')
  const layout = on.write('layout.kdl', 'layout {\n  tab {\n    pane command="prompt"\n  }\n}\n')
  return ['zellij', '--config', config, '--new-session-with-layout', layout, '--session', 'work']
}

const TERMINALS = [
  ['kitty', ['tab', 'split', 'window'], (on) => [...kitty(on), 'prompt'], /kitty window \d/],
  ['tmux in kitty', ['tab'], (on) => [...kitty(on), 'tmux', 'new', 'prompt'], /tmux pane .*, in kitty window 1/],
  ['zellij in kitty', ['tab', 'split'], (on) => [...kitty(on), ...zellij(on)], /session work, in kitty window 1/],
]
// No package of it is to be had from Debian or conda-forge.
if (spawnSync('wezterm', ['--version']).status === 0) {
  const argv = ['wezterm', '--skip-config', '--config', 'front_end="Software"', 'start', '--', 'prompt']
  TERMINALS.push(['WezTerm', ['tab', 'split', 'window'], () => argv, /WezTerm pane \d/])
}

async function resumed(on, folder, placement) {
  const session = on.session(folder)
  const result = await on.enter(`perch resume ${session.id} --in ${placement}`)
  expect(result).toMatchObject({ status: 0, output: expect.stringContaining(`a new ${placement}`) })
  await session.hasStarted()
  return session
}

test.each(TERMINALS)('%s opens sessions as %j, and jump goes to each', async (_, placements, argv, where) => {
  const on = setUp()
  on.start(argv(on))
  const sessions = []
  for (const placement of placements) sessions.push(await resumed(on, `${placement} ${AWKWARD}`, placement))
  sessions.push(await resumed(on, 'last', 'tab'))
  for (const [index, session] of sessions.entries()) {
    await on.window(`elsewhere ${index}`)
    const said = on.jump(session.id)
    expect(said).toMatch(/^0 Jumped to /)
    expect(said).toMatch(where)
    await soon(() => on.command('xdotool', 'getactivewindow', 'getwindowname')).not.toMatch(/^elsewhere/)
    await on.hasKeyboard(session)
  }
})

test('kitty splits the tab that perch runs in, and jump follows a tab that was moved to another window', async () => {
  const on = setUp()
  on.start([...kitty(on), 'prompt'])
  const moved = await resumed(on, 'blog', 'tab')
  await resumed(on, 'shop', 'split')
  const layout = () => JSON.parse(askKitty(on, 'ls')).map(({ tabs }) => tabs.map(({ windows }) => windows.length))
  expect(layout()).toEqual([[2, 1]])
  askKitty(on, 'detach-tab', '--match=window_id:2')
  await soon(layout).toEqual([[2], [1]])
  const own = String(JSON.parse(askKitty(on, 'ls'))[1].platform_window_id)
  await soon(on.active).toBe(own)
  on.command('xdotool', 'windowminimize', '--sync', own)
  expect(on.jump(moved.id)).toMatch(/^0 Jumped to /)
  await soon(on.active).toBe(own)
  await on.hasKeyboard(moved)
})

test('with remote control off, kitty’s window comes up, and perch says what is missing', async () => {
  const on = setUp()
  on.start([...PLAIN_KITTY, 'prompt'])
  const session = on.session('shop')
  const { status, output } = await on.enter(`perch resume ${session.id} --in tab`)
  expect([status, on.read('started')]).toEqual([1, ''])
  expect(output).toMatch(new RegExp(`allow_remote_control.* run: cd .*shop.* && claude --resume '${session.id}'`))

  await on.enter(`(cd shop && exec claude --resume ${session.id} </dev/tty) &`)
  await session.hasStarted()
  const own = on.active()
  await on.window('elsewhere')
  expect(on.jump(session.id)).toMatch(/^0 Raised the window of .*kitty window 1 \(.*allow_remote_control/)
  await soon(on.active).toBe(own)
  await on.hasKeyboard(session)
})

test('a zellij session that no terminal shows is not claimed to be reached', async () => {
  const on = setUp()
  const terminal = on.start([...kitty(on), ...zellij(on)])
  const session = await resumed(on, 'shop', 'split')
  terminal.kill('SIGKILL')
  await soon(() => on.command('zellij', '-s', 'work', 'action', 'list-clients')).not.toContain('terminal_')
  expect(on.jump(session.id)).toMatch(/^1 .*Could not raise .*zellij attach work/)
})
