// Scores sessions against a query, from the index alone. A session may have one word in its title and the next in any
// turn, and one that lacks a word only misses what that word would add.
import { type ChunkScores, scoreChunks } from './chunks.ts'
import {
  formVariants,
  nearSpellings,
  pairTerms,
  type QueryVariant,
  type Term,
  uncovered,
  VAGUE_WEIGHT,
} from './query.ts'
import type { Scores } from './scores.ts'
import { asWholeWord } from './snippet.ts'
import { matchTerm, type TermMatch, type WordIndex } from './term-match.ts'
import { isUnspaced } from './words.ts'

export interface RankedTerm extends TermMatch {
  term: Term
  /** Higher for a rarer word. */
  weight: number
}

export interface Ranking {
  scores: Scores
  /** Those that were looked up, which filler words are not. */
  terms: RankedTerm[]
  /** The words that matched, for highlighting. */
  needles: string[]
  /** The words that a session lacks, as typed. */
  missingFrom(session: number): string[]
  /** It has every word, or another form of it. */
  hasAll(session: number): boolean
  chunksOf: ChunkScores['of']
}

export interface RankOptions {
  titlesOnly?: boolean | undefined
  /** Only sessions with every word, filler too, and no guesses at what was meant. */
  asTypedOnly?: boolean
  /** The words that name a time, and the sessions of that time, which need not have them. */
  time?: { words: string[]; sessions: number[] } | undefined
}

/** A word in more sessions than this is meant as typed. */
const TYPO_SESSIONS = 10
/** No session has all of a longer query anyway, so that is no sign of a typo. */
const TYPO_TERMS = 3
const RARITY = { floor: 0.4, power: 0.8 }
/** These two add to a score as a word's worth does. */
const IN_ONE_CHUNK = 0.5
const OF_THE_TIME = 5

export function rank(query: Term[], index: WordIndex, { titlesOnly, asTypedOnly, time }: RankOptions): Ranking {
  const ofTime = new Set(time?.sessions)
  const namesTime = (term: Term): boolean => !!time?.words.includes(term.text)
  const has = ({ term, worth }: RankedTerm, session: number): boolean =>
    !!worth[session] || (ofTime.has(session) && namesTime(term))
  const distinct = [...new Map(query.map((term) => [term.text, term])).values()]
  const variantsOf = (term: Term): QueryVariant[] =>
    [...term.variants, ...formVariants(term, index.known)].filter(({ isGuess }) => !(isGuess && asTypedOnly))
  const ranked = (term: Term, variants: QueryVariant[]): RankedTerm => {
    const match = matchTerm(variants, index, titlesOnly)
    return {
      ...match,
      term,
      weight: (namesTime(term) ? VAGUE_WEIGHT : term.weight) * rarity(match.count, index.sessionCount),
    }
  }
  const asTyped = distinct
    .filter(({ isFiller }) => asTypedOnly || !isFiller)
    .map((term) => ranked(term, variantsOf(term)))
  const hasAll = (session: number): boolean => asTyped.every((each) => has(each, session))

  const guessed = (each: RankedTerm): RankedTerm[] => {
    if (asTypedOnly || namesTime(each.term)) return [each]
    const pairs = pairTerms(each.term)
    if (pairs.length > 1) return pairs.map((pair) => ranked(pair, pair.variants))
    const near = nearSpellings(each.term, index.known)
    return [near.length > 0 ? ranked(each.term, [...variantsOf(each.term), ...near]) : each]
  }
  let terms = asTyped.flatMap((each) => (each.count > 0 ? each : guessed(each)))
  // A typo is in the index too if the user once made it in a prompt.
  const isRare = (each: RankedTerm): boolean => each.count <= TYPO_SESSIONS && asTyped.includes(each)
  if (terms.length > 1 && terms.length <= TYPO_TERMS && terms.some(isRare) && !areTogether(terms)) {
    const forgiven = terms.flatMap((each) => (each.count > 0 && isRare(each) ? guessed(each) : each))
    if (areTogether(forgiven)) terms = forgiven
  }

  const chunks = scoreChunks(terms, index.sessionCount)
  const scores = new Float64Array(index.sessionCount + 1)
  for (const term of terms) addTo(scores, term.worth, term.weight)
  if (terms.length > 1) addTo(scores, chunks.best, IN_ONE_CHUNK)
  // With something else to go by, the time alone finds nothing.
  const isTimeEnough = terms.every(({ term }) => namesTime(term) || term.weight < 1)
  const forTime = OF_THE_TIME * rarity(ofTime.size, index.sessionCount)
  for (const key of ofTime) if (scores[key] || isTimeEnough) scores[key] = (scores[key] ?? 0) + forTime
  if (asTypedOnly) for (const { worth } of terms) keepOnly(scores, worth)

  function missingFrom(session: number): string[] {
    const present = terms.filter((each) => has(each, session)).map(({ term }) => term.text)
    const lacked = terms.filter((each) => !has(each, session)).map(({ term }) => term.typed)
    return [...new Set(lacked)].flatMap((typed) => (isUnspaced(typed) ? uncovered(typed, present) : typed))
  }
  return {
    scores,
    terms,
    needles: [...new Set([...terms.flatMap(({ needles }) => [...needles.keys()]), ...fillerNeedles(query)])],
    missingFrom,
    hasAll,
    chunksOf: chunks.of,
  }
}

/** Whether any one session has them all. */
const areTogether = (terms: RankedTerm[]): boolean =>
  !!terms[0]?.worth.some((own, key) => own && terms.every(({ worth }) => worth[key]))

/** Filler words are marked only where they stand as typed, beside another word. */
function fillerNeedles(query: Term[]): string[] {
  return query.slice(1).flatMap(({ text, isFiller }, at) => {
    const before = query[at]
    return before && before.isFiller !== isFiller ? asWholeWord(`${before.text} ${text}`) : []
  })
}

/** BM25's inverse document frequency, flattened: a rare word may be the one that was misremembered. */
function rarity(count: number, sessions: number): number {
  return (RARITY.floor + Math.log(1 + (sessions - count + 0.5) / (count + 0.5))) ** RARITY.power
}

function addTo(scores: Scores, worth: Float32Array, weight: number): void {
  for (let key = 0; key < scores.length; key++) scores[key] = (scores[key] ?? 0) + weight * (worth[key] ?? 0)
}

function keepOnly(scores: Scores, kept: Float32Array): void {
  for (let key = 0; key < scores.length; key++) if (!kept[key]) scores[key] = 0
}
