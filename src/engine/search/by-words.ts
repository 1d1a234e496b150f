// A search by a query's words and phrases.

import type { Passage } from '../../model/search/passage.ts'
import { phrasesIn } from '../../model/search/phrase.ts'
import { parseQuery, type Term } from '../../model/search/query.ts'
import { type RankOptions, rank } from '../../model/search/rank.ts'
import { bestOf, keysOf, type Scores } from '../../model/search/scores.ts'
import { asWholeWord } from '../../model/search/snippet.ts'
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
  const terms = parseQuery(query)
  const time = asTypedOnly ? undefined : timeIn(store, terms, now())
  const ranking = rank(terms, cache, { titlesOnly, asTypedOnly, time })
  const loose = matchingKeys(store, filter, ranking.scores)
  const { keys, passages, lacked } = withPhrases(cache, request, loose, ranking.scores)
  if (asTypedOnly && lacked.length > 0) return { chosen: [], count: 0 }
  const chosen = bestMatches(cache, keys, request, terms, ranking).map(({ key, passage, missing = [] }) => ({
    key,
    passage: passage?.range ? passage : (passages.get(key) ?? passage),
    missing: [...lacked, ...missing],
  }))
  const phrased = phrasesIn(query).map(({ terms }) => asWholeWord(terms.map(({ text }) => text).join(' ')))
  const isGuess = lacked.length > 0 || !keys.some(ranking.hasAll)
  return {
    chosen,
    count: keys.length,
    keys,
    hasAll: ranking.hasAll,
    needles: [...ranking.needles, ...phrased],
    isGuess,
  }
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
  keys: number[]
  passages: Map<number, Passage>
  /** In quotes. A phrase that none has was misremembered, and its words are the next best thing. */
  lacked: string[]
}

function withPhrases(cache: SearchCache, request: SearchRequest, keys: number[], scores: Scores): Phrased {
  const { query = '', limit, sort, totals, titlesOnly } = request
  const phrased: Phrased = { keys, passages: new Map(), lacked: [] }
  const phrases = phrasesIn(query)
  for (const phrase of phrases) {
    const { candidates, placeIn } = phraseSearch(cache, phrase, titlesOnly)
    const likely = phrased.keys.filter((key) => candidates.has(key))
    // A common phrase means reading much of the history, so that stops once the rest can change nothing that is shown.
    const mayStop = phrase === phrases.at(-1) && !totals && sort !== 'time'
    const having = new Set<number>()
    for (const key of bestOf(likely, scores, likely.length)) {
      if (mayStop && having.size >= Math.max(limit, READ_CLOSELY)) break
      const place = placeIn(key)
      if (place) having.add(key)
      if (typeof place === 'object') phrased.passages.set(key, { ...place, range: undefined })
    }
    if (having.size > 0) phrased.keys = likely.filter((key) => having.has(key))
    else phrased.lacked.push(`"${phrase.typed}"`)
  }
  return phrased
}
