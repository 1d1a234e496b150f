// What the daemon's event streams and the page agree on.
import type { OpenSession } from '../model/session.ts'

/** A quiet stream gets a frame this often, so that silence means a break. */
export const HEARTBEAT_MS = 15_000

/** Counters that say what to ask for again. */
export interface Versions {
  /** Rises when sessions come, go or change state or concerns, when an ended one changes, and with the warnings. */
  version: number
  /** Rises when an open session only goes on. */
  activity: number
  /** Rises when any session may have changed. */
  resets: number
  /** How often each session has changed since then, by `CLIENT/ID`. */
  changes: Record<string, number>
}

/** A frame of `/status/events`. */
export interface StatusFrame extends Versions {
  /** Changes when the daemon restarts. */
  id: string
  now: number
  /** False while the record may lack something that is on disk. */
  isCurrent: boolean
  /** From 0 to 1 while a large index runs. */
  indexing: number | null
  /** Most urgent first. */
  sessions: OpenSession[]
}
