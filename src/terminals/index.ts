// The list of terminals, and which of them a process runs in. A new terminal is one file and one line here.

import { delimiter } from 'node:path'
import { firstOnTerminal } from '../system/processes/find.ts'
import { ownerOf } from './app.ts'
import { appleTerminal } from './apple-terminal.ts'
import { application } from './application.ts'
import { cmux } from './cmux.ts'
import { ghostty } from './ghostty.ts'
import { iterm } from './iterm.ts'
import { kitty } from './kitty.ts'
import type { Desktop, Location, Terminal } from './terminal.ts'
import { tmux } from './tmux.ts'
import { wezterm } from './wezterm.ts'
import { windowsTerminal } from './windows-terminal.ts'
import { zellij } from './zellij.ts'

/** The first that recognises a location has it: multiplexers come first, and cmux before the Ghostty that it embeds. */
const TERMINALS: Terminal[] = [tmux, zellij, cmux, wezterm, kitty, iterm, appleTerminal, ghostty, windowsTerminal]

export interface Located {
  terminal: Terminal
  location: Location
}

/** What raise.ts needs to raise any terminal's window. */
const WINDOW_VARIABLES = ['WINDOWID', 'DISPLAY', 'XAUTHORITY', 'WAYLAND_DISPLAY', '__CFBundleIdentifier']
const NAMES = [...new Set(['PATH', 'TERM', ...WINDOW_VARIABLES, ...TERMINALS.flatMap(({ variables }) => variables)])]

export async function locate(desktop: Desktop, pid: number, folder: string | null): Promise<Located> {
  const location = locationOf(desktop, pid, folder)
  // First, since an editor hands down the variables and the tty of the terminal that it was started from.
  const owner = ownerOf(desktop.machine, pid, desktop.platform)
  if (owner && owner.app.kind !== 'terminal') return { terminal: application(owner.app, owner), location }
  for (const terminal of TERMINALS) if (await terminal.recognises(location)) return { terminal, location }

  const host = location.host === undefined ? undefined : desktop.machine.process(location.host)
  // `script` and `sudo` put a tty of their own in between, and are no terminals: they change none of its variables.
  if (host?.tty && !location.own.TERM && !location.own.WINDOWID) return locate(desktop, host.pid, folder)
  return {
    terminal: {
      label: owner?.app.name ?? host?.name ?? (location.tty ? 'a terminal' : 'a program'),
      variables: [],
      recognises: () => true,
    },
    location,
  }
}

export function locationOf(desktop: Desktop, pid: number, folder: string | null): Location {
  const { machine } = desktop
  const process = machine.process(pid)
  const parent = process?.tty ? firstOnTerminal(machine, process).parent : 0
  const host = parent > 1 ? machine.process(parent)?.pid : undefined
  const variables = machine.variables(pid, NAMES)
  const inherited = host === undefined ? {} : machine.variables(host, NAMES)
  const own = Object.fromEntries(Object.entries(variables).filter(([name, value]) => inherited[name] !== value))
  // A terminal puts its own programs on the PATH inside it, and a key binding or a service may have a bare one.
  const PATH = [desktop.path, variables.PATH].filter(Boolean).join(delimiter)
  const run: Location['run'] = (argv, options) =>
    desktop.run(argv, { ...options, variables: { PATH, ...options?.variables } })
  return { ...desktop, run, pid, tty: process?.tty ?? null, folder, host, variables, own }
}
