// The index keeps no positions or counts. Instead each word of a text is filed in one of a few slots, by how much
// it matters there, which makes the index a fraction of the size and a lookup a plain list of numbers.
import type { Entry, EntryKind } from '../fragment.ts'
import { eachWord, MAX_WORD_CHARS } from './words.ts'

export const SLOTS = 4

/** What a match is worth, by slot. */
export const TEXT_WORTH = [0.6, 0.9, 1.3, 1.9]
export const HEADING_WORTH = [3.2, 2.4, 2.2, 0.6]
export const TITLE_SLOT = 0
export const PATHS_SLOT = 3

/** A word that was only printed stays in the lowest slot, however often a failing command repeats it. */
const KIND_WEIGHT: Record<EntryKind, number> = { prompt: 3, file: 2, note: 1, reply: 1, command: 1, output: 0 }
const USUAL_CHARS = 16_000

/** Space-separated words, for each slot. */
export type Postings = string[]

export function textPostings(entries: Entry[]): Postings {
  const tally = new WordTally()
  let chars = 0
  for (const [kind, , text] of entries) {
    if (kind !== 'output') chars += text.length
    tally.add(text, KIND_WEIGHT[kind])
  }

  // As in BM25, a mention counts for less in a long text.
  const dilution = 0.5 + (0.5 * chars) / USUAL_CHARS
  const slots: string[][] = [[], [], [], []]
  tally.words.forEach((word, index) => {
    const share = (tally.weights[index] ?? 0) / dilution
    slots[share < 1 ? 0 : share < 2.5 ? 1 : share < 7 ? 2 : 3]?.push(word)
  })
  return slots.map((words) => words.join(' '))
}

export interface Heading {
  title: string | null
  project: string | null
  branch: string | null
  client: string
  id: string
  cwd: string | null
  source: string | null
}

export function headingPostings({ title, project, branch, client, id, cwd, source }: Heading): Postings {
  return [[title], [project, branch, client], [id], [cwd, source]].map((texts) => {
    const tally = new WordTally()
    tally.add(texts.join(' '), 1)
    return tally.words.join(' ')
  })
}

const [GAP, PLAIN, PAIRED, OTHER] = [0, 1, 2, 4]
const [FIRST_HANGUL, LAST_HANGUL] = [0xac00, 0xd7a3]
let kindTable: Uint8Array | undefined

/** Cuts as `ROUGH_WORD` does, and also at the commonest marks between Chinese words. */
function newKindTable(): Uint8Array {
  const table = new Uint8Array(0x10000)
  const mark = (kind: number, ...ranges: string[]): void => {
    for (const range of ranges) table.fill(kind, range.charCodeAt(0), range.charCodeAt(range.length - 1) + 1)
  }
  mark(PLAIN, 'a-z', '0-9')
  mark(OTHER, 'A-Z', '\u00aa-\uffff')
  mark(PAIRED, '\u3041-\u3096', '\u30a1-\u30fa', '\u30fc', '\u3400-\u9fff', '\uac00-\ud7a3')
  mark(GAP, ...'、。，！？：；（）')
  return table
}

const nextHash = (hash: number, code: number): number => Math.imul(hash ^ code, 0x01000193)

/**
 * Counts the words of a text. A first index does this for millions, and a Map takes three times as long: here a plain
 * word that has been met before is found without being cut out of the text.
 */
export class WordTally {
  readonly words: string[] = []
  readonly weights: number[] = []
  readonly #hashes: number[] = []
  /** Open addressing: each place holds 1 + a word's index, or 0. */
  #places = new Int32Array(256)

  add(text: string, weight: number): void {
    const addWord = (word: string): void => {
      let hash = 0
      for (let at = 0; at < word.length; at++) hash = nextHash(hash, word.charCodeAt(at))
      this.#count(word, 0, word.length, hash, weight)
    }
    kindTable ??= newKindTable()
    const table = kindTable
    for (let at = 0, start = 0, hash = 0, kinds = GAP; at <= text.length; at++) {
      const code = at < text.length ? text.charCodeAt(at) : 0
      const kind = table[code] ?? GAP
      if (kind !== GAP) {
        hash = nextHash(hash, code)
        kinds |= kind
        continue
      }
      if (kinds === PLAIN && at - start <= MAX_WORD_CHARS) this.#count(text, start, at, hash, weight)
      else if (kinds === PAIRED) this.#countPairs(text, start, at, weight)
      else if (kinds !== GAP) eachWord(text.slice(start, at), addWord)
      start = at + 1
      hash = 0
      kinds = GAP
    }
  }

  /** As `eachWord` does for a run without spaces. */
  #countPairs(text: string, start: number, end: number, weight: number): void {
    for (let at = start; at < end - 1; at++) {
      this.#count(text, at, at + 2, nextHash(nextHash(0, text.charCodeAt(at)), text.charCodeAt(at + 1)), weight)
    }
    const last = text.charCodeAt(end - 1)
    const isParticle = end - start > 1 && last >= FIRST_HANGUL && last <= LAST_HANGUL
    if (!isParticle) this.#count(text, end - 1, end, nextHash(0, last), weight)
  }

  #count(text: string, start: number, end: number, fullHash: number, weight: number): void {
    // Small enough for V8 to keep as an integer.
    const hash = fullHash >>> 2
    const mask = this.#places.length - 1
    let place = hash & mask
    for (let held = this.#places[place]; held; held = this.#places[place]) {
      if (this.#hashes[held - 1] === hash && isAt(this.words[held - 1] ?? '', text, start, end)) {
        this.weights[held - 1] = (this.weights[held - 1] ?? 0) + weight
        return
      }
      place = (place + 1) & mask
    }
    this.#places[place] = this.words.push(text.slice(start, end))
    this.weights.push(weight)
    this.#hashes.push(hash)
    if (this.words.length * 2 > mask) this.#grow()
  }

  #grow(): void {
    this.#places = new Int32Array(this.#places.length * 8)
    const mask = this.#places.length - 1
    this.#hashes.forEach((hash, index) => {
      let place = hash & mask
      while (this.#places[place]) place = (place + 1) & mask
      this.#places[place] = index + 1
    })
  }
}

function isAt(word: string, text: string, start: number, end: number): boolean {
  if (word.length !== end - start) return false
  for (let at = start; at < end; at++) if (word.charCodeAt(at - start) !== text.charCodeAt(at)) return false
  return true
}
