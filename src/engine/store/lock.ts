import { join } from 'node:path'
import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite'
import { statOf } from '../../system/files.ts'
import { explained, isBusy } from './failures.ts'
import { createPrivately } from './open.ts'

const POLL_MS = 50

/**
 * Takes a lock among perch's processes, and gives the function that frees it; undefined when another holds it.
 * It is an empty database, because the system frees such a lock when its holder dies, on every platform.
 */
export function tryLock(folder: string, name: string): (() => void) | undefined {
  const file = join(folder, `${name}.lock`)
  let database: DatabaseSyncInstance | undefined
  try {
    // Only if it is new: closing a file frees every lock that this process has on it.
    if (!statOf(file)) createPrivately(file)
    database = new DatabaseSync(file, { timeout: 0 })
    database.exec('PRAGMA journal_mode = OFF; BEGIN IMMEDIATE')
    return () => database?.close()
  } catch (error) {
    database?.close()
    if (isBusy(error)) return undefined
    throw explained(error, folder)
  }
}

/** Waits its turn. `onWait` is called once, if it has to. */
export async function takeLock(folder: string, name: string, onWait?: () => void): Promise<() => void> {
  let release = tryLock(folder, name)
  if (!release) onWait?.()
  while (!release) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS))
    release = tryLock(folder, name)
  }
  return release
}
