// Brings a process's terminal to the front: its own pane, then any multiplexers around it, and then the window, which
// selecting a pane does not raise.
import { Failure, messageOf } from '../model/errors.ts'
import { commandLine } from '../model/shell.ts'
import { type Located, locate } from './index.ts'
import type { Desktop, Seat, Terminal } from './terminal.ts'

export interface Focused {
  /** `near` is its application or an outer terminal, but not the pane itself. */
  reached: 'exact' | 'near' | 'nothing'
  /** Such as "tmux pane work:1.0, in kitty window 3". */
  where: string
  /** What stood in the way, or what is left to do. */
  notes: string[]
}

/** Multiplexers can be attached to each other in a ring. */
const MAX_NESTING = 4

export async function focus(desktop: Desktop, pid: number, folder: string | null, depth = 0): Promise<Focused> {
  const located = await locate(desktop, pid, folder)
  const { terminal, seat } = located
  const { select, multiplexer } = terminal
  const notes: string[] = []
  const noting = (error: unknown): undefined => void notes.push(explained(messageOf(error)))
  const isSelected = await select?.(seat).then(() => true, noting)
  const where = await describe(located)

  if (!multiplexer) {
    const isOwnWindow = await raiseWindow(terminal, seat).catch(noting)
    if (isSelected || (isOwnWindow && !select)) return { reached: 'exact', where, notes }
    return { reached: isOwnWindow === undefined ? 'nothing' : 'near', where, notes }
  }
  const viewer = depth < MAX_NESTING ? await multiplexer.viewer(seat) : undefined
  if (viewer === undefined) {
    const attach = commandLine({ cwd: null, argv: multiplexer.attach(seat), variables: {} }, seat.platform)
    return {
      reached: isSelected ? 'exact' : 'nothing',
      where,
      notes: [...notes, `if no terminal shows it, run ${attach}`],
    }
  }
  const outer = await focus(desktop, viewer, null, depth + 1)
  return {
    reached: isSelected ? 'exact' : outer.reached === 'nothing' ? 'nothing' : 'near',
    where: `${where}, in ${outer.where}`,
    // Over SSH there is never a window to raise, and the pane is all that was wanted.
    notes: isSelected && outer.reached === 'nothing' ? notes : [...notes, ...outer.notes],
  }
}

/** Undefined where it cannot be known. */
export async function isInFront(desktop: Desktop, pid: number, depth = 0): Promise<boolean | undefined> {
  try {
    const { terminal, seat } = await locate(desktop, pid, null)
    const { isSelected, multiplexer } = terminal
    if (!multiplexer) {
      if (!(await isWindowInFront(terminal, seat))) return false
      // Of the terminals that cannot be asked, only xterm is sure to have no tabs.
      return isSelected ? await isSelected(seat) : terminal.label === 'xterm' || undefined
    }
    if (!(await isSelected?.(seat))) return false
    const viewer = depth < MAX_NESTING ? await multiplexer.viewer(seat) : undefined
    const outer = viewer === undefined ? undefined : await isInFront(desktop, viewer, depth + 1)
    return outer ?? (await multiplexer.hasFocus?.(seat))
  } catch {
    return undefined
  }
}

async function describe({ terminal, seat }: Located): Promise<string> {
  const place = (await terminal.place?.(seat)) ?? (seat.tty ? `on ${seat.tty}` : `with process ${seat.pid}`)
  return `${terminal.label} ${place}`
}

export function explained(complaint: string): string {
  return complaint.includes('(-1743)')
    ? 'macOS has not allowed this: see Privacy & Security, Automation, in System Settings'
    : complaint
}

/** True when the window that came up is known to be the seat's own. Throws a `Failure` when none did. */
export async function raiseWindow(terminal: Terminal, seat: Seat): Promise<boolean> {
  if (terminal.raise) await terminal.raise(seat)
  else if (seat.platform === 'darwin') await seat.run(['open', '-b', bundleOf(terminal, seat)])
  else {
    const [window] = await x11Windows(seat)
    if (!window) throw new Failure('its window was not found')
    await xdotool(seat, 'windowactivate', window)
    return window === seat.own.WINDOWID
  }
  return false
}

/** Throws a `Failure` where the system does not tell. */
export async function isWindowInFront(terminal: Terminal, seat: Seat): Promise<boolean> {
  if (seat.platform === 'darwin') {
    const front = (await seat.run(['lsappinfo', 'front'])).trim()
    return (await seat.run(['lsappinfo', 'info', '-only', 'bundleid', front])).includes(`"${bundleOf(terminal, seat)}"`)
  }
  // Under Wayland, X11 knows only its own windows, and one of them stays active while another has the keyboard.
  if (seat.variables.WAYLAND_DISPLAY) throw new Failure('Wayland does not say which window is in front')
  const [windows, active] = await Promise.all([x11Windows(seat), xdotool(seat, 'getactivewindow')])
  return windows.includes(active.trim())
}

function bundleOf(terminal: Terminal, { variables }: Seat): string {
  const bundle = terminal.bundleId ?? variables.__CFBundleIdentifier
  if (!bundle) throw new Failure('its application is not known')
  return bundle
}

async function x11Windows(seat: Seat): Promise<string[]> {
  if (/^[1-9]\d*$/.test(seat.own.WINDOWID ?? '')) return [seat.own.WINDOWID ?? '']
  if (seat.host === undefined) return []
  // Without --onlyvisible it lists the toolkit's hidden helper windows too.
  return (await xdotool(seat, 'search', '--onlyvisible', '--pid', String(seat.host))).match(/\d+/g) ?? []
}

function xdotool({ run, variables: { DISPLAY, XAUTHORITY } }: Seat, ...command: string[]): Promise<string> {
  if (!DISPLAY) throw new Failure('it is not on an X11 display')
  return run(['xdotool', ...command], { variables: { DISPLAY, ...(XAUTHORITY && { XAUTHORITY }) } })
}
