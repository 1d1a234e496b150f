// Chooses how to search. The rarer ways load only when they are used.

import { LIMITS } from '../../model/limits.ts'
import { namedBy } from '../../model/search/named.ts'
import type { SearchOptions, SearchRequest } from '../api.ts'
import type { Extension } from '../extension.ts'
import type { Live } from '../live/live-session.ts'
import type { Perch } from '../perch.ts'
import type { RowFilter } from '../store/filter.ts'
import { knownSessionKey } from '../store/sessions.ts'
import type { SearchCache } from './cache.ts'
import type { Results } from './results.ts'
import { checkClient, search } from './search.ts'

export { searchCacheOf } from './cache.ts'

/** `cacheOf` gives what may be kept from earlier searches, if the store is still the same. */
export async function answerSearch(
  perch: Perch<Extension>,
  asked: SearchRequest,
  open: Live[],
  cacheOf: () => SearchCache,
  options: SearchOptions,
): Promise<Results> {
  const request = withOpenBranches(perch, perch.sides?.length ? await withStoredPaths(perch, asked) : asked, open)
  const results = await searchInItsWay(perch, request, open, cacheOf, options)
  const { branch, project } = request.filter ?? {}
  if (results.found.length > 0 || !(branch || project?.name)) return results
  const whyNone = (await import('./unknown-name.ts')).unknownName(perch, request)
  return { ...results, ...(whyNone && { whyNone }) }
}

/** A path may be typed as the other side of WSL spells it. */
async function withStoredPaths({ sides = [], env }: Perch, request: SearchRequest): Promise<SearchRequest> {
  const { asStored } = await import('../../system/wsl/known.ts')
  const known = sides.map((side) => side.known)
  const filter = { ...request.filter }
  if (filter.file) filter.file = asStored(known, filter.file, env.platform)
  if (filter.project?.path)
    filter.project = { ...filter.project, path: asStored(known, filter.project.path, env.platform) }
  return { ...request, filter }
}

async function searchInItsWay(
  perch: Perch<Extension>,
  request: SearchRequest,
  open: Live[],
  cacheOf: () => SearchCache,
  options: SearchOptions,
): Promise<Results> {
  const { query = '', id, sort, output } = request
  checkClient(perch.store, request.filter?.client, open)
  if (output !== undefined) return (await import('./output/search.ts')).searchOutput(perch, request, open, options)
  const named = id === undefined && sort !== 'write' && query.length <= LIMITS.queryChars && namedBy(query)
  if (named) return (await import('./named.ts')).searchNamed(perch, request, named, open, cacheOf)
  if (request.byLetters && query.trim()) {
    return (await import('./by-letters.ts')).searchWithLetters(perch, request, open, cacheOf())
  }
  return search(perch, request, open, cacheOf())
}

/** The store does not know what an open session's checkout is on now. */
function withOpenBranches(
  { store }: Perch,
  request: SearchRequest,
  open: Live[],
): SearchRequest & { filter?: RowFilter } {
  const branch = request.filter?.branch
  if (!branch) return request
  const nowOnBranch = [
    ...open.flatMap(({ key, session }) => (session.currentBranch === branch ? (key ?? []) : [])),
    ...(request.filter?.openOnBranch ?? []).flatMap(({ client, id }) => knownSessionKey(store, client, id) ?? []),
  ]
  return { ...request, filter: { ...request.filter, nowOnBranch } }
}
