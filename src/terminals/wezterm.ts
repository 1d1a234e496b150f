import { objects } from '../model/json.ts'
import type { Location, Terminal } from './terminal.ts'

export const wezterm: Terminal = {
  label: 'WezTerm',
  variables: ['WEZTERM_PANE', 'WEZTERM_UNIX_SOCKET'],
  bundleId: 'com.github.wez.wezterm',
  recognises: ({ own }) => !!own.WEZTERM_PANE,
  place: ({ variables }) => `pane ${variables.WEZTERM_PANE}`,
  async select(location) {
    await ask(location, 'activate-pane', '--pane-id', location.variables.WEZTERM_PANE ?? '')
  },
  async isSelected(location) {
    const clients = objects(JSON.parse(await ask(location, 'list-clients', '--format', 'json')))
    return clients.some((client) => String(client.focused_pane_id) === location.variables.WEZTERM_PANE)
  },
  open: {
    tab: (location, { argv }) => ask(location, 'spawn', '--', ...argv),
    split: (location, { argv }) => ask(location, 'split-pane', '--right', '--', ...argv),
    window: (location, { argv }) => ask(location, 'spawn', '--new-window', '--', ...argv),
  },
}

function ask({ run, variables: { WEZTERM_UNIX_SOCKET } }: Location, ...command: string[]): Promise<string> {
  const variables = { ...(WEZTERM_UNIX_SOCKET && { WEZTERM_UNIX_SOCKET }) }
  return run(['wezterm', 'cli', '--no-auto-start', ...command], { variables })
}
