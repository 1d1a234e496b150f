// What a feature may add to the engine, which imports no feature and is handed these.

import type { Status } from './api.ts'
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
}
