import { objects } from '../model/json.ts'
import type { Seat, Terminal } from './terminal.ts'

export const wezterm: Terminal = {
  label: 'WezTerm',
  variables: ['WEZTERM_PANE', 'WEZTERM_UNIX_SOCKET'],
  bundleId: 'com.github.wez.wezterm',
  recognises: ({ own }) => !!own.WEZTERM_PANE,
  place: ({ variables }) => `pane ${variables.WEZTERM_PANE}`,
  async select(seat) {
    await ask(seat, 'activate-pane', '--pane-id', seat.variables.WEZTERM_PANE ?? '')
  },
  async isSelected(seat) {
    const clients = objects(JSON.parse(await ask(seat, 'list-clients', '--format', 'json')))
    return clients.some((client) => String(client.focused_pane_id) === seat.variables.WEZTERM_PANE)
  },
  open: {
    tab: (seat, { argv }) => ask(seat, 'spawn', '--', ...argv),
    split: (seat, { argv }) => ask(seat, 'split-pane', '--right', '--', ...argv),
    window: (seat, { argv }) => ask(seat, 'spawn', '--new-window', '--', ...argv),
  },
}

function ask({ run, variables: { WEZTERM_UNIX_SOCKET } }: Seat, ...command: string[]): Promise<string> {
  const variables = { ...(WEZTERM_UNIX_SOCKET && { WEZTERM_UNIX_SOCKET }) }
  return run(['wezterm', 'cli', '--no-auto-start', ...command], { variables })
}
