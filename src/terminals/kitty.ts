import { Failure } from '../model/errors.ts'
import { type Json, objects } from '../model/json.ts'
import type { Location, NewCommand, Terminal } from './terminal.ts'

export const kitty: Terminal = {
  label: 'kitty',
  variables: ['KITTY_WINDOW_ID', 'KITTY_LISTEN_ON', 'KITTY_PID'],
  bundleId: 'net.kovidgoyal.kitty',
  recognises: ({ own }) => !!(own.KITTY_PID ?? own.KITTY_WINDOW_ID),
  place: ({ variables }) => `window ${variables.KITTY_WINDOW_ID}`,
  async select(location) {
    await ask(location, 'focus-window', '--match', `id:${location.variables.KITTY_WINDOW_ID}`)
  },
  async isSelected(location) {
    const focused = (list: unknown): Json | undefined => objects(list).find(({ is_focused }) => is_focused)
    const window = focused(focused(focused(JSON.parse(await ask(location, 'ls')))?.tabs)?.windows)
    return String(window?.id) === location.variables.KITTY_WINDOW_ID
  },
  /** WINDOWID goes stale when a tab is moved to another window. */
  async window(location) {
    const has = (tab: Json): boolean => objects(tab.windows).some(({ id }) => String(id) === idOf(location))
    const all = objects(JSON.parse(await ask(location, 'ls')))
    const id = all.find(({ tabs }) => objects(tabs).some(has))?.platform_window_id
    return { id: typeof id === 'number' ? String(id) : undefined, isOnly: all.length === 1 }
  },
  open: { tab: launch('tab'), split: launch('window'), window: launch('os-window') },
}

const idOf = ({ variables }: Location): string => variables.KITTY_WINDOW_ID ?? ''

/** Beside perch's own window, whichever has the keyboard by now. */
function launch(type: string): (location: Location, command: NewCommand) => Promise<string> {
  return (location, { argv }) =>
    ask(location, 'launch', `--type=${type}`, `--match=window_id:${idOf(location)}`, ...argv)
}

async function ask({ run, own: { KITTY_LISTEN_ON } }: Location, ...command: string[]): Promise<string> {
  if (!KITTY_LISTEN_ON) throw new Failure('to reach its tabs, set allow_remote_control and listen_on in kitty.conf')
  // Every version takes `kitty @`; `kitten` is recent.
  return run(['kitty', '@', '--to', KITTY_LISTEN_ON, ...command])
}
