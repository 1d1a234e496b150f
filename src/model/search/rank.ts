// Scores sessions against a query. A session may have one word in its title and the next in any turn.
import { HEADING_WORTH, SLOTS, TEXT_WORTH, TITLE_SLOT } from './postings.ts'
import { lastResorts, type QueryVariant, type Term, type Vocabulary } from './query.ts'
import { isUnspaced } from './words.ts'

/** Lookups give `key * SLOTS + slot`, where the key is a session's for a heading and a chunk's for text. */
export interface WordIndex extends Vocabulary {
  /** The highest key of a session. */
  sessionCount: number
  inHeadings(word: string, prefix: boolean): number[]
  inText(word: string, prefix: boolean): number[]
  sessionsOfChunks(postings: number[]): number[]
}

export interface Ranking {
  scores: Scores
  /** The words that matched, for highlighting. */
  needles: string[]
  /** No session has the query as typed: these have a near spelling, or only some of its words. */
  isGuess: boolean
  /** For each of the sessions, its chunks of text that match, best first. */
  chunksOf(sessions: number[]): number[][]
}

/** A shorter prefix would match most of the text, slowly and to no purpose. */
const TEXT_PREFIX_CHARS = 3
/** A word in more sessions than this is meant as typed. */
const TYPO_SESSIONS = 10
const REPEAT_BONUS = 0.1
const MAX_TEXT_WORTH = 2.1

export interface RankOptions {
  titlesOnly?: boolean | undefined
  /** No near spellings, and no word left out. */
  asTypedOnly?: boolean
}

export function rank(terms: Term[], index: WordIndex, { titlesOnly, asTypedOnly }: RankOptions): Ranking {
  const needles = new Set<string>()
  const textHits: { postings: number[]; sessions: number[]; weight: number }[] = []

  const noScores = (): Scores => new Float64Array(index.sessionCount + 1)

  function scoreWord(word: string, { prefix, likelihood }: QueryVariant): Scores {
    const worth = noScores()
    const asPrefix = prefix && (word.length >= TEXT_PREFIX_CHARS || isUnspaced(word))
    const postings = titlesOnly || (prefix && !asPrefix) ? [] : index.inText(word, prefix)
    const sessions = index.sessionsOfChunks(postings)
    for (let at = 0; at < postings.length; at++) {
      const session = sessions[at] ?? 0
      const here = TEXT_WORTH[(postings[at] ?? 0) % SLOTS] ?? 0
      const before = worth[session]
      worth[session] = before ? Math.min(Math.max(before, here) + REPEAT_BONUS, MAX_TEXT_WORTH) : here
    }
    for (const posting of index.inHeadings(word, prefix)) {
      if (titlesOnly && posting % SLOTS !== TITLE_SLOT) continue
      const session = Math.floor(posting / SLOTS)
      const here = HEADING_WORTH[posting % SLOTS] ?? 0
      const before = worth[session] ?? 0
      worth[session] = Math.max(here, before) + Math.min(here, before) / 4
    }
    const count = countOf(worth)
    const weight = likelihood * Math.log(1 + (index.sessionCount + 1) / (count + 0.5))
    for (let key = 0; key < worth.length; key++) worth[key] = (worth[key] ?? 0) * weight
    if (count > 0) needles.add(word)
    textHits.push({ postings, sessions, weight })
    return worth
  }

  function scoreVariants(variants: QueryVariant[]): Scores {
    const best = noScores()
    for (const variant of variants) {
      const { words, needs } = variant
      const sums = sumOf(
        words.map((word) => scoreWord(word, variant)),
        needs,
      )
      for (let key = 0; key < sums.length; key++) best[key] = Math.max(best[key] ?? 0, (sums[key] ?? 0) / words.length)
    }
    return best
  }

  const distinct = [...new Map(terms.map((term) => [term.text, term])).values()]
  const forgiven = (term: Term): Scores => scoreVariants(lastResorts(term, index))
  const asTyped = distinct.map((term) => {
    const scores = scoreVariants(term.variants)
    return { term, scores, count: countOf(scores) }
  })
  let byTerm = asTyped.map(({ term, scores, count }) => (count > 0 || asTypedOnly ? scores : forgiven(term)))
  let scores = sumOf(byTerm, byTerm.length)
  const isGuess = !asTypedOnly && (!scores.some(Boolean) || asTyped.some(({ count }) => count === 0))
  if (isGuess && !scores.some(Boolean)) {
    // A typo is in the index too if the user once made it in a prompt.
    byTerm = asTyped.map(({ term, scores, count }, at) =>
      count > 0 && count <= TYPO_SESSIONS
        ? forgiven(term).map((score, key) => scores[key] || score)
        : (byTerm[at] ?? scores),
    )
    scores = sumOf(byTerm, byTerm.length)
  }
  // People misremember a word or two of a longer phrase.
  if (isGuess && !scores.some(Boolean)) scores = sumOf(byTerm, Math.ceil((byTerm.length * 2) / 3))

  function chunksOf(wanted: number[]): number[][] {
    const worths = wanted.map(() => new Map<number, number>())
    const places = new Int32Array(index.sessionCount + 1).fill(-1)
    for (const [place, session] of wanted.entries()) places[session] = place
    for (const { postings, sessions, weight } of textHits) {
      for (let at = 0; at < sessions.length; at++) {
        const place = places[sessions[at] ?? 0] ?? -1
        if (place < 0) continue
        const [posting, worth] = [postings[at] ?? 0, worths[place]]
        const chunk = Math.floor(posting / SLOTS)
        worth?.set(chunk, (worth.get(chunk) ?? 0) + weight * (TEXT_WORTH[posting % SLOTS] ?? 0))
      }
    }
    return worths.map((worth) => [...worth].sort((a, b) => b[1] - a[1]).map(([chunk]) => chunk))
  }
  return { scores, needles: [...needles], isGuess, chunksOf }
}

