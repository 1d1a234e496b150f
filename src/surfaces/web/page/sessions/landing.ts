import { useMemo } from 'preact/hooks'
import type { Found, SearchResult } from '../../../../engine/api.ts'
import { keyOf } from '../../../../ui/page/address.tsx'
import { useAnswer } from '../../../../ui/page/requests.ts'
import type { Results } from './search.ts'

/** Where the chosen result matched the search, so that the conversation can open there. */
export type Landing = Pick<SearchResult, 'needles'> & Pick<Found, 'matchedAt' | 'matchedIn' | 'snippet'>

/**
 * `results` are those of `search`. A session that lies past them is asked for alone. The first match stays, so that
 * a session which goes on does not move its reader.
 */
export function useLanding(
  session: string | null | undefined,
  search: string | undefined,
  results: Results | undefined,
): Landing | undefined {
  const kept = useMemo((): { landing?: Landing | undefined } => ({}), [session, search])
  kept.landing ??= landingIn(results, session)
  const hasMore = results && results.found.length < results.totals.sessions
  const isPast = session && !kept.landing && hasMore && new URLSearchParams(search).has('q')
  const path = isPast ? `/search?${search}&${new URLSearchParams({ session })}` : undefined
  const alone = useAnswer<Results>(path)
  if (alone.path === path) kept.landing ??= landingIn(alone.value, session)
  return kept.landing
}

function landingIn(results: Results | undefined, session: string | null | undefined): Landing | undefined {
  const found = results?.found.find((each) => keyOf(each) === session)
  if (!results || !found?.snippet) return undefined
  const { matchedAt, matchedIn, snippet } = found
  return { needles: results.needles, matchedAt, matchedIn, snippet }
}
