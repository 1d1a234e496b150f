// When and on which branches sessions were active, beyond the span and the last branch that their rows have.
import { chunkEntries } from './chunks.ts'
import { summaryFrom } from './fragments.ts'
import { COUNTED_SESSION, COUNTS_FOR } from './sessions.ts'
import type { Store } from './store.ts'

/** The sessions that recorded `branch`, or whose subagents did, and that ended on another. */
export function sessionsOnceOn(store: Store, branch: string): number[] {
  const sql = `SELECT ${COUNTED_SESSION} AS session, summary FROM parts
    WHERE session IN (SELECT key FROM sessions WHERE branch IS NOT ? OR NOT listed) AND instr(summary, ?)`
  return store.all<{ session: number; summary: string }>(sql, branch, JSON.stringify(branch)).flatMap((row) => {
    const { branch: last, earlierBranches = [] } = summaryFrom(row.summary)
    return last === branch || earlierBranches.includes(branch) ? row.session : []
  })
}

/** For a session that began before `since` and went on after `until`. True also where its text cannot tell. */
export function wasActiveBetween(store: Store, session: number, since: number, until: number): boolean {
  const chunks = store.all<{ key: number; first: number | null; last: number | null }>(
    `SELECT chunks.key, since AS first, until AS last FROM parts JOIN chunks ON part = parts.key WHERE ${COUNTS_FOR}`,
    session,
  )
  const isWithin = (at: number | null): boolean => at !== null && at >= since && at < until
  if (chunks.length === 0 || chunks.some(({ first, last }) => isWithin(first) || isWithin(last))) return true
  return chunks
    .filter(({ first, last }) => first === null || last === null || (first < since && last >= until))
    .some(({ key }) => chunkEntries(store, key).some(([, at, , isEstimated]) => isEstimated || isWithin(at)))
}
