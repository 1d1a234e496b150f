// When the user is told that a session needs them. Subagents are never sessions, so they cannot come up here.
import type { OpenSession } from '../../model/session.ts'
import { SETTLE_MS } from '../../model/state.ts'

export const ALERT_EVENTS = ['waiting', 'done', 'failed'] as const
export type AlertEvent = (typeof ALERT_EVENTS)[number]

export interface Alert {
  event: AlertEvent
  session: OpenSession
}

/** A session's last alert, with the session as it was last seen in that state. */
interface LastAlert extends Alert {
  /** Whether it has been true at every update since. */
  holds: boolean
  lastSeenAt: number
  /** The session's `since` when the alert was made. */
  firstSince: number
  /** The last request that was known. */
  asked: string | null
}

export type AlertHistory = ReadonlyMap<string, LastAlert>

/** A session can be missed by one poll, as when its client is rewriting a file. */
const FORGET_MS = 60_000
const RECORD_MS = 150
/** Alerts that follow a notification this closely are held, and then shown as one. */
export const BURST_MS = 2000

export function sessionKey({ client, id }: OpenSession): string {
  return `${client}/${id}`
}

function eventOf({ state, detail, unseen }: OpenSession): AlertEvent | undefined {
  if (state === 'waiting') return 'waiting'
  if (unseen) return detail === 'failed' ? 'failed' : 'done'
  return undefined
}

/** One alert for each change. What began before `startedAt` is not news. */
export function findAlerts(
  before: AlertHistory,
  open: OpenSession[],
  startedAt: number,
  now: number,
): { alerts: Alert[]; history: AlertHistory } {
  const recent = [...before].filter(([, { holds, lastSeenAt }]) => holds || now - lastSeenAt < FORGET_MS)
  const history = new Map(
    recent.map(([key, last]) => [key, { ...last, holds: false, lastSeenAt: last.holds ? now : last.lastSeenAt }]),
  )
  const alerts: Alert[] = []
  for (const session of open) {
    const event = eventOf(session)
    if (!event) continue
    const last = before.get(sessionKey(session))
    const same = last?.event === event && isSameChange(last, session) ? last : undefined
    if (!same && session.since >= startedAt) alerts.push({ event, session })
    const [firstSince, asked] = [same?.firstSince ?? session.since, session.asks ?? same?.asked ?? null]
    history.set(sessionKey(session), { event, session, holds: true, lastSeenAt: now, firstSince, asked })
  }
  return { alerts, history }
}

/** Hook, status file and transcript each date one change a little differently, and what is asked may be read late. */
function isSameChange(last: LastAlert, { state, since, asks }: OpenSession): boolean {
  if (state !== 'waiting') return since - last.session.since <= SETTLE_MS
  if (!last.holds) return since <= last.session.since
  // One request can follow another with no poll in between.
  const asksMore = last.asked !== null && asks !== null && asks !== last.asked
  return !asksMore || since - last.firstSince <= SETTLE_MS
}

/** A client says that it waits before it records what for. This is how long the record may still take. */
export function recordDueIn({ event, session }: Alert, now: number): number {
  return event === 'waiting' ? Math.max(0, Math.min(RECORD_MS, session.since + RECORD_MS - now)) : 0
}

/** The alerts that are still true, one for each session, with what is known of it by now. */
export function stillTrue(alerts: Alert[], history: AlertHistory): Alert[] {
  const latest = new Map(alerts.map(({ session, event }) => [sessionKey(session), event]))
  return [...latest].flatMap(([key, event]) => {
    const last = history.get(key)
    return last?.holds && last.event === event ? { event, session: last.session } : []
  })
}

/** How long to hold an alert. The first of a burst is never held. */
export function holdFor(lastShownAt: number, now: number): number {
  // A clock that was set back must not hold it for that long.
  return now < lastShownAt ? 0 : Math.max(0, lastShownAt + BURST_MS - now)
}
