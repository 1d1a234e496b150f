// Reads the title and the screen of the tmux pane that a process runs in. Apart from tmux.ts, since every poll loads it.
import type { Machine } from '../system/machine.ts'
import { programOutput } from '../system/programs/output.ts'

const TIMEOUT_MS = 500

export interface Pane {
  socket: string
  id: string
  tty: string
  title: string
}

export function tmuxTerminals(
  processes: Pick<Machine, 'process' | 'variables'>,
): Pick<Machine, 'terminalTitle' | 'terminalScreen'> {
  const panesBySocket = new Map<string, Pane[]>()
  const screens = new Map<Pane, string>()

  // By tty and not by TMUX_PANE: a terminal that was started from a pane inherits that pane's variables.
  function paneOf(pid: number): Pane | undefined {
    const tty = processes.process(pid)?.tty
    const socket = tty && socketOf(processes.variables(pid, ['TMUX']).TMUX ?? '')
    if (!socket) return undefined
    if (!panesBySocket.has(socket)) panesBySocket.set(socket, parsePanes(socket, askTmux(socket, ...LIST_PANES)))
    return panesBySocket.get(socket)?.find((pane) => pane.tty === tty)
  }

  return {
    terminalTitle: (pid) => paneOf(pid)?.title ?? null,
    terminalScreen(pid) {
      const pane = paneOf(pid)
      if (!pane) return null
      if (!screens.has(pane)) screens.set(pane, askTmux(pane.socket, 'capture-pane', '-p', '-J', '-t', pane.id))
      return screens.get(pane) || null
    },
  }
}

/** `TMUX` holds the socket, the server's pid and a session. */
export function socketOf(variable: string): string {
  return variable.replace(/,\d+,-?\d+$/, '')
}

export const LIST_PANES = ['list-panes', '-a', '-F', '#{pane_id} #{pane_tty} #{pane_title}']

export function parsePanes(socket: string, listing: string): Pane[] {
  return [...listing.matchAll(/^(%\d+) (\S+) (.*)$/gm)].map(([, id = '', tty = '', title = '']) => ({
    socket,
    id,
    tty,
    title,
  }))
}

export function askTmux(socket: string, ...command: string[]): string {
  // Without -u, a locale that is not UTF-8 turns every other character into an underscore.
  return programOutput('tmux', ['-u', '-S', socket, ...command], TIMEOUT_MS)
}
