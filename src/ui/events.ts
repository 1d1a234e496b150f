// What the daemon's event streams and the page agree on.
import type { OpenSession } from '../model/session.ts'

/** A quiet stream gets a frame this often, so that silence means a break. */
export const HEARTBEAT_MS = 15_000

/** A frame of `/status/events`. */
export interface StatusFrame {
  /** Changes when the daemon restarts. */
  id: string
  now: number
  /** Changes when sessions come, go or change state or concerns, when an ended one changes, and with the warnings. */
  version: number
  /** Most urgent first. */
  sessions: OpenSession[]
}
