import { type Json, objects, string } from '../model/json.ts'
import type { Location, Terminal } from './terminal.ts'

export const wezterm: Terminal = {
  label: 'WezTerm',
  variables: ['WEZTERM_PANE', 'WEZTERM_UNIX_SOCKET'],
  bundleId: 'com.github.wez.wezterm',
  // Each WezTerm counts its panes from 0, so one that was started from another may repeat that one's number.
  recognises: ({ own, variables }) => !!variables.WEZTERM_PANE && !!(own.WEZTERM_PANE ?? own.WEZTERM_UNIX_SOCKET),
  place: ({ variables }) => `pane ${variables.WEZTERM_PANE}`,
  async select(location) {
    await ask(location, 'activate-pane', '--pane-id', location.variables.WEZTERM_PANE ?? '')
  },
  leavesWindows: true,
  /** Unless the user formats it, a window's title ends with that of its active pane. */
  async window(location) {
    const { own, all } = await panes(location)
    return { title: string(own?.title), isOnly: new Set(all.map(({ window_id }) => window_id)).size === 1 }
  },
  async isSelected(location) {
    const clients = objects(JSON.parse(await ask(location, 'list-clients', '--format', 'json')))
    return clients.some((client) => String(client.focused_pane_id) === location.variables.WEZTERM_PANE)
  },
  open: {
    tab: (location, { argv }) => ask(location, 'spawn', '--', ...argv),
    split: (location, { argv }) => ask(location, 'split-pane', '--right', '--', ...argv),
    // Left to itself, it opens in the default workspace, which may be hidden.
    async window(location, { argv }) {
      const workspace = string((await panes(location)).own?.workspace)
      await ask(location, 'spawn', '--new-window', ...(workspace ? [`--workspace=${workspace}`] : []), '--', ...argv)
    },
  },
}

async function panes(location: Location): Promise<{ own: Json | undefined; all: Json[] }> {
  const all = objects(JSON.parse(await ask(location, 'list', '--format', 'json')))
  return { all, own: all.find(({ pane_id }) => String(pane_id) === location.variables.WEZTERM_PANE) }
}

function ask({ run, variables: { WEZTERM_UNIX_SOCKET } }: Location, ...command: string[]): Promise<string> {
  const variables = { ...(WEZTERM_UNIX_SOCKET && { WEZTERM_UNIX_SOCKET }) }
  return run(['wezterm', 'cli', '--no-auto-start', ...command], { variables })
}
