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
  /** By session, and 0 for a title of no more than `over` characters. */
  titleLengths(over: number): Uint16Array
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

export const isPrefixInText = (word: string): boolean => word.length >= TEXT_PREFIX_CHARS || isUnspaced(word)

export function matchTerm(variants: QueryVariant[], index: WordIndex, titlesOnly = false): TermMatch {
  const hits: TextHits[] = []
  const needles = new Map<string, number>()
  const looked = new Set<number[]>()

  function matchWord(word: string, { prefix, likelihood, words }: QueryVariant): Worths | undefined {
    const inText = !titlesOnly && (!prefix || isPrefixInText(word))
    const postings = inText ? index.inText(word, prefix) : []
    const headings = index.inHeadings(word, prefix)
    // The start of no other word has the very same answers.
    if (prefix && looked.has(headings) && (!inText || looked.has(postings))) {
      if (inText && needles.delete(asWholeWord(word))) needles.set(word, 1)
      return undefined
    }
    looked.add(postings).add(headings)
    const sessions = index.sessionsOfChunks(postings)
    hits.push({ postings, sessions, factor: likelihood / words.length })
    const own = noWorths(index)
    addText(own, postings, sessions)
    addHeadings(own, titlesOnly ? headings.filter(isTitle) : headings, index)
    // Where "ci" is a word, a title with "city" must not get every "circle" marked.
    const isMarked = own.found.length > 0 && (!prefix || isPrefixInText(word) || needles.size === 0)
    if (isMarked) needles.set(prefix || isUnspaced(word) ? word : asWholeWord(word), likelihood)
    return own
  }

  let all: Worths | undefined
  for (const variant of variants) {
    const each = variant.words.flatMap((word) => matchWord(word, variant) ?? [])
    const own = each.length > 1 ? meanOfAll(each, index) : each[0]
    if (!all && variant.likelihood === 1) all = own
    else if (own) all = withVariant(all ?? noWorths(index), own, variant)
  }
  const { worth, found } = all ?? noWorths(index)
  return { worth, count: found.length, hits, needles }
}

interface Worths {
  worth: Float32Array
  /** The sessions whose worth is not 0. */
  found: number[]
}

const noWorths = ({ sessionCount }: WordIndex): Worths => ({ worth: new Float32Array(sessionCount + 1), found: [] })

const isTitle = (posting: number): boolean => posting % SLOTS === TITLE_SLOT

/** A long title is a first prompt, greeting and all, and says less with each word. */
export const titleWorth = (length: number): number => (length > TITLE_CHARS ? (TITLE_CHARS / length) ** 2 : 1)

function addText({ worth, found }: Worths, postings: number[], sessions: number[]): void {
  for (let at = 0; at < postings.length; at++) {
    const session = sessions[at] ?? 0
    const here = TEXT_WORTH[(postings[at] ?? 0) % SLOTS] ?? 0
    const before = worth[session]
    if (!before) found.push(session)
    worth[session] = before ? Math.min(Math.max(before, here) + REPEAT_BONUS, MAX_TEXT_WORTH) : here
  }
}

function addHeadings({ worth, found }: Worths, postings: number[], index: WordIndex): void {
  const lengths = postings.length > 0 ? index.titleLengths(TITLE_CHARS) : []
  for (let at = 0; at < postings.length; at++) {
    const posting = postings[at] ?? 0
    const session = Math.floor(posting / SLOTS)
    const here = (HEADING_WORTH[posting % SLOTS] ?? 0) * (isTitle(posting) ? titleWorth(lengths[session] ?? 0) : 1)
    const before = worth[session] ?? 0
    if (!before) found.push(session)
    worth[session] = Math.max(here, before) + Math.min(here, before) * SECOND_PLACE
  }
}

function withVariant(all: Worths, { worth, found }: Worths, { prefix, likelihood }: QueryVariant): Worths {
  // A prefix counts the word itself again.
  const share = prefix ? 0 : SECOND_PLACE
  for (let at = 0; at < found.length; at++) {
    const session = found[at] ?? 0
    const here = likelihood * (worth[session] ?? 0)
    const before = all.worth[session] ?? 0
    if (!before) all.found.push(session)
    all.worth[session] = Math.max(here, before) + Math.min(here, before) * share
  }
  return all
}

/** Of the sessions that are in every list. */
function meanOfAll(lists: Worths[], index: WordIndex): Worths {
  const { worth } = noWorths(index)
  const found = lists[0]?.found.filter((session) => lists.every((list) => list.worth[session])) ?? []
  for (const session of found) {
    worth[session] = lists.reduce((sum, list) => sum + (list.worth[session] ?? 0), 0) / lists.length
  }
  return { worth, found }
}
