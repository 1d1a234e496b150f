// What the index says of one term of a query: how much it is worth in each session, and in each chunk of text.
import { HEADING_WORTH, SLOTS, TEXT_WORTH, TITLE_SLOT } from './postings.ts'
import type { Known, QueryVariant } from './query.ts'
import { asWholeWord } from './snippet.ts'
import { isUnspaced } from './words.ts'

/** Lookups give `key * SLOTS + slot`, in rising order. The key is a session's for a heading and a chunk's for text. */
export interface WordIndex {
  /** The highest key of a session. */
  sessionCount: number
  known: Known
  inHeadings(word: string, prefix: boolean): number[]
  inText(word: string, prefix: boolean): number[]
  sessionsOfChunks(postings: number[]): number[]
  titleLengths(sessions: number[]): number[]
}

export interface TextHits {
  postings: number[]
  /** One for each posting. */
  sessions: number[]
  factor: number
}

export interface TermMatch {
  /** By session; 0 where it is absent. Dense, since a common word is in them all. */
  worth: Float32Array
  /** By session: 1 where a variant matched that is no guess. */
  isSure: Uint8Array
  /** How many sessions have it. */
  count: number
  hits: TextHits[]
  /** The words that matched, as `highlightsIn` takes them, with their likelihoods. */
  needles: Map<string, number>
}

/** A shorter prefix would match most of the text, slowly and to no purpose. */
const TEXT_PREFIX_CHARS = 3
/** For each further chunk that has the word. */
const REPEAT_BONUS = 0.1
const MAX_TEXT_WORTH = 2.2
/** The share that a word's lesser match adds: its other form, or the text beside the heading. */
const SECOND_PLACE = 0.25
const TITLE_CHARS = 50

export function matchTerm(variants: QueryVariant[], index: WordIndex, titlesOnly = false): TermMatch {
  const size = index.sessionCount + 1
  const match: TermMatch = {
    worth: new Float32Array(size),
    isSure: new Uint8Array(size),
    count: 0,
    hits: [],
    needles: new Map(),
  }
  const { worth, isSure, hits, needles } = match
  const looked = new Set<number[]>()

  /** Gives the sessions that have the word, and leaves its worth for each in `own`. */
  function matchWord(word: string, { prefix, likelihood, words }: QueryVariant, own: Float32Array): number[] {
    const inText = !titlesOnly && (!prefix || word.length >= TEXT_PREFIX_CHARS || isUnspaced(word))
    const postings = inText ? index.inText(word, prefix) : []
    const headings = index.inHeadings(word, prefix)
    // The start of no other word has the very same answers.
    if (prefix && looked.has(headings) && (!inText || looked.has(postings))) {
      if (inText && needles.delete(asWholeWord(word))) needles.set(word, 1)
      return []
    }
    looked.add(postings).add(headings)
    const sessions = index.sessionsOfChunks(postings)
    hits.push({ postings, sessions, factor: likelihood / words.length })
    const found = addText(postings, sessions, own)
    addHeadings(titlesOnly ? headings.filter(isTitle) : headings, index, own, found)
    if (found.length > 0) needles.set(prefix || isUnspaced(word) ? word : asWholeWord(word), likelihood)
    return found
  }

  for (const variant of variants) {
    const { words, prefix, likelihood, isGuess } = variant
    const each = words.map(() => new Float32Array(size))
    const [found = []] = words.map((word, at) => matchWord(word, variant, each[at] as Float32Array))
    for (let at = 0; at < found.length; at++) {
      const session = found[at] ?? 0
      const here = likelihood * meanOfAll(each, session)
      if (!here) continue
      const before = worth[session] ?? 0
      if (!before) match.count++
      // A prefix counts the word itself again.
      worth[session] = Math.max(here, before) + (prefix ? 0 : Math.min(here, before) * SECOND_PLACE)
      if (!isGuess) isSure[session] = 1
    }
  }
  return match
}

const isTitle = (posting: number): boolean => posting % SLOTS === TITLE_SLOT

function addText(postings: number[], sessions: number[], worth: Float32Array): number[] {
  const found: number[] = []
  for (let at = 0; at < postings.length; at++) {
    const session = sessions[at] ?? 0
    const here = TEXT_WORTH[(postings[at] ?? 0) % SLOTS] ?? 0
    const before = worth[session]
    if (!before) found.push(session)
    worth[session] = before ? Math.min(Math.max(before, here) + REPEAT_BONUS, MAX_TEXT_WORTH) : here
  }
  return found
}

function addHeadings(postings: number[], index: WordIndex, worth: Float32Array, found: number[]): void {
  const lengths = index.titleLengths(postings.filter(isTitle).map((posting) => Math.floor(posting / SLOTS)))
  let titles = 0
  for (const posting of postings) {
    const session = Math.floor(posting / SLOTS)
    // A long title is a first prompt, greeting and all, and says less with each word.
    const dilution = isTitle(posting) ? Math.max(1, (lengths[titles++] ?? 0) / TITLE_CHARS) ** 2 : 1
    const here = (HEADING_WORTH[posting % SLOTS] ?? 0) / dilution
    const before = worth[session] ?? 0
    if (!before) found.push(session)
    worth[session] = Math.max(here, before) + Math.min(here, before) * SECOND_PLACE
  }
}

/** 0 unless the session is in every list. */
function meanOfAll(lists: Float32Array[], session: number): number {
  let sum = 0
  for (let at = 0; at < lists.length; at++) {
    const here = lists[at]?.[session]
    if (!here) return 0
    sum += here
  }
  return sum / lists.length
}