/** By session, the chunks that have every word. */
export function chunksWithAll(terms: Term[], index: WordIndex): Map<number, number[]> {
  const chunkOf = (posting: number): number => Math.floor(posting / SLOTS)
  let postings: number[] | undefined
  for (const word of new Set(terms.flatMap(({ variants }) => variants[0]?.words ?? []))) {
    const before = postings && new Set(postings.map(chunkOf))
    postings = index.inText(word, false).filter((posting) => before?.has(chunkOf(posting)) ?? true)
  }
  const chunks = new Map<number, number[]>()
  for (const [at, session] of index.sessionsOfChunks(postings ?? []).entries()) {
    chunks.set(session, [...(chunks.get(session) ?? []), chunkOf(postings?.[at] ?? 0)])
  }
  return chunks
}

/** A score for each session, by its key; 0 for one that does not match. Dense, since a common word is in them all. */
export type Scores = Float64Array

function countOf(scores: Scores): number {
  let count = 0
  for (let key = 0; key < scores.length; key++) if (scores[key]) count++
  return count
}

export function keysOf(scores: Scores): number[] {
  const keys: number[] = []
  for (let key = 0; key < scores.length; key++) if (scores[key]) keys.push(key)
  return keys
}

/** The total of each session that is in at least `needs` of the lists. */
function sumOf(lists: Scores[], needs: number): Scores {
  const [first = new Float64Array()] = lists
  if (lists.length <= 1) return first
  const totals = new Float64Array(first.length)
  const counts = new Uint8Array(first.length)
  for (const list of lists) {
    for (let key = 0; key < list.length; key++) {
      const score = list[key]
      if (!score) continue
      totals[key] = (totals[key] ?? 0) + score
      counts[key] = (counts[key] ?? 0) + 1
    }
  }
  for (let key = 0; key < totals.length; key++) if ((counts[key] ?? 0) < needs) totals[key] = 0
  return totals
}

/** Scores within about a tenth of each other are as good as equal, and the later session goes first. */
export function grade(score: number): number {
  return Math.round(Math.log(score) * 10)
}

/** The `count` best of `latestFirst`, in order. */
export function bestOf(latestFirst: number[], scores: Scores, count: number): number[] {
  const byGrade = new Map<number, number[]>()
  for (const key of latestFirst) {
    const own = grade(scores[key] ?? 0)
    const equals = byGrade.get(own)
    if (!equals) byGrade.set(own, [key])
    else if (equals.length < count) equals.push(key)
  }
  return [...byGrade]
    .sort((a, b) => b[0] - a[0])
    .flatMap(([, keys]) => keys)
    .slice(0, count)
}
