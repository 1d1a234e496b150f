// What a terminal declares. Finding a process's terminal and raising windows belong to the files beside this one.
import type { Machine } from '../system/machine.ts'
import type { Runner } from '../system/programs/runner.ts'

export interface Desktop {
  platform: NodeJS.Platform
  /** perch's own PATH. */
  path: string | undefined
  machine: Machine
  run: Runner
}

/** Where a process sits: the pane, tab or window that shows it. */
export interface Seat extends Desktop {
  pid: number
  tty: string | null
  /** The session's folder. */
  folder: string | null
  /** The process at the other end of the tty: the terminal itself, or a multiplexer's server. */
  host: number | undefined
  /** Those that some terminal declares, and no others. */
  variables: Record<string, string>
  /** The same, less those that the host only inherited from wherever it was started. */
  own: Record<string, string>
}

export type Spot = 'tab' | 'split' | 'window'

/** One command, in the two forms that terminals take. Each changes to the folder by itself. */
export interface Opening {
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

export interface Terminal {
  label: string
  /** The variables that it reads. Name each in full: terminals keep secrets under the same prefixes. */
  variables: string[]
  /** Its application on macOS. */
  bundleId?: string
  recognises(seat: Seat): boolean | Promise<boolean>
  /** What it calls this seat, such as "pane 7". */
  place?(seat: Seat): string | Promise<string>
  /** Makes the seat the current pane or tab, or throws a `Failure` that says why not. */
  select?(seat: Seat): Promise<void>
  isSelected?(seat: Seat): Promise<boolean>
  /** For a terminal whose windows the system cannot find. */
  raise?(seat: Seat): Promise<void>
  /** Runs a command in a new place beside the seat. */
  open?: Partial<Record<Spot, (seat: Seat, opening: Opening) => Promise<unknown>>>
  /** Finds a pane by what the user calls it, or throws a `Failure`. */
  surface?(seat: Seat, name: string): Promise<Surface>
  multiplexer?: {
    /** The process that shows the seat in an outer terminal; undefined when there is none, or it is not known. */
    viewer(seat: Seat): Promise<number | undefined>
    attach(seat: Seat): string[]
    /** Whether the outer terminal has reported having the keyboard. */
    hasFocus?(seat: Seat): Promise<boolean>
  }
}
