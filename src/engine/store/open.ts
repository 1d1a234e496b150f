// Opens the database's file, and brings it to the current format.

import { closeSync, mkdirSync, openSync, renameSync, rmSync } from 'node:fs'
import { dirname } from 'node:path'
import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite'
import { statOf } from '../../system/files.ts'
import { isBusy, NewerFormat } from './failures.ts'

const BUSY_MS = 60_000

/** Of a feature's tables. */
export interface Migrations {
  /** The store notes under this name how many of `migrations` have run. */
  name: string
  /** SQL, oldest first. A released entry is never edited: a change is a new one at the end. */
  migrations: readonly string[]
}

export function openDatabase(
  file: string,
  migrations: readonly string[],
  tables: readonly Migrations[],
): DatabaseSyncInstance {
  if (!statOf(file)) createPrivately(file)
  const database = new DatabaseSync(file, { timeout: BUSY_MS })
  try {
    const isCurrent =
      versionOf(database, file, migrations) === migrations.length && dueMigrations(database, file, tables).length === 0
    database.exec('PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 4194304')
    useWriteAheadLog(database)
    if (!isCurrent) migrate(database, file, migrations, tables)
    return database
  } catch (error) {
    database.close()
    throw error
  }
}

/** SQLite would let others read a new file. Its side files take the mode of this one. */
export function createPrivately(file: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
  closeSync(openSync(file, 'a', 0o600))
}

/** Copies a consistent snapshot, whoever is writing. `copy` appears only once it is complete. */
export function copyDatabase(file: string, copy: string): void {
  const partial = `${copy}.partial`
  for (const leftOver of [partial, `${partial}-journal`]) rmSync(leftOver, { force: true })
  const database = new DatabaseSync(file, { timeout: BUSY_MS })
  try {
    createPrivately(partial)
    database.prepare('VACUUM INTO ?').run(partial)
    renameSync(partial, copy)
  } finally {
    database.close()
    rmSync(partial, { force: true })
  }
}

function versionOf(database: DatabaseSyncInstance, file: string, migrations: readonly string[]): number {
  const version = Number(database.prepare('PRAGMA user_version').get().user_version)
  if (version <= migrations.length) return version
  throw new NewerFormat(file)
}

function dueMigrations(database: DatabaseSyncInstance, file: string, tables: readonly Migrations[]): string[] {
  return tables.flatMap(({ name, migrations }) => {
    const version = Number(database.prepare('SELECT version FROM features WHERE name = ?').get(name)?.version ?? 0)
    if (version > migrations.length) throw new NewerFormat(file)
    return migrations.slice(version)
  })
}

function migrate(
  database: DatabaseSyncInstance,
  file: string,
  migrations: readonly string[],
  tables: readonly Migrations[],
): void {
  database.exec('BEGIN IMMEDIATE')
  // Checked again under the lock: another process may have migrated it first.
  const version = versionOf(database, file, migrations)
  if (version > 0 && version < migrations.length) copyDatabase(file, `${file}.format-${version}`)
  for (const migration of migrations.slice(version)) database.exec(migration)
  for (const migration of dueMigrations(database, file, tables)) database.exec(migration)
  for (const { name, migrations: own } of tables) {
    database.prepare('INSERT OR REPLACE INTO features VALUES (?, ?)').run(name, own.length)
  }
  database.exec(`PRAGMA user_version = ${migrations.length}; COMMIT`)
}

/** Retries, because SQLite ignores the busy timeout for this change, and first runs can race. */
function useWriteAheadLog(database: DatabaseSyncInstance): void {
  for (const deadline = Date.now() + BUSY_MS; ; ) {
    try {
      database.exec('PRAGMA journal_mode = WAL')
      return
    } catch (error) {
      if (!isBusy(error) || Date.now() > deadline) throw error
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5 + Math.random() * 20)
    }
  }
}
