// Reads a client's SQLite file without changing what is on disk or making its writer wait.

import { realpathSync, statfsSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { DatabaseSync } from '@photostructure/sqlite'
import { type Json, number, object } from '../model/json.ts'
import { distributionOf } from '../model/wsl.ts'
import { fileSignature, readEnd, statOf } from './files.ts'
import { checkMount } from './mounts/guard.ts'

export interface ClientDatabase {
  /** The table's columns. Throws, naming what is missing, unless it has all of `required`. */
  columns(table: string, required: string[]): Set<string>
  /** Visits the rows of `select <columns> from <from>`, each keyed by `columns`. Put text in with `quoted`. */
  each(columns: string[], from: string, visit: (row: Json) => void): void
}

interface WayToOpen {
  query: string
  pragma?: string
}

const UNCHANGING: WayToOpen = { query: '?immutable=1' }
const BUSY_TIMEOUT_MS = 250
const RETRY_MS = 5
const SQLITE_READONLY = 8

export function quoted(text: string): string {
  return `'${text.replaceAll("'", "''")}'`
}

/** Advances the time up to which rows were read. One row from the future must not hide all later changes. */
export function readUpTo(mark: number, rowTime: unknown, unitMs = 1): number {
  return Math.max(mark, Math.min(number(rowTime) ?? 0, Math.floor(Date.now() / unitMs)))
}

export function readDatabase<Result>(named: string, read: (database: ClientDatabase) => Result): Result {
  checkMount(named)
  // The `-wal` and `-shm` files lie beside a link's target.
  const path = realpathSync(named)
  if (locksReach(path)) return readOpened(path, wayToOpen(path), read)
  return readUnlocked(path, read)
}

/** By `statfs`: WSL's mounts of a Windows drive, which are 9P, WSL 1's own, or FUSE for virtiofs. */
const UNLOCKED_TYPES = [0x01021997, 0x53464846, 0x65735546]
/** A log's header, which changes when the log starts again. */
const LOG_HEADER_BYTES = 32

/** Neither locks nor shared memory cross WSL's border: src/linux/plan9/p9file.cpp in microsoft/WSL. */
function locksReach(path: string): boolean {
  if (process.platform === 'win32') return !distributionOf(path)
  return process.platform !== 'linux' || !UNLOCKED_TYPES.includes(statfsSync(path).type)
}

/** The writer cannot know of this reader, and may write over what it reads. Such a read fails, and is tried again. */
export function readUnlocked<Result>(path: string, read: (database: ClientDatabase) => Result): Result {
  const version = (): string => fileSignature(path) + readEnd(`${path}-wal`, 'head', LOG_HEADER_BYTES)
  const before = version()
  const changed = new Error('database is locked: it was written to during the read')
  let result: Result
  try {
    result = readOpened(path, statOf(`${path}-wal`) ? withoutLocks() : UNCHANGING, read)
  } catch (error) {
    throw version() === before ? error : changed
  }
  if (version() !== before) throw changed
  return result
}

function readOpened<Result>(
  path: string,
  { query, pragma }: WayToOpen,
  read: (database: ClientDatabase) => Result,
): Result {
  // SQLite refuses a host, so the server of a Windows share goes in the path.
  const uri = pathToFileURL(path).href.replace(/^file:\/\/(?!\/)/, 'file:////')
  const database = new DatabaseSync(uri + query, { readOnly: true, timeout: BUSY_TIMEOUT_MS })

  // Not `prepare`: a prepared statement keeps the client's file open after `close`, until it is garbage collected.
  // SQLite keeps a function until `close`, so there is one, and it lets go of each query's visitor and all that it holds.
  const visitors: ((values: unknown[]) => void)[] = []
  // As BigInt, or one integer too large for a number would fail the whole query.
  database.function('visit', { varargs: true, directOnly: true, useBigIntArguments: true }, (...given: unknown[]) => {
    visitors.at(-1)?.(given.map((value) => (typeof value === 'bigint' ? Number(value) : value)))
    return null
  })
  const each: ClientDatabase['each'] = (columns, from, visit) => {
    visitors.push((values) => visit(Object.fromEntries(columns.map((column, index) => [column, values[index]]))))
    try {
      untilReadable(() => database.exec(`select visit(${columns.join()}) from ${from}`))
    } finally {
      visitors.pop()
    }
  }
  const columns: ClientDatabase['columns'] = (table, required) => {
    const names = new Set<string>()
    each(['name'], `pragma_table_info(${quoted(table)})`, ({ name }) => names.add(String(name)))
    const missing = required.filter((name) => !names.has(name))
    if (missing.length === 0) return names
    const lack = names.size === 0 ? `there is no table ${table}` : `table ${table} has no ${missing.join(', ')}`
    throw new Error(`unknown database layout: ${lack}`)
  }
  try {
    if (pragma) database.exec(pragma)
    return read({ columns, each })
  } finally {
    database.close()
  }
}

/** A reader that may not write to the `-shm` is refused, before any row, while a writer is changing that file. */
function untilReadable(query: () => void): void {
  for (let waited = 0; ; waited += RETRY_MS) {
    try {
      query()
      return
    } catch (error) {
      if (((number(object(error).errcode) ?? 0) & 0xff) !== SQLITE_READONLY || waited >= BUSY_TIMEOUT_MS) throw error
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS)
    }
  }
}

/** An ordinary read-only connection creates the `-wal` and `-shm` files that it does not find, and writes to the `-shm`. */
function wayToOpen(path: string): WayToOpen {
  if (!statOf(`${path}-wal`)) return UNCHANGING
  if (statOf(`${path}-shm`)) return { query: '?mode=ro&readonly_shm=1' }
  // No one has it open.
  return withoutLocks()
}

/** With no locks and exclusive mode, SQLite keeps the log's index in memory. */
function withoutLocks(): WayToOpen {
  const vfs = process.platform === 'win32' ? 'win32-none' : 'unix-none'
  return { query: `?mode=ro&vfs=${vfs}`, pragma: 'pragma locking_mode = exclusive' }
}
