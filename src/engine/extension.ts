// What a feature may add to the engine, which imports no feature and is handed these.

import type { SessionName, Status } from './api.ts'
import type { Live } from './live/live-session.ts'
import type { BaseExtension, Perch } from './perch.ts'

/** Besides these, it may have `settings` and `tables`. */
export interface Extension extends BaseExtension {
  /** Its keys in the answer to `status`. Declare their types by adding to `Status`. */
  status?(perch: Perch, open: Live[]): Partial<Status>
  /** Checks its part of `status` after the one turn of `perch selftest`, which also prints `figures`. */
  selftest?(perch: Perch, status: Status): { figures: Record<string, number>; ok: boolean }
  /** Called after each poll of the open sessions, in any process. */
  onPoll?(perch: Perch, open: Live[]): void
  /** Called when a process begins to poll without pause. Gives a function to call after each of those polls. */
  onWatch?(perch: Perch): (open: Live[]) => void
  /**
   * For a search for a hash that no session recorded: who made that commit, by its repository. `hash` is 7 to 64 hex
   * digits in lower case, and may be no commit's. `folders` are the project's that was asked for, or else the caller's,
   * and may be gone or in no repository. Undefined when none has the commit. The store is already up to date.
   */
  traceCommit?(perch: Perch, hash: string, folders: string[]): Promise<TracedCommit | undefined>
}

export interface TracedCommit {
  /** As git has it. The engine masks it. */
  subject: string
  /** Those whose lines it adds, most lines first. The engine leaves out the hidden ones, and applies the filters. */
  sessions: SessionName[]
}
