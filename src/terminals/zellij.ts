import { Failure } from '../model/errors.ts'
import { objects } from '../model/json.ts'
import type { Seat, Terminal } from './terminal.ts'

export const zellij: Terminal = {
  label: 'zellij',
  variables: ['ZELLIJ_PANE_ID', 'ZELLIJ_SESSION_NAME', 'ZELLIJ_SOCKET_DIR', 'XDG_RUNTIME_DIR'],
  recognises: ({ own }) => !!own.ZELLIJ_PANE_ID,
  place: (seat) => `pane ${seat.variables.ZELLIJ_PANE_ID} of session ${sessionOf(seat)}`,
  async select(seat) {
    const listing = await act(seat, 'list-panes', '--json').catch((error) => {
      throw new Failure(`zellij did not list its panes, which takes version 0.44 or later`, { cause: error })
    })
    const pane = objects(JSON.parse(listing)).find(
      ({ id, is_plugin }) => !is_plugin && `terminal_${id}` === paneOf(seat),
    )
    if (!pane) throw new Failure('its pane has closed')
    await act(seat, 'go-to-tab-by-id', String(pane.tab_id))
    // It is an error to focus the pane that has the focus.
    if (!(await isSelected(seat))) await act(seat, 'focus-pane-id', paneOf(seat))
  },
  isSelected,
  open: {
    tab: (seat, { argv }) => act(seat, 'new-tab', '--', ...argv),
    split: (seat, { argv }) => act(seat, 'new-pane', '--close-on-exit', '--', ...argv),
  },
  multiplexer: {
    /** zellij does not name its clients' processes: take the one that names the session, or the only one. */
    async viewer(seat) {
      const { machine } = seat
      const clients = machine.processes().filter(({ name, tty }) => name === 'zellij' && tty)
      const named = clients.find(({ pid }) => machine.commandLine(pid).includes(sessionOf(seat)))
      return (named ?? (clients.length === 1 ? clients[0] : undefined))?.pid
    },
    attach: (seat) => ['zellij', 'attach', sessionOf(seat)],
  },
}

const sessionOf = ({ variables }: Seat): string => variables.ZELLIJ_SESSION_NAME ?? ''
const paneOf = ({ variables }: Seat): string => `terminal_${variables.ZELLIJ_PANE_ID}`

async function isSelected(seat: Seat): Promise<boolean> {
  return (await act(seat, 'list-clients')).split('\n').some((line) => line.split(/\s+/)[1] === paneOf(seat))
}

function act(seat: Seat, ...action: string[]): Promise<string> {
  const { ZELLIJ_SOCKET_DIR, XDG_RUNTIME_DIR } = seat.variables
  const variables = { ...(ZELLIJ_SOCKET_DIR && { ZELLIJ_SOCKET_DIR }), ...(XDG_RUNTIME_DIR && { XDG_RUNTIME_DIR }) }
  return seat.run(['zellij', `--session=${sessionOf(seat)}`, 'action', ...action], { variables })
}
