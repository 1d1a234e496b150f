// A search by words, joined by the sessions whose title, project or branch has the query's letters in order.

import { costOf, type Fit, lettersIn, piecesIn, type Spelled, spelled } from '../../model/search/letters.ts'
import type { SearchRequest } from '../api.ts'
import type { Live } from '../live/live-session.ts'
import type { Perch } from '../perch.ts'
import { filteredKeys } from '../store/filter.ts'
import type { Store } from '../store/store.ts'
import type { SearchCache } from './cache.ts'
import { type Candidate, type Choice, type Results, resultsOf } from './results.ts'
import { choose, filterOf } from './search.ts'

/** What would be listed below so many is not looked for. It does not depend on the limit, so no row moves as that grows. */
const PLENTY = 100
const LOOSE_SHOWN = 10

export function searchWithLetters(perch: Perch, request: SearchRequest, open: Live[], cache: SearchCache): Results {
  return perch.store.read(() => {
    const byWords = choose(perch, request, cache)
    return resultsOf(perch, request, open, cache, withLetters(perch, request, cache, byWords))
  })
}

/** In order: those with every word, close matches by letters, guesses, and last a few loose matches. */
function withLetters(perch: Perch, request: SearchRequest, cache: SearchCache, byWords: Choice): Choice {
  const { query = '', limit, sort, titlesOnly } = request
  const { chosen, count, keys = [], hasAll } = byWords
  const pieces = piecesIn(query)
  if (!hasAll || pieces.length === 0) return byWords
  const whole = new Set(keys.filter((key) => hasAll(key)))
  if (whole.size > PLENTY) return byWords

  const headings = headingsOf(perch.store, cache, titlesOnly)
  const matches = (fit: Fit, except: Set<number>): number[] => {
    const costs = new Map<number, number>()
    for (const [key, heading] of headings) {
      const cost = except.has(key) ? undefined : costOf(heading, pieces, fit)
      // In halves, so that of two that are about as good the later comes first.
      if (cost !== undefined) costs.set(key, Math.round(cost * 2))
    }
    const latestFirst =
      costs.size > 0 ? filteredKeys(perch.store, filterOf(perch, request, cache), [...costs.keys()]) : []
    if (sort === 'time' && fit === 'close') return latestFirst
    return latestFirst.sort((a, b) => (costs.get(a) ?? 0) - (costs.get(b) ?? 0))
  }
  const candidates = (found: number[], fit: Fit): Candidate[] =>
    found.slice(0, limit).map((key) => candidateOf(key, headings.get(key) as Spelled, pieces, fit))

  const close = matches('close', whole)
  if (close.length === 0) {
    const loose = whole.size > 0 || count > PLENTY ? [] : matches('loose', new Set(keys)).slice(0, LOOSE_SHOWN)
    if (loose.length === 0) return byWords
    const all = [...chosen, ...candidates(loose, 'loose')]
    return { ...byWords, chosen: all.slice(0, limit), count: count + loose.length, isGuess: true }
  }
  // A session that lacks a word may outrank those that have them all, and push them past the limit.
  const isMixed = whole.size > 0 && whole.size < count
  const ranked = isMixed ? choose(perch, { ...request, everyWord: true }, cache).chosen : chosen
  const first = ranked.filter(({ key }) => whole.has(key))
  const listed = new Set([...first.map(({ key }) => key), ...close])
  const guesses = chosen.filter(({ key }) => !listed.has(key))
  return {
    ...byWords,
    chosen: [...first, ...candidates(close, 'close'), ...guesses].slice(0, limit),
    count: new Set([...keys, ...close]).size,
    isGuess: false,
  }
}

function candidateOf(key: number, target: Spelled, pieces: string[], fit: Fit): Candidate {
  const letters = lettersIn(target, pieces, fit)
  const part = (['title', 'branch'] as const).find((each) => letters[each].length > 0) ?? 'project'
  return { key, letters, match: { matchedIn: 'heading', text: target.heading[part] ?? '', highlights: letters[part] } }
}

interface Headings {
  /** They hold for as long as searches are given this cache. */
  cache: SearchCache
  titlesOnly: boolean | undefined
  byKey: Map<number, Spelled>
}

/** By the store, and not the cache, since every write ends a cache and few writes change a heading. */
const remembered = new WeakMap<Store, Headings>()

function headingsOf(store: Store, cache: SearchCache, titlesOnly: boolean | undefined): Map<number, Spelled> {
  const last = remembered.get(store)
  if (last?.cache === cache && last.titlesOnly === titlesOnly) return last.byKey
  const rows = store.list<[number, string | null, string | null, string | null]>(
    `SELECT json_group_array(json_array(key, title, ${titlesOnly ? 'NULL, NULL' : 'project, branch'}))
    FROM sessions WHERE listed`,
  )
  const byKey = new Map<number, Spelled>()
  for (const [key, title, project, branch] of rows) {
    const known = last?.byKey.get(key)
    const isSame =
      known?.heading.title === title && known.heading.project === project && known.heading.branch === branch
    byKey.set(key, isSame ? known : spelled({ title, project, branch }))
  }
  remembered.set(store, { cache, titlesOnly, byKey })
  return byKey
}
