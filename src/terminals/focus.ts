// Brings a process's terminal to the front, from its own pane outward through any multiplexers.
import { messageOf } from '../model/errors.ts'
import { commandLine } from '../model/shell.ts'
import { type Located, locate } from './locate.ts'
import { isWindowInFront, raiseWindow } from './system-window.ts'
import type { Desktop } from './terminal.ts'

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
