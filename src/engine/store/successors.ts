// A session can go on under a new id, which begins with a copy of it. Its records then count for that successor, since
// the copy may lack its beginning and its subagents, and only the successor is listed.
import type { Store } from './store.ts'

/** In SQL: the parts that count for the session `?1`. */
export const COUNTS_FOR = `(parts.session = ?1 OR parts.session IN (SELECT key FROM sessions WHERE successor = ?1)
  AND role IN ('transcript', 'subagent'))`
/** In SQL: the session that the row's `session` counts for. */
export const COUNTED_SESSION = 'coalesce((SELECT successor FROM sessions WHERE key = session), session)'

export function successors(store: Store): Map<number, number> {
  return new Map(
    store.list('SELECT json_group_array(json_array(key, successor)) FROM sessions WHERE successor NOT NULL'),
  )
}

export function predecessorsOf(store: Store, session: number): { key: number; id: string }[] {
  return store.all('SELECT key, id FROM sessions WHERE successor = ?', session)
}

/** Brings the links up to date after `changed` were merged. Gives the sessions that must be merged again. */
export function linkSuccessors(store: Store, changed: Set<number>): Set<number> {
  type Link = { key: number; next: number | null; successor: number | null }
  const links = store.all<Link>(`SELECT key, successor, (SELECT key FROM sessions
      WHERE id = own.continued_in AND client = own.client AND source IS NOT NULL) AS next
    FROM sessions AS own WHERE key IN (SELECT key FROM sessions WHERE continued_in IS NOT NULL
      UNION ALL SELECT key FROM sessions WHERE successor IS NOT NULL)`)
  const nextOf = new Map(links.map(({ key, next }) => [key, next]))
  const outdated = new Set<number>()
  for (const { key, successor: earlier } of links) {
    const successor = endOfChain(nextOf, key)
    if (successor === earlier && !changed.has(key) && !(successor && changed.has(successor))) continue
    store.run('UPDATE sessions SET successor = ? WHERE key = ?', successor, key)
    for (const session of [key, earlier, successor]) if (session !== null) outdated.add(session)
  }
  return outdated
}

/** Null for a session that nothing follows, and for one that leads into a loop. */
function endOfChain(nextOf: Map<number, number | null>, start: number): number | null {
  const passed = new Set([start])
  for (let next = nextOf.get(start); next && !passed.has(next); next = nextOf.get(next)) {
    if (!nextOf.get(next)) return next
    passed.add(next)
  }
  return null
}
