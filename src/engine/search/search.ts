// Searches what the store has. Bringing the store up to date is the caller's choice.

import { CLIENTS } from '../../clients/index.ts'
import { UsageError } from '../../model/errors.ts'
import type { Entry } from '../../model/fragment.ts'
import { parseQuery, pastedPattern, type Term } from '../../model/search/query.ts'
import type { Ranking, Scores } from '../../model/search/rank.ts'
import { bestOf, chunksWithAll, grade, keysOf, rank } from '../../model/search/rank.ts'
import { bestPassage, type Passage, pastedPassage } from '../../model/search/snippet.ts'
import type { Write } from '../../model/session.ts'
import type { SearchRequest } from '../api.ts'
import { clientNamed } from '../ingest/roots.ts'
import type { Live } from '../live/live-session.ts'
import type { Perch } from '../perch.ts'
import type { RowFilter } from '../store/filter.ts'
import { filteredKeys, writesTo } from '../store/filter.ts'
import { listedClients } from '../store/sessions.ts'
import type { Store } from '../store/store.ts'
import { sessionsWithId } from './by-id.ts'
import { type SearchCache, searchCacheOf } from './cache.ts'
import { repositoryPaths } from './repository-paths.ts'
import { type Candidate, type Choice, type Results, resultsOf } from './results.ts'

/** So many of the best are read, to put first those that have the words together. */
const READ_CLOSELY = 40
const CHUNKS_READ = 2
/** The most that are read to find a pasted query whole. */
const PASTED_CHUNKS = 100
/** From this share of all sessions, going down the whole list is quicker than looking each one up. */
const MANY = 1 / 10

/** `open` gives their states to the sessions that are found. */
export function search(
  perch: Perch,
  request: SearchRequest,
  open: Live[],
  cache = searchCacheOf(perch.store),
): Results {
  return perch.store.read(() => resultsOf(perch, request, open, cache, choose(perch, request, cache)))
}

export function filterOf(perch: Perch, { filter = {}, all }: SearchRequest): RowFilter {
  const asked = [filter.file, filter.project?.path, filter.checkout?.path].flatMap((path) => path ?? [])
  return {
    ...filter,
    hide: all ? [] : perch.config.hide,
    paths: asked.length > 0 ? repositoryPaths(perch, asked) : undefined,
  }
}

export function choose(perch: Perch, request: SearchRequest, cache: SearchCache): Choice {
  const filter = filterOf(perch, request)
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
  const ranking = rank(terms, cache, { titlesOnly: request.titlesOnly })
  const { scores, needles, isGuess } = ranking
  const keys = matchingKeys(store, filter, scores)
  return { chosen: bestMatches(cache, keys, request, terms, ranking), count: keys.length, keys, needles, isGuess }
}

function latestWriters(store: Store, filter: RowFilter): Candidate[] {
  const { file } = filter
  if (!file) throw new UsageError('sorting by the last write needs a file')
  const lastWrites = new Map<number, Map<string, number>>()
  for (const [key, path, at] of writesTo(store, file, filter.paths)) {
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
export function matchingKeys(store: Store, filter: RowFilter, scores: Scores): number[] {
  const keys = keysOf(scores)
  if (keys.length < scores.length * MANY) return filteredKeys(store, filter, keys)
  return filteredKeys(store, filter, undefined).filter((key) => scores[key])
}

export function bestMatches(
  cache: SearchCache,
  keys: number[],
  { query = '', sort, limit, titlesOnly }: SearchRequest,
  terms: Term[],
  ranking: Ranking,
): Candidate[] {
  const { scores, needles } = ranking
  const mayReorder = sort !== 'time' && needles.length > 1
  const count = mayReorder ? Math.max(limit, READ_CLOSELY) : limit
  const best = sort === 'time' ? keys.slice(0, count) : bestOf(keys, scores, count)
  const pasted = pastedIn(cache, mayReorder ? keys : best, titlesOnly ? undefined : pastedPattern(query, terms), terms)
  const shortlisted = [...new Set([...best, ...pasted.keys()])]
  const matching = ranking.chunksOf(shortlisted)
  const shortlist = shortlisted.map((key, place) => {
    const chunks = (matching[place] ?? []).slice(0, mayReorder ? CHUNKS_READ : 1)
    const entries = (): Entry[] => chunks.flatMap((chunk) => cache.entriesOf(chunk))
    const passage = pasted.get(key) ?? bestPassage(entries(), terms, needles)
    // Only the first few, so that a larger limit does not change who comes first.
    const closeness = place < READ_CLOSELY || pasted.has(key) ? (passage?.closeness ?? 1) : 1
    return { key, passage, grade: grade((scores[key] ?? 0) * closeness) }
  })
  if (!mayReorder) return shortlist
  const chosen = new Map(shortlist.map((candidate) => [candidate.key, candidate]))
  const latestFirst = keys.filter((key) => chosen.has(key)).flatMap((key) => chosen.get(key) ?? [])
  return latestFirst.sort((a, b) => b.grade - a.grade).slice(0, limit)
}

/** Those of `keys` that have a pasted query whole. Printed words score low, so the best scores would leave them out. */
function pastedIn(
  cache: SearchCache,
  keys: number[],
  pattern: RegExp | undefined,
  terms: Term[],
): Map<number, Passage> {
  const passages = new Map<number, Passage>()
  if (!pattern) return passages
  // The words at its ends may have been cut.
  const chunks = chunksWithAll(terms.length > 3 ? terms.slice(1, -1) : terms, cache)
  const candidates = keys.flatMap((key) => chunks.get(key)?.map((chunk) => ({ key, chunk })) ?? [])
  let left = PASTED_CHUNKS
  for (const { key, chunk } of candidates) {
    if (passages.has(key)) continue
    const passage = pastedPassage(cache.entriesOf(chunk), pattern)
    if (passage) passages.set(key, passage)
    if (--left === 0) break
  }
  return passages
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
