// Another process, such as the picker beside the daemon, may store a change first. That leaves nothing to read here,
// so such sessions are found by comparing their rows.

import { hashOf } from '../../model/hash.ts'
import type { Store } from '../store/store.ts'

const ROWS = `SELECT json_group_array(json_array(key,
  concat_ws(' ', listed, updated_at, source_gone, detail, project_path, branch, title))) FROM sessions`

export class StoredElsewhere {
  readonly #store: Store
  /** By session key. */
  #hashes: Map<number, number> | undefined
  #dataVersion = ''

  constructor(store: Store) {
    this.#store = store
  }

  /** The keys of the sessions that another process has changed since the last call. `known` changed in this one. */
  since(known: ReadonlySet<number>): number[] {
    const store = this.#store
    // Read first, so that a write which comes during the comparison is found by the next.
    const dataVersion = [store.openings, store.value('PRAGMA data_version')].join()
    const before = this.#hashes
    if (before && dataVersion === this.#dataVersion) {
      const among = `${ROWS} WHERE key IN (SELECT value FROM json_each(?))`
      const rows = known.size > 0 ? store.list<Row>(among, JSON.stringify([...known])) : []
      for (const [key, hash] of hashesOf(rows)) before.set(key, hash)
      return []
    }
    this.#hashes = hashesOf(store.list<Row>(ROWS))
    this.#dataVersion = dataVersion
    return before ? [...this.#hashes].flatMap(([key, hash]) => (before.get(key) === hash ? [] : key)) : []
  }

  /** For when any session counts as changed anyway. */
  forget(): void {
    this.#hashes = undefined
  }
}

type Row = [key: number, text: string]

const hashesOf = (rows: Row[]): Map<number, number> => new Map(rows.map(([key, text]) => [key, hashOf(text)[0]]))
