// A search by a query's words and phrases.

import type { Passage } from '../../model/search/passage.ts'
import { type Phrase, phraseOf, phrasesIn } from '../../model/search/phrase.ts'
import { parseQuery, splitsOf, type Term } from '../../model/search/query.ts'
import { type Ranking, type RankOptions, rank } from '../../model/search/rank.ts'
import { bestOf, keysOf, type Scores } from '../../model/search/scores.ts'
import { timeNamedIn } from '../../model/search/when.ts'
import type { SearchRequest } from '../api.ts'
import type { Perch } from '../perch.ts'
import { filteredKeys, type RowFilter } from '../store/filter.ts'
import type { Store } from '../store/store.ts'
import { bestMatches, READ_CLOSELY } from './best.ts'
import type { SearchCache } from './cache.ts'
import { phraseSearch } from './phrases.ts'
import type { Choice } from './results.ts'

/** From this share of all sessions, going down the whole list is quicker than looking each one up. */
const MANY = 1 / 10

export function chooseByWords(perch: Perch, cache: SearchCache, request: SearchRequest, filter: RowFilter): Choice {
  if (!request.everyWord) return chosenBy(perch, cache, request, filter, false)
  const sure = chosenBy(perch, cache, request, filter, true)
  return sure.count > 0 ? sure : { ...chosenBy(perch, cache, request, filter, false), isGuess: true }
}

function chosenBy(
  { store, now }: Perch,
  cache: SearchCache,
  request: SearchRequest,
  filter: RowFilter,
  asTypedOnly: boolean,
): Choice {
  const { query = '', titlesOnly } = request
  const typed = parseQuery(query)
  const options = { titlesOnly, asTypedOnly, time: asTypedOnly ? undefined : timeIn(store, typed, now()) }
  const first = rank(typed, cache, options)
  const terms = asTypedOnly ? typed : typed.flatMap((term) => (isUnknown(term, first) ? inTwo(cache, term) : term))
  const isSplit = terms.length > typed.length
  const ranking = isSplit ? rank(terms, cache, options) : first

  const phrases = phrasesIn(query)
  const loose = matchingKeys(store, filter, ranking.scores)
  const { keys, places } = withPhrases(cache, request, phrases, loose, ranking.scores)
  const lackedBy = (key: number): string[] => phrases.flatMap(({ typed }, at) => (places[at]?.has(key) ? [] : typed))
  const hasPhrases = keys[0] !== undefined && lackedBy(keys[0]).length === 0
  if (asTypedOnly && !hasPhrases) return { chosen: [], count: 0 }
  const chosen = bestMatches(cache, keys, request, terms, ranking).map(({ key, passage, missing = [] }) => {
    const lacked = lackedBy(key)
    const phrased = places.map((each) => each.get(key)).find((place) => typeof place === 'object')
    return {
      key,
      passage: phrased && !passage?.range ? { ...phrased, range: undefined } : passage,
      missing: [...lacked.map((phrase) => `"${phrase}"`), ...missing.filter((word) => !lacked.includes(word))],
    }
  })
  const hasAll = (key: number): boolean => hasPhrases && !isSplit && ranking.hasAll(key)
  return {
    chosen,
    count: keys.length,
    keys,
    hasAll,
    needles: needlesOf(ranking, phrases, hasPhrases),
    isGuess: !keys.some(hasAll),
  }
}

/** Where the sessions have the phrases, a word of one is no match by itself. */
function needlesOf({ terms, needles }: Ranking, phrases: Phrase[], hasPhrases: boolean): string[] {
  const whole = phrases.map(({ needle }) => needle)
  if (!hasPhrases || phrases.length === 0) return [...needles, ...whole]
  const quoted = new Set(phrases.flatMap(({ terms }) => terms.map(({ text }) => text)))
  return [...whole, ...terms.flatMap(({ term, needles }) => (quoted.has(term.text) ? [] : [...needles.keys()]))]
}

const isUnknown = (term: Term, { terms }: Ranking): boolean => terms.some((each) => each.term === term && !each.count)

/** As two words, if some session has those side by side. */
function inTwo(cache: SearchCache, term: Term): Term[] {
  for (const phrase of splitsOf(term, cache.known).flatMap((split) => phraseOf(split) ?? [])) {
    const { candidates, placeIn } = phraseSearch(cache, phrase)
    if ([...candidates].slice(-READ_CLOSELY).some(placeIn)) return phrase.terms
  }
  return [term]
}

function timeIn(store: Store, terms: Term[], now: number): RankOptions['time'] {
  const words = terms.map(({ text }) => text)
  const named = timeNamedIn(words, now)
  return (
    named && {
      words: named.words,
      sessions: filteredKeys(store, { since: named.since, until: named.until }, undefined),
    }
  )
}

/** Latest first. */
export function matchingKeys(store: Store, filter: RowFilter, scores: Scores): number[] {
  const keys = keysOf(scores)
  if (keys.length < scores.length * MANY) return filteredKeys(store, filter, keys)
  return filteredKeys(store, filter, undefined).filter((key) => scores[key])
}

interface Phrased {
  /** Those with every phrase. If there are none, those with any, and else all: a phrase may be misremembered. */
  keys: number[]
  /** For each phrase, by session. */
  places: Map<number, Passage | true>[]
}

function withPhrases(
  cache: SearchCache,
  request: SearchRequest,
  phrases: Phrase[],
  keys: number[],
  scores: Scores,
): Phrased {
  const { limit, sort, totals, titlesOnly } = request
  // A common phrase means reading much of the history, so that stops once the rest can change nothing that is shown.
  const enough = phrases.length === 1 && !totals && sort !== 'time' ? Math.max(limit, READ_CLOSELY) : keys.length
  const places = phrases.map((phrase) => {
    const { candidates, placeIn } = phraseSearch(cache, phrase, titlesOnly)
    const likely = keys.filter((key) => candidates.has(key))
    const found: Phrased['places'][number] = new Map()
    for (const key of bestOf(likely, scores, likely.length)) {
      const place = placeIn(key)
      if (place && found.set(key, place).size >= enough) break
    }
    return found
  })
  if (places.every(({ size }) => size === 0)) return { keys, places }
  const withAll = keys.filter((key) => places.every((found) => found.has(key)))
  return { keys: withAll.length > 0 ? withAll : keys.filter((key) => places.some((found) => found.has(key))), places }
}
