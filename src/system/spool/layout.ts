// Where hooks leave their events. docs/spool.md describes the files.
import { join } from 'node:path'
import { dataFolder, type Environment } from '../environment.ts'

/**
 * An event's file is named `<row>-<slot>.json`, so the names run out and no writer has to count the files.
 * A prime, because a writer's row is its pid's remainder, and pids come in strides.
 */
export const ROWS = 251
export const SLOTS = 80

/** The first line of an event's file. The client's payload follows it. */
export interface Header {
  client: string
  /** For a client whose payloads do not name their event. */
  event?: string | undefined
  /** The client's process. */
  pid?: number | undefined
  startTicks?: string | undefined
  /** Orders events whose files have the same time. */
  order?: number | undefined
  /** It came from POST /hook: it has Claude Code's shape, and `client` may be any name. */
  posted?: boolean
}

export function spoolFolder(env: Environment): string {
  return join(dataFolder(env), 'spool')
}

export function rejectedFolder(env: Environment): string {
  return join(dataFolder(env), 'spool-rejected')
}

/** A writer that finds no free name touches this file. */
export const OVERFLOW_MARK = 'spool-overflowed'

export function overflowMark(env: Environment): string {
  return join(dataFolder(env), OVERFLOW_MARK)
}
