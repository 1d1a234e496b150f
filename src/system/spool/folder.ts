// Where hooks leave their events, and how perch itself leaves one. docs/spool.md describes the files.

import { existsSync, mkdirSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { codeOf, Failure } from '../../model/errors.ts'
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
  /** It came from POST /hook, so clients/post.ts reads it, and `client` may be any name. */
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

let [lastAt, written] = [0, 0]

/** Gives the file's path. */
export function writeSpoolFile(env: Environment, header: Header, payload: Uint8Array): string {
  const folder = spoolFolder(env)
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  const row = Math.floor(Math.random() * ROWS)
  const bytes = Buffer.concat([Buffer.from(`${JSON.stringify({ order: ++written, ...header })}\n`), payload])
  for (let slot = 0; slot < SLOTS; slot++) {
    const [temporary, final] = [join(folder, `${row}-${slot}.tmp`), join(folder, `${row}-${slot}.json`)]
    if (existsSync(final)) continue
    try {
      writeFileSync(temporary, bytes, { flag: 'wx', mode: 0o600 })
    } catch (error) {
      if (codeOf(error) === 'EEXIST') continue
      rmSync(temporary, { force: true })
      throw error
    }
    // Another writer may have finished under this name meanwhile.
    if (existsSync(final)) {
      rmSync(temporary)
      continue
    }
    // Files are taken in the order of their times, and the system's own are too coarse for a burst.
    lastAt = Math.max(Date.now(), lastAt + 0.01)
    utimesSync(temporary, lastAt / 1000, lastAt / 1000)
    renameSync(temporary, final)
    return final
  }
  writeFileSync(overflowMark(env), '\n', { mode: 0o600 })
  throw new Failure(`the spool is full: ${folder}`)
}
