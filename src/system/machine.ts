// What adapters may ask about running processes. Replays of recordings supply their own answers.

export interface ProcessInfo {
  pid: number
  parent: number
  /** The program's name, as `ps` shows it. On Windows it is in lower case, without `.exe`. */
  name: string
  /** Epoch milliseconds. */
  startedAt: number | null
  /** The start time in the kernel's ticks, which tells a process from a later one with its pid. Linux only. */
  startTicks: string | null
  /** How much later than `startedAt` it may have started, where the system rounds that down. */
  startedWithinMs?: number
  /** The device path of its terminal. Windows has none, so there it is only a name, and costs a look at the process. */
  tty: string | null
}

/** Where a pid is valid. A field that was not recorded is undefined. */
export interface PidSpace {
  /** Linux's machine id, which many containers leave empty. */
  machine?: string | undefined
  boot?: string | undefined
  /** The number of the pid namespace. */
  namespace?: string | undefined
}

/** Which processes perch can see from where it runs. */
export interface ProcessView {
  space: PidSpace
  bootedAt: number
  /** perch runs in a container or a sandbox, and sees no process outside it. */
  isNested: boolean
  /** The pid that a process in a container has there. */
  innerPid(pid: number): number | undefined
  /** `own` is the system's root or its memory, and `disk` any other local file system. */
  mountOf(path: string): 'own' | 'disk' | 'network'
}

/**
 * A snapshot of the machine. Answers are cached, so take a new one for each poll. An empty answer means that there is
 * nothing: where the system was asked and did not answer, a method throws `ProbeFailed`.
 */
export interface Machine {
  /** Undefined when no such process lives; a zombie does not. */
  process(pid: number): ProcessInfo | undefined
  /** The current user's processes. */
  processes(): ProcessInfo[]
  commandLine(pid: number): string[]
  /** The system joins the arguments with spaces, so one that holds a space comes as several, unless it names a file. */
  splitsArguments?: boolean
  workingFolder(pid: number): string | null
  /**
   * The named variables of a process's environment, and no others. None where the system withholds it. On Windows,
   * `HOME` gives `USERPROFILE`.
   */
  variables(pid: number, names: string[]): Record<string, string>
  /** The paths that a process has open, where the system will tell. */
  openFiles(pid: number): string[]
  /** The process that holds a lock on each of these files. Never takes a lock to find out. */
  lockHolders(paths: string[]): Map<string, number>
  /** The title of the terminal that a process runs in, where the terminal will tell. */
  terminalTitle(pid: number): string | null
  /** What that terminal shows now, where it will tell. Costly: ask only when nothing else decides. */
  terminalScreen(pid: number): string | null
  /** A multiplexer's own list of its clients, where that comes with the titles at no further cost. */
  multiplexerClients?(socket: string): string
  /** A replay has none: each pid in its files is taken for one of this machine. */
  view?(): ProcessView
}

export type ProcessTable = Omit<Machine, 'openFiles' | 'lockHolders' | 'terminalTitle' | 'terminalScreen'>

/** What a process that polls again and again tells its snapshots. Where they cost programs, one may then serve twice. */
export interface Watch {
  /** When a client's file last changed. */
  eventAt: number
  /** The open sessions' processes. */
  sessions: number[]
  /** The processes of the sessions that wait for approval, as far as can be told before the command starts. */
  awaited: (number | null)[]
  /** Left by the first snapshot, on such a system. */
  kept?: {
    next(): Machine
    /** Whether a process may have started or ended that no file tells of. Starts no program. */
    isPollDue(): boolean
  }
}
