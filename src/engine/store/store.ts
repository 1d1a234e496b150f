import { join } from 'node:path'
import type { DatabaseSyncInstance, StatementSyncInstance } from '@photostructure/sqlite'
import type { FragmentRef } from '../../model/events.ts'
import type { TimeSpan } from '../../model/timeline.ts'
import { statOf } from '../../system/files.ts'
import { damage, explained, isDamage, NewerFormat, StoreFailure } from './failures.ts'
import type { Migrations } from './open.ts'
import { openDatabase } from './open.ts'
import { MIGRATIONS } from './schema.ts'

export type Value = string | number | null | Uint8Array

/** A feature's own tables, and what the store has to know to keep them whole. */
export interface Tables extends Migrations {
  /**
   * By table, a JSON column that holds sessions' text. Whenever the rules improve, the strings in it are masked again
   * whose keys are among `TEXT_FIELDS` in remask.ts, such as `title`, `prompt` and `detail`.
   */
  masked?: Record<string, string>
  /** Called in the transaction that stores what sessions spent their time on. A file may be read more than once. */
  onTimelines?(store: Store, timelines: Timeline[]): void
  /** Called in the transaction that forgets these sessions, before their text goes. */
  forget?(store: Store, sessions: { key: number; client: string; id: string }[]): void
  /** Adds what only `backup` has. `keys` leads from a session's key there to its key in `store`. `forget` follows. */
  restore?(store: Store, backup: Store, keys: Map<number, number>): void
  /** Called after the rows were copied out of a damaged store, when some may be missing. */
  repair?(store: Store): void
}

export interface Timeline {
  session: number
  ref: FragmentRef
  spans: TimeSpan[]
}

export function storeFile(folder: string): string {
  return join(folder, 'perch.db')
}

/** It exists while a repair is under way, or was cut short. */
export function repairFolder(folder: string): string {
  return join(folder, 'repair')
}

/**
 * Wraps the decoding of a stored value: SQLite cannot see damage inside one, so a failure here is reported as damage.
 */
export function decoded<Result>(decode: () => Result): Result {
  try {
    return decode()
  } catch (error) {
    throw damage(error)
  }
}

/** The database, with each statement prepared once. The queries are in the files beside this one. */
export class Store {
  static readonly #opened = new Set<Store>()
  readonly folder: string
  readonly file: string
  readonly tables: readonly Tables[]
  /** Some query has met damage. */
  isDamaged = false
  /** The session of each chunk that a search has met. A chunk never moves, and its key is never used again. */
  chunkSessions = new Int32Array()
  /** Rises each time the database is opened anew, as after a repair. */
  openings = 0
  readonly #migrations: readonly string[]
  readonly #statements = new Map<string, StatementSyncInstance>()
  #database: DatabaseSyncInstance
  #inode: number | undefined

  /** `file` is for a copy that lies beside the store. */
  constructor(folder: string, tables: readonly Tables[] = [], migrations = MIGRATIONS, file = storeFile(folder)) {
    this.tables = tables
    this.folder = folder
    this.file = file
    this.#migrations = migrations
    this.#database = this.#open()
  }

  /** For a repair: Windows does not let an open file be replaced. */
  static closeAll(folder: string): void {
    for (const store of Store.#opened) if (store.folder === folder) store.close()
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#explaining(() => this.#prepared(sql).all(...values) as Row[])
  }

  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.#explaining(() => this.#prepared(sql).get(...values) as Row | undefined)
  }

  /** For more rows than should be in memory at once. */
  *each<Row>(sql: string): Generator<Row> {
    try {
      yield* this.#prepared(sql).iterate() as Iterable<Row>
    } catch (error) {
      throw this.#failure(error)
    }
  }

  /** The first column of the first row. */
  value<Result>(sql: string, ...values: Value[]): Result | undefined {
    return Object.values(this.get<object>(sql, ...values) ?? {})[0]
  }

