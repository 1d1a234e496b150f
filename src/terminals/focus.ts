// Brings a process's terminal to the front: its own pane, then any multiplexers around it, and then the window, which
// selecting a pane does not raise.
import type { App } from '../model/app.ts'
import { messageOf } from '../model/errors.ts'
import { commandLine } from '../model/shell.ts'
import { application, runningApp } from './application.ts'
import { type Located, locate, locationOf } from './index.ts'
import { isWindowInFront, raiseWindow } from './raise.ts'
import type { Desktop } from './terminal.ts'

export interface Focused {
  /** `window` is the one that has it, but not the pane. `near` is only its application, or an outer terminal. */
  reached: 'exact' | 'window' | 'near' | 'nothing'
  /** Such as "tmux pane work:1.0, in kitty window 3". */
  where: string
  /** What stood in the way, or what is left to do. */
  notes: string[]
}

/** Multiplexers can be attached to each other in a ring. */
const MAX_NESTING = 4

export async function focus(desktop: Desktop, pid: number, folder: string | null, depth = 0): Promise<Focused> {
  return focusOn(await locate(desktop, pid, folder), depth, desktop)
}

/** For a session in an editor or a desktop app that no process leads to. Undefined where that does not run. */
export async function focusApp(desktop: Desktop, app: App, folder: string | null): Promise<Focused | undefined> {
  const owner = runningApp(desktop.machine, app, desktop.platform)
  // Electron overwrites its own variables, so the display is taken to be perch's.
  const location = { ...locationOf(desktop, process.pid, folder), pid: owner?.process.pid ?? process.pid }
  if (!owner && !location.variables.WSL_DISTRO_NAME) return undefined
  return focusOn({ terminal: application(app, owner), location }, 0, desktop)
}

async function focusOn(located: Located, depth: number, desktop: Desktop): Promise<Focused> {
  const { terminal, location } = located
  const { select, multiplexer } = terminal
  const notes: string[] = []
  const addNote = (error: unknown): undefined => void (notes.includes(messageOf(error)) || notes.push(messageOf(error)))
  const isSelected = await select?.(location).then(() => true, addNote)
  const where = await describe(located)

  if (!multiplexer) {
    const raised = await raiseWindow(terminal, location).catch(addNote)
    const isAstray = raised === 'application' && terminal.leavesWindows
    if (isSelected && !isAstray) return { reached: 'exact', where, notes }
    if (raised !== 'window') return { reached: raised ? 'near' : 'nothing', where, notes }
    // A terminal that gives its own window's id, and offers no way to choose a tab, is taken to have none.
    return { reached: !select && location.own.WINDOWID && !terminal.raise ? 'exact' : 'window', where, notes }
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
    // A pane that is selected in a window whose tab is not in front cannot be seen.
    reached:
      isSelected && outer.reached === 'nothing'
        ? 'exact'
        : !isSelected && outer.reached === 'exact'
          ? 'window'
          : outer.reached,
    where: `${where}, in ${outer.where}`,
    // Over SSH there is never a window to raise, and the pane is all that was wanted.
    notes: isSelected && outer.reached === 'nothing' ? notes : [...notes, ...outer.notes],
  }
}

/** Undefined where it cannot be known. */
export async function isInFront(desktop: Desktop, pid: number, depth = 0): Promise<boolean | undefined> {
  try {
    const { terminal, location } = await locate(desktop, pid, null)
    const { isSelected, multiplexer, isApplication } = terminal
    // Its window may be in front with the panel or the terminal hidden.
    if (isApplication) return undefined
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
  return `${terminal.label} ${place}`.trimEnd()
}
