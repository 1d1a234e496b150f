// Reads the rows that can still be reached in a copy of a damaged database.

import { closeSync, openSync, readFileSync, readSync, writeSync } from 'node:fs'
import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite'

export type Row = Record<string, string | number | null | Uint8Array>

/** The step over damaged rows grows with each failure, so this many tries skip more rows than one page can lead to. */
const TRIES = 5000

export class Damaged {
  #database: DatabaseSyncInstance

  /** `model` is a new database, whose header replaces a damaged one. */
  constructor(file: string, model: string) {
    this.#database = new DatabaseSync(file, { defensive: false })
    // With this, SQLite also reads a file that is shorter than its header says.
    const isReadable = (): boolean =>
      this.#attempt('PRAGMA writable_schema = ON') !== undefined &&
      this.#attempt('SELECT * FROM sqlite_schema') !== undefined
    if (isReadable()) return
    this.close()
    remakeFirstPage(file, model)
    this.#database = new DatabaseSync(file, { defensive: false })
    isReadable()
  }

  *rows(table: string): Generator<Row> {
    const [end] = this.#attempt(`SELECT max(rowid) AS last FROM ${table} NOT INDEXED`) ?? []
    // Empty from both ends, with no error: there is no damage to step over.
    if (end?.last === null && this.#attempt(`SELECT 1 FROM ${table} NOT INDEXED LIMIT 1`)?.length === 0) return
    const last = Number(end?.last ?? Infinity)
    for (let from = 0, failures = 0; from <= last && failures < TRIES; from += 1 + Math.floor(failures++ / 100)) {
      for (const { _at, ...row } of this.#until(`SELECT rowid AS _at, * FROM ${table} WHERE rowid >= ${from}`)) {
        // A damaged page can lead back to rows that were read.
        if (Number(_at) < from) break
        ;[from, failures] = [Number(_at), 0]
        yield row
      }
    }
  }

  /** For a table without rowids, in which damaged rows cannot be skipped by number. */
  *rowsFromBothEnds(table: string): Generator<Row> {
    for (const order of ['ASC', 'DESC']) yield* this.#until(`SELECT * FROM ${table} ORDER BY 1 ${order}`)
  }

  /** The key and the unique columns of each row, from the index that has a copy of them. */
  *indexed(table: string): Generator<Row> {
    const index = `sqlite_autoindex_${table}_1`
    const columns = this.#attempt(`PRAGMA index_info(${index})`)?.map(({ name }) => name)
    yield* this.#until(`SELECT key, ${columns} FROM ${table} INDEXED BY ${index} ORDER BY ${columns}`)
  }

  close(): void {
    this.#database.close()
  }

  /** The rows up to the first that cannot be read. */
  *#until(sql: string): Generator<Row> {
    try {
      yield* this.#database.prepare(sql).iterate() as Iterable<Row>
    } catch {
      // That is where the damage begins.
    }
  }

  #attempt(sql: string): Row[] | undefined {
    try {
      return this.#database.prepare(sql).all() as Row[]
    } catch {
      return undefined
    }
  }
}

const [PAGE_SIZE_AT, PAGE_COUNT_AT, HEADER_BYTES] = [16, 28, 100]
const [INTERIOR, LEAF] = [5, 13]
/** A row of the schema: its type and two names, a page number, and a statement. */
const SCHEMA_ROW = /(?:table|index)\w+[^ ]{0,4}CREATE (?:TABLE|INDEX|VIRTUAL TABLE) /
/** A child's page number and its last rowid, which is below 128 in a schema. */
const CELL_BYTES = 5

/**
 * Rebuilds a database's first page, with the header of `model`, a sound database. That page leads to the pages of the
 * schema, whose places differ from one store to the next. The layout is in https://www.sqlite.org/fileformat2.html.
 */
function remakeFirstPage(file: string, model: string): void {
  const bytes = readFileSync(model)
  const page = bytes.subarray(0, bytes.readUInt16BE(PAGE_SIZE_AT)).fill(0, PAGE_COUNT_AT, PAGE_COUNT_AT + 4)
  const descriptor = openSync(file, 'r+')
  try {
    const leaves = schemaLeaves(descriptor, page.length)
    const last = leaves.pop()
    if (last) {
      const tree = page.subarray(HEADER_BYTES).fill(0)
      tree[0] = INTERIOR
      tree.writeUInt16BE(leaves.length, 3)
      tree.writeUInt16BE(page.length - leaves.length * CELL_BYTES, 5)
      tree.writeUInt32BE(last.number, 8)
      leaves.forEach(({ number, lastRowid }, index) => {
        const cell = page.length - (index + 1) * CELL_BYTES
        tree.writeUInt16BE(cell, 12 + 2 * index)
        page.writeUInt32BE(number, cell)
        page[cell + 4] = lastRowid
      })
    }
    writeSync(descriptor, page, 0, page.length, 0)
  } finally {
    closeSync(descriptor)
  }
}

/** In the order of their rows. */
function schemaLeaves(descriptor: number, pageBytes: number): { number: number; lastRowid: number }[] {
  const leaves: { number: number; lastRowid: number }[] = []
  const page = Buffer.alloc(pageBytes)
  for (let number = 2; readSync(descriptor, page, 0, pageBytes, (number - 1) * pageBytes) === pageBytes; number++) {
    const cells = page.readUInt16BE(3)
    if (page[0] !== LEAF || cells === 0 || cells >= 128 || !SCHEMA_ROW.test(page.toString('latin1'))) continue
    // A cell begins with its length, in bytes that have their top bit set but for the last.
    let at = page.readUInt16BE(8 + 2 * (cells - 1))
    while ((page[at] ?? 0) >= 128) at++
    const lastRowid = page[at + 1] ?? 128
    if (lastRowid < 128) leaves.push({ number, lastRowid })
  }
  return leaves.sort((a, b) => a.lastRowid - b.lastRowid).slice(0, 128)
}
