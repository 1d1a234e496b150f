// Runs a command in another tab, split or window of the terminal that perch runs in, or in a pane that exists.
import { Failure, messageOf } from '../model/errors.ts'
import { commandLine, type Launch, quotePosix, takesPosixLine } from '../model/shell.ts'
import { cmux } from './cmux.ts'
import { type Located, locate } from './index.ts'
import type { Desktop, Location, Placement } from './terminal.ts'
import { tmux } from './tmux.ts'
import { windowsTerminal } from './windows-terminal.ts'

const CMUX_HANDLE = /^(?:surface:\d+|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$/i

export interface Caller extends Desktop {
  pid: number
  shell: string | undefined
}

/** Gives where it opened, such as "a tmux tab". A terminal with no tabs to offer opens a window. */
export async function openBeside(caller: Caller, wanted: Placement, launch: Launch & { cwd: string }): Promise<string> {
  const { terminal, location } = await terminalInUse(caller)
  const placement = wanted === 'tab' && !terminal.open?.tab ? 'window' : wanted
  const open = terminal.open?.[placement]
  const line = commandLine(launch, location.platform)
  if (!open) throw new Failure(`cannot open a ${wanted} in ${terminal.label}. Open one yourself, and run: ${line}`)
  await open(location, { cwd: launch.cwd, line, argv: inShell(caller, launch) }).catch((error) => {
    throw new Failure(`${messageOf(error)}. Or open a ${wanted} yourself, and run: ${line}`)
  })
  return `a new ${placement} of ${terminal.label}`
}

export async function sendToSurface(caller: Caller, name: string, launch: Launch): Promise<string> {
  const { terminal: inUse, location } = await terminalInUse(caller)
  const terminal = CMUX_HANDLE.test(name) ? cmux : /^%\d+$|:\d+\.\d+$/.test(name) ? tmux : inUse
  const surface = await terminal.surface?.(location, name)
  if (!surface) throw new Failure(`"${name}" is neither a tmux pane, such as %7, nor a cmux surface, such as surface:7`)
  const front = surface.tty ? await inForeground(location, surface.tty) : []
  if (front.length === 0) throw new Failure(`cannot tell what runs in ${name}, so nothing was typed there`)
  const busy = front.findLast((words) => !isInteractiveShell(words)) ?? front[1]
  if (busy) throw new Failure(`${busy[0]} is running in ${name}, so nothing was typed there`)
  await surface.enter(commandLine(launch, location.platform))
  return `${terminal.label} ${name}`
}

/** A popup or a key binding of tmux is in none of its panes. */
async function terminalInUse(caller: Caller): Promise<Located> {
  const { terminal, location } = await locate(caller, caller.pid, null)
  // An editor opens no tab for another program, but Windows Terminal does for any.
  if (terminal.isApplication) return { location, terminal: caller.platform === 'win32' ? windowsTerminal : terminal }
  return {
    location,
    terminal: location.variables.TMUX && (!location.tty || terminal.variables.length === 0) ? tmux : terminal,
  }
}

/** With the user's profile and perch's PATH. The shell stays afterwards, and so does any error that the client printed. */
function inShell({ platform, shell = '', path }: Caller, launch: Launch): string[] {
  if (platform === 'win32') {
    const encoded = Buffer.from(commandLine(launch, platform), 'utf16le').toString('base64')
    return ['powershell.exe', '-NoExit', '-EncodedCommand', encoded]
  }
  const line = commandLine({ ...launch, variables: { ...launch.variables, ...(path && { PATH: path }) } }, platform)
  return [takesPosixLine(shell) ? shell : '/bin/sh', '-lic', `${line}; exec ${quotePosix(shell || '/bin/sh')} -l`]
}

/** The command lines of the processes that would get what is typed. */
async function inForeground({ run }: Location, tty: string): Promise<string[][]> {
  const listing = await run(['ps', '-t', tty.replace('/dev/', ''), '-o', 'stat=', '-o', 'args=']).catch(() => '')
  return [...listing.matchAll(/^ *\S*\+\S* +(.+)$/gm)].map(([, command = '']) => command.trim().split(' '))
}

/** With anything but options, it runs a script. */
function isInteractiveShell([program = '', ...args]: string[]): boolean {
  return takesPosixLine(program) && args.every((arg) => arg.startsWith('-'))
}
