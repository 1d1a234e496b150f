// Searches what the store has. Bringing the store up to date is the caller's choice.

import { CLIENTS } from '../../clients/index.ts'
import { UsageError } from '../../model/errors.ts'
import type { Entry } from '../../model/fragment.ts'
import { memoize } from '../../model/memoize.ts'
import { parseQuery, type Term } from '../../model/search/query.ts'
import type { Scores } from '../../model/search/rank.ts'
import { bestOf, grade, keysOf, type Ranking, rank, type WordIndex } from '../../model/search/rank.ts'
import { bestPassage, highlightsIn, type Passage, snippetOf } from '../../model/search/snippet.ts'
import type { Write } from '../../model/session.ts'
import type { Answer, Found, SearchRequest, SearchResult } from '../api.ts'
import { clientNamed } from '../ingest/roots.ts'
import type { Live } from '../live/live-session.ts'
import type { Perch } from '../perch.ts'
import { recapOf } from '../sessions/recap.ts'
import { currentSession } from '../sessions/record.ts'
import { chunkEntries } from '../store/chunks.ts'
import type { RowFilter } from '../store/filter.ts'
import { filteredKeys, writesTo } from '../store/filter.ts'
import { listedClients, type SessionRow, sessionAt } from '../store/sessions.ts'
import type { Store } from '../store/store.ts'
import { wordIndex } from '../store/words.ts'
import { sessionsWithId } from './by-id.ts'

type Results = Omit<SearchResult, keyof Answer>

interface Candidate {
  key: number
  passage?: Passage | undefined
  writes?: Write[]
}

/** So many of the best are read, to put first those that have the words together. */
const READ_CLOSELY = 40
const CHUNKS_READ = 2
const REMEMBERED_CHUNKS = 300
/** From this share of all sessions, going down the whole list is quicker than looking each one up. */
const MANY = 1 / 10

const NO_MATCH = { snippet: null, highlights: [], matchedIn: null }

/** What a search reads. It remembers the answers, and can be kept until the store changes. */
export interface SearchCache extends WordIndex {
  entriesOf(chunk: number): Entry[]
  clients(): string[]
}

export const searchCacheOf = (store: Store): SearchCache => ({
  ...wordIndex(store),
  entriesOf: memoize((chunk: number) => chunkEntries(store, chunk), REMEMBERED_CHUNKS),
  clients: memoize(() => listedClients(store), 1),
})

/** `open` gives their states to the sessions that are found. */
export function search(
  perch: Perch,
  request: SearchRequest,
  open: Live[],
  cache = searchCacheOf(perch.store),
): Results {
  const { store, config } = perch
  const filter = { ...request.filter, hide: request.all ? [] : config.hide }
  return store.read(() => {
    const { chosen, count, ranking } = choose(perch, request, filter, cache)
    const needles = ranking?.needles ?? []
    const found = chosen.flatMap(({ key, passage, writes }): Found | [] => {
      const row = sessionAt(store, key)
      if (!row) return []
      const snippet = ranking && snippetOf(passage?.text ?? matchingHeading(row, needles), needles)
      return {
        ...currentSession(row, perch, open),
        ...NO_MATCH,
        ...(snippet && {
          snippet: snippet.text,
          highlights: snippet.highlights,
          matchedIn: passage?.kind ?? 'heading',
        }),
        ...(request.recaps && { recap: recapOf(perch, row, cache.entriesOf) }),
        ...(writes && { writes }),
      }
    })
    if (request.sort === 'client') found.sort((a, b) => Number(a.client > b.client) - Number(a.client < b.client))
    const totals = request.totals && { totals: { sessions: count, clients: cache.clients() } }
    return { found, needles, isGuess: ranking?.isGuess ?? false, ...totals }
  })
}

/** `count` goes past the limit if the request asks for totals. */
function choose(
  perch: Perch,
  request: SearchRequest,
  filter: RowFilter,
  cache: SearchCache,
): { chosen: Candidate[]; count: number; ranking?: Ranking } {
  const { store } = perch
  const { id, query = '', sort, limit } = request
  const first = (all: Candidate[]) => ({ chosen: all.slice(0, limit), count: all.length })
  if (id !== undefined) return first(sessionsWithId(perch, id, filter.hide ?? [], limit))
  if (sort === 'write') return first(latestWriters(store, filter))
  // A query of punctuation alone asks for something, and nothing has it.
  if (!query.trim()) {
    return first(filteredKeys(store, filter, undefined, request.totals ? -1 : limit).map((key) => ({ key })))
  }
  const terms = parseQuery(query)
  const ranking = rank(terms, cache, request.titlesOnly ?? false)
  const keys = matchingKeys(store, filter, ranking.scores)
  return { chosen: bestMatches(cache, keys, request, terms, ranking), count: keys.length, ranking }
}

function latestWriters(store: Store, filter: RowFilter): Candidate[] {
  const { file } = filter
  if (!file) throw new UsageError('sorting by the last write needs a file')
  const lastWrites = new Map<number, Map<string, number>>()
  for (const [key, path, at] of writesTo(store, file)) {
    const own = lastWrites.get(key) ?? new Map<string, number>()
    lastWrites.set(key, own.set(path, Math.max(at, own.get(path) ?? 0)))
  }
  const oldestFirst = (key: number): Write[] =>
    Array.from(lastWrites.get(key) ?? [], ([path, at]) => ({ path, at })).sort(
      (a, b) => a.at - b.at || (a.path < b.path ? -1 : 1),
    )
  return filteredKeys(store, { ...filter, file: undefined }, [...lastWrites.keys()])
    .map((key) => ({ key, writes: oldestFirst(key) }))
    .sort((a, b) => (b.writes.at(-1)?.at ?? 0) - (a.writes.at(-1)?.at ?? 0))
}

/** Latest first. */
function matchingKeys(store: Store, filter: RowFilter, scores: Scores): number[] {
  const keys = keysOf(scores)
  if (keys.length < scores.length * MANY) return filteredKeys(store, filter, keys)
  return filteredKeys(store, filter, undefined).filter((key) => scores[key])
}

function bestMatches(
  cache: SearchCache,
  keys: number[],
  { sort, limit }: SearchRequest,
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
      chunks.flatMap((chunk) => cache.entriesOf(chunk)),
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

/** An agent that only posts hooks is a client too. */
export function checkClient(store: Store, client: string | undefined, open: Live[]): void {
  if (client === undefined || clientNamed(client)) return
  const names = new Set([
    ...CLIENTS.map(({ name }) => name),
    ...listedClients(store),
    ...open.map(({ session }) => session.client),
  ])
  if (!names.has(client)) throw new UsageError(`there is no client "${client}". Use ${[...names].join(', ')}, or all`)
}
