// Puts an event in the spool from perch itself, as the scripts do.
import { existsSync, mkdirSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { codeOf, Failure } from '../../model/errors.ts'
import type { Environment } from '../environment.ts'
import { type Header, overflowMark, ROWS, SLOTS, spoolFolder } from './layout.ts'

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
