// A hash that no session recorded takes git to trace, which no key waits for: its sessions join the list later.
import type { Found, SearchRequest, SessionApi } from '../../engine/api.ts'
import { isAmong } from '../../model/session.ts'

export type Searcher = Pick<SessionApi, 'search'>

/** Each further digit that is typed would start git again. */
const TYPING_MS = 150

/** `trace` makes a search in another process. After `onTraced`, the same search has the commit's sessions. */
export function withTracedCommits(
  sessions: Searcher,
  trace: (request: SearchRequest) => ReturnType<Searcher['search']>,
  onTraced: () => void,
): Searcher {
  let query: string | undefined
  const traced = new Map<string, Found[]>()

  async function ask(name: string, request: SearchRequest): Promise<void> {
    if (request.query !== query) return
    const { found } = await trace({ ...request, cached: false }).catch(() => ({ found: [] }))
    const makers = found.filter(({ matchedIn }) => matchedIn === 'commit')
    if (request.query !== query || makers.length === 0) return
    traced.set(name, makers)
    onTraced()
  }

  return {
    async search(request) {
      if (request.query !== query) traced.clear()
      query = request.query
      const result = await sessions.search(request)
      if (!result.mayFindMore) return result
      const name = JSON.stringify(request)
      const makers = traced.get(name) ?? []
      if (!traced.has(name)) setTimeout(ask, TYPING_MS, name, request).unref()
      traced.set(name, makers)
      const others = result.found.filter((session) => !isAmong(makers, session))
      const found = [...makers, ...others]
      const { totals } = result
      const sessionCount = (totals?.sessions ?? 0) + found.length - result.found.length
      return { ...result, found, ...(totals && { totals: { ...totals, sessions: sessionCount } }) }
    },
  }
}
