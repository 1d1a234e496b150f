// For macOS, where a poll starts few programs: one call gives a tmux server's titles, screens and clients. Titles and
// screens stand until the pane has had output.
import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import type { Machine, ProcessTable } from '../system/machine.ts'
import { firstOnTerminal } from '../system/processes/find.ts'
import { lastOutput } from '../system/terminal-input.ts'
import { LIST_CLIENTS } from './tmux-clients.ts'
import { askTmux, LIST_PANES, type Pane, parsePanes, socketOf } from './tmux-screen.ts'

interface Batch {
  at: number
  panes: Pane[]
  clients: string
  /** By the pane's tty. */
  screens: Map<string, string>
}

type Terminals = Pick<Machine, 'terminalTitle' | 'terminalScreen' | 'multiplexerClients' | 'variables'>

/** tmux takes a moment to read what a pane's program has written. */
const READ_MS = 200

/** Gives the function that makes each snapshot's part. */
export function paneBatches(): (table: ProcessTable) => Terminals {
  const batches = new Map<string, Batch>()
  return (table) => {
    const current = new Map<string, Batch>()
    const variables = withTmuxVariable(table)

    function batchNow(socket: string): Batch {
      const batch = current.get(socket) ?? askForAll(socket)
      current.set(socket, batch)
      // A server that did not answer is asked again by the next poll.
      if (batch.panes.length > 0) batches.set(socket, batch)
      return batch
    }

    function paneOf(pid: number): { pane: Pane; batch: Batch } | undefined {
      const { tty, startedAt } = table.process(pid) ?? {}
      const socket = tty && socketOf(variables(pid, ['TMUX']).TMUX ?? '')
      if (!socket) return undefined
      const changedAt = Math.max(startedAt ?? 0, lastOutput(tty, 'darwin')) + READ_MS
      if ((batches.get(socket)?.at ?? 0) <= changedAt) batchNow(socket)
      const batch = batches.get(socket)
      const pane = batch?.panes.find((each) => each.tty === tty)
      return batch && pane && { pane, batch }
    }

    return {
      variables,
      multiplexerClients: (socket) => batchNow(socket).clients,
      terminalTitle: (pid) => paneOf(pid)?.pane.title ?? null,
      terminalScreen(pid) {
        const found = paneOf(pid)
        if (!found) return null
        const [{ socket, id, tty }, { screens }] = [found.pane, found.batch]
        if (!screens.has(tty)) screens.set(tty, askTmux(socket, 'capture-pane', '-p', '-J', '-t', id))
        return screens.get(tty) || null
      },
    }
  }
}

/** `run-shell -C` runs tmux's own commands, and no shell. Before tmux 3.2 it fails, and each screen is a call. */
function askForAll(socket: string): Batch {
  const [at, mark] = [Date.now(), randomUUID()]
  // `display-message` reads a % as strftime does, so a screen is named by its pane's tty.
  const capture = `display-message -p ${mark}#{pane_tty} ; capture-pane -p -J -t #{pane_id} ; `
  const commands = [
    LIST_PANES,
    ['display-message', '-p', mark],
    LIST_CLIENTS,
    ['run-shell', '-C', `#{S:#{W:#{P:${capture}}}}`],
  ]
  const [panes = '', clients = '', ...screens] = askTmux(
    socket,
    ...commands.flatMap((command) => [';', ...command]).slice(1),
  ).split(mark)
  const byTty = screens.map((text) => [text.slice(0, text.indexOf('\n')), text.slice(text.indexOf('\n') + 1)] as const)
  return { at, clients, panes: parsePanes(socket, panes), screens: new Map(byTty) }
}

/** Where the system withholds a process's environment, the server above it still tells its socket. */
function withTmuxVariable(table: ProcessTable): Machine['variables'] {
  return (pid, names) => {
    const shown = table.variables(pid, names)
    if (!names.includes('TMUX') || shown.TMUX || table.variables(pid, ['PATH']).PATH) return shown
    const own = table.process(pid)
    const server = own?.tty ? table.process(firstOnTerminal(table, own).parent) : undefined
    if (server?.name !== 'tmux') return shown
    const words = table.commandLine(server.pid)
    const option = (flag: string): string | undefined => words.find((_, index) => words[index - 1] === flag)
    const { TMUX_TMPDIR = '/tmp' } = table.variables(server.pid, ['TMUX_TMPDIR'])
    const named = join(TMUX_TMPDIR, `tmux-${process.getuid?.()}`, option('-L') ?? 'default')
    return { ...shown, TMUX: `${option('-S')?.startsWith('/') ? option('-S') : named},${server.pid},0` }
  }
}
