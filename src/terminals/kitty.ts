import { Failure } from '../model/errors.ts'
import { type Json, objects } from '../model/json.ts'
import type { Seat, Terminal } from './terminal.ts'

export const kitty: Terminal = {
  label: 'kitty',
  variables: ['KITTY_WINDOW_ID', 'KITTY_LISTEN_ON', 'KITTY_PID'],
  bundleId: 'net.kovidgoyal.kitty',
  recognises: ({ own }) => !!(own.KITTY_PID ?? own.KITTY_WINDOW_ID),
  place: ({ variables }) => `window ${variables.KITTY_WINDOW_ID}`,
  async select(seat) {
    await ask(seat, 'focus-window', '--match', `id:${seat.variables.KITTY_WINDOW_ID}`)
  },
  async isSelected(seat) {
    const focused = (list: unknown): Json | undefined => objects(list).find(({ is_focused }) => is_focused)
    const window = focused(focused(focused(JSON.parse(await ask(seat, 'ls')))?.tabs)?.windows)
    return String(window?.id) === seat.variables.KITTY_WINDOW_ID
  },
  open: {
    tab: (seat, { argv }) => ask(seat, 'launch', '--type=tab', ...argv),
    split: (seat, { argv }) => ask(seat, 'launch', '--type=window', ...argv),
    window: (seat, { argv }) => ask(seat, 'launch', '--type=os-window', ...argv),
  },
}

async function ask({ run, own: { KITTY_LISTEN_ON } }: Seat, ...command: string[]): Promise<string> {
  if (!KITTY_LISTEN_ON) throw new Failure('to reach its tabs, set allow_remote_control and listen_on in kitty.conf')
  // Every version takes `kitty @`; `kitten` is recent.
  return run(['kitty', '@', '--to', KITTY_LISTEN_ON, ...command])
}
