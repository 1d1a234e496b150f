// Reads the rows that can still be reached in a copy of a damaged database.
import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite'
import { remakeFirstPage } from './first-page.ts'

type Row = Record<string, string | number | null | Uint8Array>

/** The steps across a hole grow, so that this many tries span more rows than any page leads to. */
const TRIES = 5000

export class Damaged {
  #database: DatabaseSyncInstance

  /** `model` is a new database. It lends its header to one that has lost its own. */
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
    const last = Number(this.#attempt(`SELECT max(rowid) AS at FROM ${table} NOT INDEXED`)?.[0]?.at ?? Infinity)
    for (let from = 0, failures = 0; from <= last && failures < TRIES; from += 1 + Math.floor(failures++ / 100)) {
      for (const { _at, ...row } of this.#until(`SELECT rowid AS _at, * FROM ${table} WHERE rowid >= ${from}`)) {
        // A damaged page can lead back to rows that were read.
        if (Number(_at) < from) break
        ;[from, failures] = [Number(_at), 0]
        yield row
      }
    }
  }

  /** For a table without rowids, which has no numbers to step across a hole by. */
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