  /** For a query that selects one `json_group_array`: many times quicker than a row for each item. */
  list<Item>(sql: string, ...values: Value[]): Item[] {
    return JSON.parse(this.value<string>(sql, ...values) ?? '[]')
  }

  /** Gives the key of the row that was inserted. Outside `write`, it is a transaction of its own. */
  run(sql: string, ...values: Value[]): number {
    return this.write(() => this.#explaining(() => Number(this.#prepared(sql).run(...values).lastInsertRowid)))
  }

  write<Result>(work: () => Result): Result {
    if (this.#database.isTransaction) return work()
    // During a repair, or after one, a write to the open file would be lost.
    if (statOf(repairFolder(this.folder))) throw this.#failure(damage('it is being repaired'))
    this.reopenIfReplaced()
    return this.#transaction('BEGIN IMMEDIATE', work)
  }

  /** For a write that nothing depends on: it waits for no other, and is left out if the store cannot take it. */
  writeIfFree(work: () => void): void {
    try {
      const waitMs = this.value<number>('PRAGMA busy_timeout')
      this.#database.exec('PRAGMA busy_timeout = 0')
      try {
        this.write(work)
      } finally {
        this.#database.exec(`PRAGMA busy_timeout = ${waitMs}`)
      }
    } catch (error) {
      if (!(error instanceof StoreFailure)) throw error
    }
  }

  /** Runs `work` on a consistent snapshot. */
  read<Result>(work: () => Result): Result {
    return this.#transaction('BEGIN', work)
  }

  /** Throws once a newer perch has migrated the database, or a feature's tables. Every transaction begins with this. */
  checkFormat(): void {
    const isNewer = ({ name, migrations }: Tables): boolean =>
      this.get('SELECT 1 FROM features WHERE name = ? AND version > ?', name, migrations.length) !== undefined
    if (Number(this.value('PRAGMA user_version')) > this.#migrations.length || this.tables.some(isNewer)) {
      throw new NewerFormat(this.file)
    }
  }

  /** Differs after any write, by this process or another. */
  get revision(): string {
    return [this.openings, this.value('PRAGMA data_version'), this.value('SELECT total_changes()')].join()
  }

  /** For a process that runs for long: another may have repaired or restored the database. True if so. */
  reopenIfReplaced(): boolean {
    if (this.#database.isOpen && statOf(this.file)?.ino === this.#inode) return false
    this.close()
    this.#database = this.#open()
    return true
  }

  close(): void {
    Store.#opened.delete(this)
    this.#statements.clear()
    if (this.#database.isOpen) this.#database.close()
  }

  #open(): DatabaseSyncInstance {
    const { file } = this
    const database = this.#explaining(() => openDatabase(file, this.#migrations, this.tables))
    this.#inode = statOf(file)?.ino
    this.isDamaged = false
    this.openings++
    this.chunkSessions = new Int32Array()
    Store.#opened.add(this)
    return database
  }

  #transaction<Result>(begin: string, work: () => Result): Result {
    if (this.#database.isTransaction) return work()
    this.#explaining(() => this.#database.exec(begin))
    try {
      this.checkFormat()
      const result = work()
      this.#explaining(() => this.#database.exec('COMMIT'))
      return result
    } finally {
      if (this.#database.isTransaction) this.#database.exec('ROLLBACK')
    }
  }

  #prepared(sql: string): StatementSyncInstance {
    let statement = this.#statements.get(sql)
    if (!statement) {
      statement = this.#database.prepare(sql)
      this.#statements.set(sql, statement)
    }
    return statement
  }

  #explaining<Result>(work: () => Result): Result {
    try {
      return work()
    } catch (error) {
      throw this.#failure(error)
    }
  }

  #failure(error: unknown): Error {
    const failure = explained(error, this.folder)
    this.isDamaged ||= isDamage(failure)
    return failure
  }
}
