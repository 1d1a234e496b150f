// The two full-text tables. A row is one slot of a heading or of a chunk: see model/search/postings.ts.
import { memoize } from '../../model/memoize.ts'
import { type Postings, SLOTS } from '../../model/search/postings.ts'
import type { WordIndex } from '../../model/search/rank.ts'
import { successors } from './sessions.ts'
import type { Store } from './store.ts'

type Table = 'text_words' | 'heading_words'

/**
 * Collects one transaction's changes to a table and applies them together at the end. FTS5 writes out a new segment
 * whenever rows arrive out of order or other statements come between them.
 */
export class WordChanges {
  readonly #table: Table
  readonly #removed = new Set<number>()
  readonly #added = new Map<number, Postings>()

  constructor(table: Table) {
    this.#table = table
  }

  add(key: number, postings: Postings): void {
    this.#added.set(key, postings)
  }

  remove(key: number): void {
    if (!this.#added.delete(key)) this.#removed.add(key)
  }

  apply(store: Store): void {
    for (const key of this.#removed) {
      for (let slot = 0; slot < SLOTS; slot++)
        store.run(`DELETE FROM ${this.#table} WHERE rowid = ?`, key * SLOTS + slot)
    }
    const insert = `INSERT INTO ${this.#table} (rowid, words) VALUES (?, ?)`
    for (const [key, postings] of [...this.#added].sort((a, b) => a[0] - b[0])) {
      for (const [slot, words] of postings.entries()) if (words) store.run(insert, key * SLOTS + slot, words)
    }
  }
}

const REMEMBERED_WORDS = 64
const KNOWN = `SELECT json_group_array(value) FROM json_each(?)
  WHERE EXISTS (SELECT 1 FROM text_vocabulary WHERE term = value)
    OR EXISTS (SELECT 1 FROM heading_vocabulary WHERE term = value)`

/** Whether a word begins with `start`, and is not before `least`. */
function hasWordFrom(store: Store, vocabulary: string, least: string, start: string): boolean {
  const sql = `SELECT 1 FROM ${vocabulary} WHERE term >= ? AND term <= ? || char(0x10ffff) LIMIT 1`
  return store.get(sql, least, start) !== undefined
}

function lookUpIn(store: Store, table: Table, vocabulary: string): WordIndex['inText'] {
  const matching = memoize(
    (query: string) => store.list<number>(`SELECT json_group_array(rowid) FROM ${table}(?)`, query),
    REMEMBERED_WORDS,
  )
  const beginsAnother = (word: string): boolean => hasWordFrom(store, vocabulary, `${word}\u0001`, word)
  // A prefix takes FTS5 twice as long as a word, and most whole words are the start of no other.
  return (word, prefix) => matching(`"${word.replaceAll('"', '""')}"${prefix && beginsAnother(word) ? '*' : ''}`)
}

/** It caches its results, so it is valid only until the store changes. */
export function wordIndex(store: Store): WordIndex {
  const successorOf = successors(store)
  return {
    sessionCount: store.value<number>('SELECT max(key) FROM sessions') ?? 0,
    inHeadings: lookUpIn(store, 'heading_words', 'heading_vocabulary'),
    inText: lookUpIn(store, 'text_words', 'text_vocabulary'),
    sessionsOfChunks: (postings) => sessionsOfChunks(store, postings, successorOf),
    beginsAWord: (start) =>
      ['text_vocabulary', 'heading_vocabulary'].some((vocabulary) => hasWordFrom(store, vocabulary, start, start)),
    known: memoize((words: string[]) => store.list<string>(KNOWN, JSON.stringify(words)), REMEMBERED_WORDS),
  }
}

/** `postings` are in rising order. */
function sessionsOfChunks(store: Store, postings: number[], successorOf: Map<number, number>): number[] {
  const size = Math.floor((postings.at(-1) ?? 0) / SLOTS) + 1
  if (size > store.chunkSessions.length) {
    const larger = new Int32Array(size * 2)
    larger.set(store.chunkSessions)
    store.chunkSessions = larger
  }
  const known = store.chunkSessions
  const chunks = postings.map((posting) => Math.floor(posting / SLOTS))
  const unknown = chunks.filter((chunk) => !known[chunk])
  const sql = 'SELECT json_group_array((SELECT session FROM chunks WHERE key = value)) FROM json_each(?)'
  store.list<number>(sql, JSON.stringify(unknown)).forEach((session, at) => {
    known[unknown[at] ?? 0] = session
  })
  const sessions = chunks.map((chunk) => known[chunk] ?? 0)
  return successorOf.size > 0 ? sessions.map((session) => successorOf.get(session) ?? session) : sessions
}
