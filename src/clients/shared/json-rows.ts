// Reads the JSON in a column of a client's database a few rows at a time, however many and long they are.
import { closeSync, openSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { type Json, parseObject } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import type { ClientDatabase } from '../../system/client-database.ts'
import { readJson } from '../../system/json-file.ts'
import { expectLargeInput } from '../../system/large-input.ts'

export interface Column {
  database: ClientDatabase
  table: string
  name: string
}

export interface Cell {
  rowid: number
  /** By `octet_length`, which does not read the value. */
  bytes: number
}

const BATCH_ROWS = 2000
/** Spent pieces wait for the garbage collector, which comes sooner when they are many and small. */
const PIECE_BYTES = 4096

/** The objects in `cells`, in their order. One that is damaged is empty. */
export function* objectsIn(column: Column, cells: Cell[]): Generator<Json, undefined> {
  let [batch, bytes] = [[] as Cell[], 0]
  for (const cell of cells) {
    if (bytes + cell.bytes > LIMITS.smallRecordBytes || batch.length === BATCH_ROWS) {
      yield* smallObjects(column, batch)
      ;[batch, bytes] = [[], 0]
    }
    if (cell.bytes > LIMITS.smallRecordBytes) yield asFile(column, cell, (file) => readJson(file, cell.bytes)) ?? {}
    else [batch[batch.length], bytes] = [cell, bytes + cell.bytes]
  }
  yield* smallObjects(column, batch)
}

function smallObjects({ database, table, name }: Column, cells: Cell[]): Json[] {
  if (cells.length === 0) return []
  const found = new Map<unknown, Json | undefined>()
  const text = `cast(${name} as text)`
  database.each(['rowid', text], `${table} where rowid in (${cells.map(({ rowid }) => rowid)})`, (row) => {
    found.set(row.rowid, parseObject(String(row[text])))
  })
  return cells.map(({ rowid }) => found.get(rowid) ?? {})
}

/**
 * SQLite loads a value whole to give any piece of it. So a long one is copied to a nameless temporary file, and is
 * parsed once SQLite has let go of it.
 */
export function asFile<Result>({ database, table, name }: Column, cell: Cell, read: (file: number) => Result): Result {
  expectLargeInput()
  // The global is loaded on first use. An import would add to every command's start-up.
  const path = join(tmpdir(), `perch-${crypto.randomUUID()}`)
  const file = openSync(path, 'wx+', 0o600)
  try {
    rmSync(path)
    // The inner select does not depend on `at`, so it is run once.
    const piece = `substr((select cast(${name} as blob) from ${table} where rowid = ${cell.rowid}), at, ${PIECE_BYTES})`
    const places = `(with recursive places (at) as
      (select 1 union all select at + ${PIECE_BYTES} from places where at + ${PIECE_BYTES} <= ${cell.bytes}) select at from places)`
    database.each([piece], places, (row) => {
      const bytes = row[piece]
      if (bytes instanceof Uint8Array) writeFileSync(file, bytes)
    })
    return read(file)
  } finally {
    closeSync(file)
  }
}
