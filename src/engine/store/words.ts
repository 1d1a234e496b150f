// The two full-text tables. A row is one slot of a heading or of a chunk: see model/search/postings.ts.
import { memoize } from '../../model/memoize.ts'
import { type Postings, SLOTS } from '../../model/search/postings.ts'
import type { WordIndex } from '../../model/search/term-match.ts'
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
const VOCABULARIES = ['text_vocabulary', 'heading_vocabulary']

/** The first word that is not before `least`. */
function wordFrom(store: Store, vocabulary: string, least: string): string | undefined {
  return store.value(`SELECT term FROM ${vocabulary} WHERE term >= ? LIMIT 1`, least)
}

/** Most of the words are made up. Asking for the next word of the index rules out all those before it at once. */
function knownWords(store: Store, words: string[]): string[] {
  // In the index's order, which for characters past U+FFFF is not that of JavaScript's strings.
  const isOrdered = !/[\ud800-\uffff]/.test(words.join(''))
  const known = new Set<string>()
  const sorted = [...new Set(words)].sort()
  for (const vocabulary of VOCABULARIES) {
    let next: string | undefined = ''
    for (const word of sorted) {
      if (known.has(word)) continue
      if (!isOrdered || (next !== undefined && next < word)) next = wordFrom(store, vocabulary, word)
      if (next === word) known.add(word)
    }
  }
  return [...known]
}

function lookUpIn(store: Store, table: Table, vocabulary: string): WordIndex['inText'] {
  const matching = memoize(
    (query: string) => store.list<number>(`SELECT json_group_array(rowid) FROM ${table}(?)`, query),
    REMEMBERED_WORDS,
  )
  const beginsAnother = (word: string): boolean => !!wordFrom(store, vocabulary, `${word}\u0001`)?.startsWith(word)
  // A prefix takes FTS5 twice as long as a word, and most whole words are the start of no other.
  return (word, prefix) => matching(`"${word.replaceAll('"', '""')}"${prefix && beginsAnother(word) ? '*' : ''}`)
}

/** It caches its results, so it is valid only until the store changes. */
export function wordIndex(store: Store): WordIndex {
  const successorOf = successors(store)
  const sessionCount = store.value<number>('SELECT max(key) FROM sessions') ?? 0
  return {
    sessionCount,
    inHeadings: lookUpIn(store, 'heading_words', 'heading_vocabulary'),
    inText: lookUpIn(store, 'text_words', 'text_vocabulary'),
    sessionsOfChunks: (postings) => sessionsOfChunks(store, postings, successorOf),
    titleLengths: memoize((over: number) => titleLengths(store, sessionCount, over), 1),
    known: memoize((words: string[]) => knownWords(store, words), REMEMBERED_WORDS),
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
  const unknown: number[] = []
  const sessions = new Array<number>(postings.length)
  const fill = (): void => {
    for (let at = 0; at < postings.length; at++) {
      const chunk = Math.floor((postings[at] ?? 0) / SLOTS)
      sessions[at] = known[chunk] ?? 0
      if (!sessions[at]) unknown.push(chunk)
    }
  }
  fill()
  if (unknown.length > 0) {
    const sql = 'SELECT json_group_array((SELECT session FROM chunks WHERE key = value)) FROM json_each(?)'
    const found = store.list<number>(sql, JSON.stringify(unknown))
    for (let at = 0; at < found.length; at++) known[unknown[at] ?? 0] = found[at] ?? 0
    fill()
  }
  return successorOf.size > 0 ? sessions.map((session) => successorOf.get(session) ?? session) : sessions
}

function titleLengths(store: Store, sessionCount: number, over: number): Uint16Array {
  const lengths = new Uint16Array(sessionCount + 1)
  const sql = `SELECT json_array(json_group_array(key), json_group_array(length(title))) FROM sessions
    WHERE length(title) > ?`
  const [keys = [], found = []] = store.list<number[]>(sql, over)
  for (let at = 0; at < keys.length; at++) lengths[keys[at] ?? 0] = found[at] ?? 0
  return lengths
}
