// The sessions that the user has snoozed, or has said are ended. Each holds only until the session has news.
import { isSameSession, needsUser } from '../../model/session.ts'
import { type OpenRow, saveOpenRow } from '../store/open-sessions.ts'
import type { Store } from '../store/store.ts'
import type { Live } from './live-session.ts'

/** Requests can queue up in one wait, so the first of them is a part of the state. */
const stateOf = ({ session, activity }: Live): string => `${session.state} ${activity.openTools[0]?.id ?? ''}`

/** A client's clock can be ahead of this one. */
const latestOf = ({ session, activity }: Live, now: number): number =>
  Math.max(now, session.since, activity.lastEventAt)

/** With `until` null, wakes it. */
export function saveSnooze(store: Store, live: Live, until: number | null, now: number): void {
  const snoozedAt = Math.max(now, live.session.since)
  saveOpenRow(store, live.session, { snoozedAt, snoozedUntil: until, snoozedIn: stateOf(live) })
}

export function saveClosed(store: Store, live: Live, now: number): void {
  saveOpenRow(store, live.session, { closedAt: latestOf(live, now), number: null, snoozedUntil: null })
}

/** Sets `snoozedUntil`, and leaves out those that the user has closed. */
export function withoutClosed(rows: OpenRow[], lives: Live[], now: number): Live[] {
  return lives.filter((live) => {
    const row = rows.find((each) => isSameSession(each, live.session))
    if (row && isSnoozed(row, live, now)) live.session.snoozedUntil = row.snoozedUntil
    return !row?.closedAt || latestOf(live, 0) > row.closedAt
  })
}

function isSnoozed({ snoozedAt, snoozedUntil, snoozedIn }: OpenRow, live: Live, now: number): boolean {
  const isUnchanged = snoozedIn === stateOf(live) && live.session.since <= (snoozedAt ?? 0)
  return isUnchanged && now < (snoozedUntil ?? 0) && needsUser(live.session)
}
