// Gives each open session a number that it keeps, so that a row means the same in every pane and on the page.
import { LIMITS } from '../../model/limits.ts'
import { isSameSession, type OpenSession } from '../../model/session.ts'
import type { SessionName } from '../api.ts'
import { dropOpenRows, type OpenRow, openRows, saveOpenRow } from '../store/open-sessions.ts'
import type { Store } from '../store/store.ts'

/** The user may still be about to type the number of a session that has just ended. */
const HELD_MS = 60_000

type Numbered = Pick<OpenRow, 'client' | 'id' | 'number' | 'goneAt'>

/**
 * Sets `number` on `sessions`, and the lowest free one on each new session, in their order. `present` are the sessions
 * that only the user counts as ended.
 */
export function numberSessions(store: Store, sessions: OpenSession[], present: SessionName[], now: number): void {
  if (assignNumbers(openRows(store), sessions, present, now).length === 0) return
  store.writeIfFree(() => {
    // Again, since another process may have polled meanwhile.
    for (const { client, id, number, goneAt } of assignNumbers(openRows(store), sessions, present, now)) {
      saveOpenRow(store, { client, id }, { number, goneAt })
    }
    dropOpenRows(store, now - LIMITS.restoreMs)
  })
}

/** Gives the rows that have changed. */
function assignNumbers(rows: Numbered[], sessions: OpenSession[], present: SessionName[], now: number): Numbered[] {
  const rowOf = (session: SessionName): Numbered | undefined => rows.find((row) => isSameSession(row, session))
  const isHeld = ({ goneAt }: Numbered): boolean => goneAt === null || Math.abs(now - goneAt) < HELD_MS
  // One that comes back, as after a restart, has its old number unless another has taken it.
  const taken = new Set([...rows.filter(isHeld), ...sessions.map(rowOf)].map((row) => row?.number))
  const changed = new Map<SessionName, Numbered>()
  for (const row of rows) {
    const isOpen = sessions.some((session) => isSameSession(session, row))
    const isClosed = !isOpen && present.some((session) => isSameSession(session, row))
    const goneAt = isOpen || isClosed ? null : (row.goneAt ?? now)
    if (goneAt !== row.goneAt) changed.set(row, { ...row, goneAt })
  }
  let next = 1
  for (const session of sessions) {
    const row = rowOf(session)
    while (taken.has(next)) next++
    session.number = row?.number ?? next
    if (row?.number) continue
    taken.add(next)
    changed.set(row ?? session, { client: session.client, id: session.id, number: next, goneAt: null })
    const former = rows.find(({ number }) => number === next)
    if (former) changed.set(former, { ...former, number: null })
  }
  return [...changed.values()]
}
