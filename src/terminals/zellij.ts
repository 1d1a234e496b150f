import { Failure } from '../model/errors.ts'
import { objects } from '../model/json.ts'
import type { Location, Terminal } from './terminal.ts'

export const zellij: Terminal = {
  label: 'zellij',
  variables: ['ZELLIJ_PANE_ID', 'ZELLIJ_SESSION_NAME', 'ZELLIJ_SOCKET_DIR', 'XDG_RUNTIME_DIR'],
  recognises: ({ own }) => !!own.ZELLIJ_PANE_ID,
  place: (location) => `pane ${location.variables.ZELLIJ_PANE_ID} of session ${sessionOf(location)}`,
  async select(location) {
    const listing = await act(location, 'list-panes', '--json').catch((error) => {
      throw new Failure(`zellij did not list its panes, which takes version 0.44 or later`, { cause: error })
    })
    const pane = objects(JSON.parse(listing)).find(
      ({ id, is_plugin }) => !is_plugin && `terminal_${id}` === paneOf(location),
    )
    if (!pane) throw new Failure('its pane has closed')
    await act(location, 'go-to-tab-by-id', String(pane.tab_id))
    // It is an error to focus the pane that has the focus.
    if (!(await isSelected(location))) await act(location, 'focus-pane-id', paneOf(location))
  },
  isSelected,
  open: {
    tab: (location, { argv }) => act(location, 'new-tab', '--', ...argv),
    split: (location, { argv }) => act(location, 'new-pane', '--close-on-exit', '--', ...argv),
  },
  multiplexer: {
    /** zellij does not name its clients' processes: take the one that names the session, or the only one. */
    async viewer(location) {
      const { machine } = location
      const clients = machine.processes().filter(({ name, tty }) => name === 'zellij' && tty)
      const named = clients.find(({ pid }) => machine.commandLine(pid).includes(sessionOf(location)))
      return (named ?? (clients.length === 1 ? clients[0] : undefined))?.pid
    },
    attach: (location) => ['zellij', 'attach', sessionOf(location)],
  },
}

const sessionOf = ({ variables }: Location): string => variables.ZELLIJ_SESSION_NAME ?? ''
const paneOf = ({ variables }: Location): string => `terminal_${variables.ZELLIJ_PANE_ID}`

async function isSelected(location: Location): Promise<boolean> {
  return (await act(location, 'list-clients')).split('\n').some((line) => line.split(/\s+/)[1] === paneOf(location))
}

function act(location: Location, ...action: string[]): Promise<string> {
  const { ZELLIJ_SOCKET_DIR, XDG_RUNTIME_DIR } = location.variables
  const variables = { ...(ZELLIJ_SOCKET_DIR && { ZELLIJ_SOCKET_DIR }), ...(XDG_RUNTIME_DIR && { XDG_RUNTIME_DIR }) }
  return location.run(['zellij', `--session=${sessionOf(location)}`, 'action', ...action], { variables })
}
