// Searches what the store has. Bringing the store up to date is the caller's choice.

import type { Entry } from '../../model/fragment.ts'
import { memoize } from '../../model/memoize.ts'
import type { MatchedIn, Recap } from '../../model/recap.ts'
import { parseQuery, type Term } from '../../model/search/query.ts'
import { type Ranking, rank, type WordIndex } from '../../model/search/rank.ts'
import { bestOf, grade, keysOf, type Scores } from '../../model/search/scores.ts'
import { bestPassage, highlightsIn, type Passage, type Range, snippetOf } from '../../model/search/snippet.ts'
import type { Session } from '../../model/session.ts'
import type { Live } from '../live/live-session.ts'
import type { Perch } from '../perch.ts'
import { recapOf } from '../sessions/recap.ts'
import { currentSession } from '../sessions/record.ts'
import { chunkEntries } from '../store/chunks.ts'
import { type Filter, filteredKeys, type SessionRow, sessionAt, sessionNamed } from '../store/sessions.ts'
import type { Store } from '../store/store.ts'
import { wordIndex } from '../store/words.ts'

export interface Search {
  query: string
  filter: Filter
  sort: 'score' | 'time' | 'client'
  limit: number
  titlesOnly?: boolean
  /** Also the sessions that the config hides. */
  all?: boolean
}

export interface Found extends Session {
  /** One line of the text that matched. Null when there is no query. */
  snippet: string | null
  /** Where in the snippet the matches are, in UTF-16 units. */
  highlights: Range[]
  matchedIn: MatchedIn | null
}

export interface Recapped extends Found {
  recap: Recap
}

export interface Results {
  found: Found[]
  /** The words that matched, as `highlightsIn` takes them. */
  needles: string[]
  /** No session has the query as typed. */
  isGuess: boolean
  /** How many sessions match, past the limit too. Null when there is no query. */
  matches: number | null
}

interface Candidate {
  key: number
  passage?: Passage | undefined
}

/** So many of the best are read, to put first those that have the words together. */
const READ_CLOSELY = 40
const CHUNKS_READ = 2
const REMEMBERED_CHUNKS = 300
/** From this share of all sessions, going down the whole list is quicker than looking each one up. */
const MANY = 1 / 10

/** What a search reads. It remembers the answers, and can be kept until the store changes. */
export interface SearchCache extends WordIndex {
  entriesOf(chunk: number): Entry[]
}

export const searchCacheOf = (store: Store): SearchCache => ({
  ...wordIndex(store),
  entriesOf: memoize((chunk: number) => chunkEntries(store, chunk), REMEMBERED_CHUNKS),
})

export function search(perch: Perch, asked: Search, open: Live[], remembered?: SearchCache): Results {
  const { store, config } = perch
  const request = { ...asked, filter: { ...asked.filter, hide: asked.all ? [] : config.hide } }
  const terms = parseQuery(request.query)
  return store.read(() => {
    const reads = remembered ?? searchCacheOf(store)
    // A query of punctuation alone asks for something, and nothing has it.
    const ranking = request.query.trim() ? rank(terms, reads, request.titlesOnly ?? false) : undefined
    const keys = ranking
      ? matchingKeys(store, request.filter, ranking.scores)
      : filteredKeys(store, request.filter, undefined, request.limit)
    const chosen = ranking ? bestMatches(reads, keys, request, terms, ranking) : keys.map((key): Candidate => ({ key }))
    const needles = ranking?.needles ?? []
    const found = chosen.flatMap(({ key, passage }): Found | [] => {
      const row = sessionAt(store, key)
      if (!row) return []
      const snippet = ranking && snippetOf(passage?.text ?? matchingHeading(row, needles), needles)
      return {
        ...currentSession(row, perch, open),
        snippet: snippet?.text ?? null,
        highlights: snippet?.highlights ?? [],
        matchedIn: ranking ? (passage?.kind ?? 'heading') : null,
      }
    })
    if (request.sort === 'client') found.sort((a, b) => Number(a.client > b.client) - Number(a.client < b.client))
    return { found, needles, isGuess: ranking?.isGuess ?? false, matches: ranking ? keys.length : null }
  })
}

/** What `find` gives. Apart from `search`, since a recap costs a read of the session's last text. */
export function searchWithRecaps(perch: Perch, asked: Search, open: Live[]): Recapped[] {
  return perch.store.read(() => {
    const reads = searchCacheOf(perch.store)
    return search(perch, asked, open, reads).found.flatMap((session) => {
      const row = sessionNamed(perch.store, session.client, session.id)
      return row ? { ...session, recap: recapOf(perch, row, reads.entriesOf) } : []
    })
  })
}

/** Latest first. */
function matchingKeys(store: Store, filter: Filter, scores: Scores): number[] {
  const keys = keysOf(scores)
  if (keys.length < scores.length * MANY) return filteredKeys(store, filter, keys)
  return filteredKeys(store, filter, undefined).filter((key) => scores[key])
}

function bestMatches(
  reads: SearchCache,
  keys: number[],
  { sort, limit }: Search,
  terms: Term[],
  ranking: Ranking,
): Candidate[] {
  const { scores, needles } = ranking
  const mayReorder = sort !== 'time' && needles.length > 1
  const count = mayReorder ? Math.max(limit, READ_CLOSELY) : limit
  const best = sort === 'time' ? keys.slice(0, count) : bestOf(keys, scores, count)
  const matching = ranking.chunksOf(best)
  const shortlist = best.map((key, place) => {
    const chunks = (matching[place] ?? []).slice(0, mayReorder ? CHUNKS_READ : 1)
    const passage = bestPassage(
      chunks.flatMap((chunk) => reads.entriesOf(chunk)),
      terms,
      needles,
    )
    // Only the first few, so that a larger limit does not change who comes first.
    const closeness = place < READ_CLOSELY ? (passage?.closeness ?? 1) : 1
    return { key, passage, grade: grade((scores[key] ?? 0) * closeness) }
  })
  if (!mayReorder) return shortlist
  const chosen = new Map(shortlist.map((candidate) => [candidate.key, candidate]))
  const latestFirst = keys.filter((key) => chosen.has(key)).flatMap((key) => chosen.get(key) ?? [])
  return latestFirst.sort((a, b) => b.grade - a.grade).slice(0, limit)
}

function matchingHeading({ title, project, branch, client, id, cwd, source }: SessionRow, needles: string[]): string {
  return (
    [title, project, branch, client, id, cwd, source].find((text) => text && highlightsIn(text, needles).length > 0) ??
    title ??
    ''
  )
}
