// What a terminal declares. index.ts finds a process's terminal, and focus.ts and open.ts act on it.
import type { Machine } from '../system/machine.ts'
import type { Runner } from '../system/programs/runner.ts'

export interface Desktop {
  platform: NodeJS.Platform
  /** perch's own PATH. */
  path: string | undefined
  machine: Machine
  run: Runner
}

/** Where a process runs: the pane, tab or window that shows it. */
export interface Location extends Desktop {
  pid: number
  tty: string | null
  /** The session's folder. */
  folder: string | null
  /** The process at the other end of the tty: the terminal itself, or a multiplexer's server. */
  host: number | undefined
  /** The process's variables that some terminal declares, and no others. */
  variables: Record<string, string>
  /** The same, less those that the host only inherited from wherever it was started. */
  own: Record<string, string>
}

export type Placement = 'tab' | 'split' | 'window'

/** One command, in the two forms that terminals take. Each changes to the folder by itself. */
export interface NewCommand {
  cwd: string
  /** To be typed into a shell. */
  line: string
  /** To be run with no shell. */
  argv: string[]
}

/** A pane that exists already. */
export interface Surface {
  tty: string | null
  /** Drops what is half typed there, and enters the line. */
  enter(line: string): Promise<void>
}

/** The location's own window, or one of its application that may be another. */
export type Raised = 'window' | 'application'

export interface SystemWindow {
  id: string
  title: string
  activate(): Promise<void>
}

export interface Terminal {
  label: string
  /** The variables that it reads. Name each in full: terminals keep secrets under the same prefixes. */
  variables: string[]
  /** It is an editor or a desktop app, whose windows have more than terminals. */
  isApplication?: true
  /** Its application on macOS. */
  bundleId?: string
  recognises(location: Location): boolean | Promise<boolean>
  /** What it calls this location, such as "pane 7". */
  place?(location: Location): string | Promise<string>
  /** Makes the location the current pane or tab, or throws a `Failure` that says why not. */
  select?(location: Location): Promise<void>
  /** `select` does not bring the location's window before its others. */
  leavesWindows?: true
  isSelected?(location: Location): Promise<boolean>
  /** What it knows of the location's window: its X11 id, how its title ends, or that there is no other. */
  window?(location: Location): Promise<{ id?: string | undefined; title?: string | undefined; isOnly?: boolean }>
  /** In place of the usual way to raise its window. Throws a `Failure` when nothing came up. */
  raise?(location: Location): Promise<Raised>
  /** Runs a command in a new place beside the location. */
  open?: Partial<Record<Placement, (location: Location, command: NewCommand) => Promise<unknown>>>
  /** Finds a pane by what the user calls it, or throws a `Failure`. */
  surface?(location: Location, name: string): Promise<Surface>
  multiplexer?: {
    /** The process that shows the location in an outer terminal; undefined when there is none, or it is not known. */
    viewer(location: Location): Promise<number | undefined>
    attach(location: Location): string[]
    /** Whether the outer terminal has reported having the keyboard. */
    hasFocus?(location: Location): Promise<boolean>
  }
}
