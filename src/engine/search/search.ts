// Searches what the store has. Bringing the store up to date is the caller's choice.

import { CLIENTS } from '../../clients/index.ts'
import { UsageError } from '../../model/errors.ts'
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
import { chooseByWords } from './by-words.ts'
import { type SearchCache, searchCacheOf } from './cache.ts'
import { sessionsWith } from './phrases.ts'
import { repositoryPaths } from './repository-paths.ts'
import { type Candidate, type Choice, type Results, resultsOf } from './results.ts'

/** `open` gives their states to the sessions that are found. */
export function search(
  perch: Perch,
  request: SearchRequest,
  open: Live[],
  cache = searchCacheOf(perch.store),
): Results {
  return perch.store.read(() => resultsOf(perch, request, open, cache, choose(perch, request, cache)))
}

export function filterOf(perch: Perch, { filter = {}, all }: SearchRequest, cache?: SearchCache): RowFilter {
  const asked = [filter.file, filter.project?.path, filter.checkout?.path].flatMap((path) => path ?? [])
  return {
    ...filter,
    exceptKeys: filter.without?.flatMap((typed) => sessionsWith(cache ?? searchCacheOf(perch.store), typed)),
    hide: all ? [] : perch.config.hide,
    paths: asked.length > 0 ? repositoryPaths(perch, asked) : undefined,
  }
}

export function choose(perch: Perch, request: SearchRequest, cache: SearchCache): Choice {
  const filter = filterOf(perch, request, cache)
  const { store } = perch
  const { id, query = '', sort, limit } = request
  const first = (all: Candidate[]) => ({ chosen: all.slice(0, limit), count: all.length })
  if (id !== undefined) return first(sessionsWithId(perch, id, filter.hide ?? [], limit))
  if (sort === 'write') return first(latestWriters(store, filter))
  // A query of punctuation alone asks for something, and nothing has it.
  if (!query.trim()) {
    return first(filteredKeys(store, filter, undefined, request.totals ? -1 : limit).map((key) => ({ key })))
  }
  return chooseByWords(perch, cache, request, filter)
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
