// Brings a process's terminal to the front: its own pane, then any multiplexers around it, and then the window, which
// selecting a pane does not raise.
import { Failure, messageOf } from '../model/errors.ts'
import { commandLine } from '../model/shell.ts'
import { type Located, locate } from './index.ts'
import type { Desktop, Location, Terminal } from './terminal.ts'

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
  const { terminal, location } = located
  const { select, multiplexer } = terminal
  const notes: string[] = []
  const addNote = (error: unknown): undefined => void notes.push(explained(messageOf(error)))
  const isSelected = await select?.(location).then(() => true, addNote)
  const where = await describe(located)

  if (!multiplexer) {
    const isOwnWindow = await raiseWindow(terminal, location).catch(addNote)
    if (isSelected || (isOwnWindow && !select)) return { reached: 'exact', where, notes }
    return { reached: isOwnWindow === undefined ? 'nothing' : 'near', where, notes }
  }
  const viewer = depth < MAX_NESTING ? await multiplexer.viewer(location) : undefined
  if (viewer === undefined) {
    const attach = commandLine({ cwd: null, argv: multiplexer.attach(location), variables: {} }, location.platform)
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
    const { terminal, location } = await locate(desktop, pid, null)
    const { isSelected, multiplexer } = terminal
    if (!multiplexer) {
      if (!(await isWindowInFront(terminal, location))) return false
      // Of the terminals that cannot be asked, only xterm is sure to have no tabs.
      return isSelected ? await isSelected(location) : terminal.label === 'xterm' || undefined
    }
    if (!(await isSelected?.(location))) return false
    const viewer = depth < MAX_NESTING ? await multiplexer.viewer(location) : undefined
    const outer = viewer === undefined ? undefined : await isInFront(desktop, viewer, depth + 1)
    return outer ?? (await multiplexer.hasFocus?.(location))
  } catch {
    return undefined
  }
}

async function describe({ terminal, location }: Located): Promise<string> {
  const place =
    (await terminal.place?.(location)) ?? (location.tty ? `on ${location.tty}` : `with process ${location.pid}`)
  return `${terminal.label} ${place}`
}

export function explained(message: string): string {
  return message.includes('(-1743)')
    ? 'macOS has not allowed this: see Privacy & Security, Automation, in System Settings'
    : message
}

/** True when the window that came up is known to be the location's own. Throws a `Failure` when none did. */
async function raiseWindow(terminal: Terminal, location: Location): Promise<boolean> {
  if (terminal.raise) await terminal.raise(location)
  else if (location.platform === 'darwin') await location.run(['open', '-b', bundleOf(terminal, location)])
  else {
    const [window] = await x11Windows(location)
    if (!window) throw new Failure('its window was not found')
    await xdotool(location, 'windowactivate', window)
    return window === location.own.WINDOWID
  }
  return false
}

/** Throws a `Failure` where the system does not tell. */
async function isWindowInFront(terminal: Terminal, location: Location): Promise<boolean> {
  if (location.platform === 'darwin') {
    const front = (await location.run(['lsappinfo', 'front'])).trim()
    return (await location.run(['lsappinfo', 'info', '-only', 'bundleid', front])).includes(
      `"${bundleOf(terminal, location)}"`,
    )
  }
  // Under Wayland, X11 knows only its own windows, and one of them stays active while another has the keyboard.
  if (location.variables.WAYLAND_DISPLAY) throw new Failure('Wayland does not say which window is in front')
  const [windows, active] = await Promise.all([x11Windows(location), xdotool(location, 'getactivewindow')])
  return windows.includes(active.trim())
}

function bundleOf(terminal: Terminal, { variables }: Location): string {
  const bundle = terminal.bundleId ?? variables.__CFBundleIdentifier
  if (!bundle) throw new Failure('its application is not known')
  return bundle
}

async function x11Windows(location: Location): Promise<string[]> {
  if (/^[1-9]\d*$/.test(location.own.WINDOWID ?? '')) return [location.own.WINDOWID ?? '']
  if (location.host === undefined) return []
  // Without --onlyvisible it lists the toolkit's hidden helper windows too.
  return (await xdotool(location, 'search', '--onlyvisible', '--pid', String(location.host))).match(/\d+/g) ?? []
}

/** Async, so that it never throws past a call that is already under way and leaves that one's failure unheard. */
async function xdotool({ run, variables: { DISPLAY, XAUTHORITY } }: Location, ...command: string[]): Promise<string> {
  if (!DISPLAY) throw new Failure('it is not on an X11 display')
  return run(['xdotool', ...command], { variables: { DISPLAY, ...(XAUTHORITY && { XAUTHORITY }) } })
}
