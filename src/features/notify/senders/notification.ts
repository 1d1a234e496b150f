import type { Runner } from '../../../system/programs/runner.ts'
import type { Notice } from '../notice.ts'

export interface Notification extends Notice {
  sound: boolean
  /** A shell command that jumps, for a system that runs one on a click and does not report the click. */
  jumpCommand: string
  /** Takes the notification down, where the system allows. */
  signal: AbortSignal
}

/** Resolves when there is nothing more to hear of the notification: true if it was clicked. */
export type Sender = (notification: Notification, run: Runner) => Promise<boolean>
