// Which panes of a tmux server are in view, and when their users last pressed a key. One call of tmux tells both.
import type { Machine } from '../system/machine.ts'
import { firstOnTerminal } from '../system/processes/find.ts'
import { askTmux, socketOf } from './tmux-screen.ts'

export interface PaneInView {
  tty: string
  /** The client's last key, click or return to its window, rounded down to a second. */
  usedAt: number
}

/** The socket of the server whose pane a process runs in. A terminal that was started from a pane only inherits `TMUX`. */
export function tmuxSocketOf(machine: Machine, pid: number): string | undefined {
  const [process, { TMUX = '' }] = [machine.process(pid), machine.variables(pid, ['TMUX'])]
  const server = Number(/,(\d+),-?\d+$/.exec(TMUX)?.[1])
  return process?.tty && firstOnTerminal(machine, process).parent === server ? socketOf(TMUX) : undefined
}

const FIELDS = ['pane_tty', 'client_activity', 'client_control_mode', 'focus-events', 'client_flags', 'pane_mode']
export const LIST_CLIENTS = ['list-clients', '-F', FIELDS.map((field) => `#{${field}}`).join(' ')]

/** The active pane of each attached client that a person can be reading. */
export function panesInView(socket: string, machine?: Machine): PaneInView[] {
  const listing = machine?.multiplexerClients?.(socket) ?? askTmux(socket, ...LIST_CLIENTS)
  return listing.split('\n').flatMap((line) => {
    const [tty, activity, isProgram, reportsFocus, flags = '', mode] = line.split(' ')
    // Losing the focus counts as activity too, and a screen that locks itself takes it.
    const isBehind = reportsFocus === '1' && !flags.split(',').includes('focused')
    // The other modes, such as the list of windows, cover the pane.
    const isCovered = !!mode && mode !== 'copy-mode'
    return !tty || isProgram === '1' || isBehind || isCovered ? [] : { tty, usedAt: Number(activity) * 1000 }
  })
}
