// Gives each open session a number that it keeps, so that a row means the same in every pane and on the page.
import { LIMITS } from '../../model/limits.ts'
import { isAmong, isSameSession, type OpenSession } from '../../model/session.ts'
import type { SessionName } from '../api.ts'
import { dropOpenRows, type OpenRow, openRows, saveOpenRow } from '../store/open-sessions.ts'
import type { Store } from '../store/store.ts'

/** The user may still be about to type the number of a session that has just ended. */
const HELD_MS = 60_000

type Numbered = Pick<OpenRow, 'client' | 'id' | 'number' | 'pid' | 'goneAt'>

/**
 * Sets `number` on `sessions`. A new one gets the lowest that is free, in their order. `present` also has the sessions
 * that only the user counts as ended.
 */
export function numberSessions(
  store: Store,
  rows: OpenRow[],
  sessions: OpenSession[],
  present: SessionName[],
  now: number,
): void {
  if (assignNumbers(rows, sessions, present, now).length === 0) return
  store.writeIfFree(() => {
    // Again, since another process may have polled meanwhile.
    for (const { client, id, number, pid, goneAt } of assignNumbers(openRows(store), sessions, present, now)) {
      saveOpenRow(store, { client, id }, { number, pid, goneAt })
    }
    dropOpenRows(store, now - LIMITS.restoreMs)
  })
}

/** Gives the rows that have changed. */
function assignNumbers(before: Numbered[], sessions: OpenSession[], present: SessionName[], now: number): Numbered[] {
  const rows = before.map((row) => ({ ...row, goneAt: isAmong(present, row) ? null : (row.goneAt ?? now) }))
  const isHeld = ({ goneAt }: Numbered): boolean => goneAt === null || Math.abs(now - goneAt) < HELD_MS
  for (const session of sessions) {
    const { client, id, pid } = session
    // One that comes back, as after a restart, has its old number unless another has taken it.
    const known = rows.find((row) => isSameSession(row, session))
    const row: Numbered = known ?? { client, id, number: null, pid, goneAt: null }
    if (!known) rows.push(row)
    // A process that goes on in another session, as after /clear, is the same pane to the user. One that holds
    // several, as an editor's does, is not.
    const isNewHere =
      pid !== null && !before.some((each) => isSameSession(each, session) && !each.goneAt && each.number)
    const isLeft = (each: Numbered): boolean => each.goneAt !== null && each.pid === pid && each.client === client
    const isAlone = !sessions.some((other) => other !== session && other.pid === pid)
    const former = isNewHere && isAlone ? rows.find((each) => each.number && isLeft(each) && isHeld(each)) : undefined
    let number = former?.number ?? row.number ?? 1
    while (!former && !row.number && rows.some((each) => each.number === number && isHeld(each))) number++
    for (const each of rows) if (each.number === number) each.number = null
    Object.assign(row, { number, pid })
    session.number = number
  }
  return rows.filter((row, index) => JSON.stringify(row) !== JSON.stringify(before[index]))
}
