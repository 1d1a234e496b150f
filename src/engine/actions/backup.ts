// Writes a backup, and restores one by merging it into the store. The backup itself is only read, and the store is never replaced.

import { chmodSync, copyFileSync, mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import { Failure, messageOf } from '../../model/errors.ts'
import { clockOf, dayOf } from '../../model/time.ts'
import { releaseClosedDatabases } from '../../system/closed-databases.ts'
import type { Environment } from '../../system/environment.ts'
import { statOf } from '../../system/files.ts'
import type { Actions } from '../api.ts'
import type { Perch } from '../perch.ts'
import type { Imported } from '../store/backups.ts'
import { importStore, rememberBackup } from '../store/backups.ts'
import { isDamage, isNewerFormat, StoreFailure } from '../store/failures.ts'
import { takeLock } from '../store/lock.ts'
import { runMaintenance } from '../store/maintenance.ts'
import { copyDatabase } from '../store/open.ts'
import { verify } from '../store/repair.ts'
import type { Tables } from '../store/store.ts'
import { Store, storeFile } from '../store/store.ts'

export function backUp({ store, now }: Perch, place: Actions['backup']['input']): Actions['backup']['output'] {
  const path = place.isFolder ? freeName(place.path, now()) : place.path
  if (statOf(path)) throw new Failure(`${path} exists, and is left as it is. Name another file.`)
  verify(store)
  try {
    copyDatabase(store.file, path)
  } catch (error) {
    throw new Failure(`cannot write ${path}: ${messageOf(error)}`)
  }
  rememberBackup(store, path)
  return { path, bytes: statOf(path)?.size ?? 0 }
}

function freeName(folder: string, now: number): string {
  for (let count = 1; ; count++) {
    const path = join(folder, `perch-${dayOf(now)}-${clockOf(now).replace(':', '')}${count > 1 ? `-${count}` : ''}.db`)
    if (!statOf(path)) return path
  }
}

export async function restoreBackup({ store, env }: Perch, named: string): Promise<Imported> {
  const path = backupAt(named, store)
  const release = await takeLock(store.folder, 'restore')
  const scratch = join(store.folder, 'restoring')
  try {
    const copy = await checkedCopy(path, scratch, env, store.tables)
    const imported = importStore(store, copy, Date.now())
    rememberBackup(store, path)
    return imported
  } finally {
    Store.closeAll(scratch)
    await releaseClosedDatabases()
    rmSync(scratch, { recursive: true, force: true })
    release()
  }
}

/** A folder stands for the store in it, such as one that a repair put aside. */
function backupAt(named: string, store: Store): string {
  const isFolder = statOf(named)?.isDirectory()
  const path = isFolder ? storeFile(named) : named
  const [stats, own] = [statOf(path), statOf(store.file)]
  if (!stats?.isFile())
    throw new Failure(isFolder ? `${named} is a folder. Name one backup in it.` : `there is no file ${path}`)
  if (stats.ino === own?.ino && stats.dev === own.dev) throw new Failure(`${path} is perch's own store, and no backup`)
  return path
}

/** In today's format and masked by today's rules, with every page and every text read once. */
async function checkedCopy(path: string, scratch: string, env: Environment, tables: readonly Tables[]): Promise<Store> {
  try {
    rmSync(scratch, { recursive: true, force: true })
    mkdirSync(scratch, { mode: 0o700 })
    // A store that was copied by hand may have its latest changes in its log.
    for (const suffix of ['', '-wal'].filter((each) => statOf(path + each))) {
      copyFileSync(path + suffix, storeFile(scratch) + suffix)
      chmodSync(storeFile(scratch) + suffix, 0o600)
    }
    if (!isStore(storeFile(scratch))) throw new Error('it is not a backup of perch')
    const store = new Store(scratch, tables)
    verify(store)
    await runMaintenance({ store, env })
    return store
  } catch (error) {
    throw new Failure(`cannot restore ${path}: ${reasonOf(error)}. Nothing was changed.`)
  }
}

/** Opening any other file as a store would make an empty one of it. */
function isStore(file: string): boolean {
  const database = new DatabaseSync(file)
  try {
    return database.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'heading_words'").get() !== undefined
  } catch (error) {
    if (/not a database/.test(messageOf(error))) return false
    throw new Error(`it is damaged (${messageOf(error)})`)
  } finally {
    database.close()
  }
}

function reasonOf(error: unknown): string {
  if (isNewerFormat(error)) return 'it was made by a newer perch, so upgrade this one first'
  const cause = error instanceof StoreFailure ? (error.cause ?? error) : error
  return isDamage(error) ? `it is damaged (${messageOf(cause)})` : messageOf(cause)
}
