// Searching, and what its filters can be set to: docs/http.md.

import { type Context, Hono } from 'hono'
import type { Filter, SearchRequest, SearchResult } from '../../engine/api.ts'
import type { DaemonContext } from '../../features/feature.ts'
import { UsageError } from '../../model/errors.ts'
import { sessionOfKey } from '../../model/session.ts'
import { withWarnings } from '../../ui/http.ts'
import { parseSearch } from '../../ui/search-options.ts'

export function searchRoutes({ sessions, env, now }: DaemonContext): Hono {
  function search({ req }: Context, more: Partial<SearchRequest> = {}): Promise<SearchResult> {
    // A form sends the fields that were left empty too.
    const given = Object.fromEntries(Object.entries(req.query()).filter(([, text]) => text))
    const { q: query, projectPath, session, ...options } = given
    const without = req.queries('without')?.filter(Boolean)
    const request = parseSearch({ ...options, query, without }, env(), now())
    const filter = { ...request.filter, projectPath, only: only(session) }
    return sessions.search({ ...request, filter, recaps: true, ...more }, { signal: req.raw.signal })
  }
  const choicesIn = async (filter: Filter) => (await sessions.search({ limit: 0, choices: true, filter })).choices

  return new Hono()
    .get('/sessions', async (context) => {
      const result = await search(context)
      return withWarnings(context, result).json(result.found)
    })
    .get('/search', async (context) => context.json(await search(context, { totals: true })))
    .get('/search/choices', async (context) => {
      const projectPath = context.req.query('projectPath')
      const all = await choicesIn({})
      return context.json({ ...all, ...(projectPath && { branches: (await choicesIn({ projectPath }))?.branches }) })
    })
}

function only(key: string | undefined): Filter['only'] {
  if (key === undefined) return undefined
  const session = sessionOfKey(key)
  if (!session) throw new UsageError(`session cannot be "${key}". Use CLIENT/ID`)
  return [session]
}
