// When the user is told that a session needs them. Subagents are never sessions, so they cannot come up here.
import type { OpenSession } from '../../model/session.ts'
import { KEPT_UNREAD, SETTLE_MS } from '../../model/state.ts'
import type { Concern, ConcernKind } from '../../model/work/work.ts'

export const ALERT_EVENTS = ['waiting', 'done', 'failed', 'concern'] as const
export type AlertEvent = (typeof ALERT_EVENTS)[number]

export interface Alert {
  event: AlertEvent
  session: OpenSession
  /** What the event `concern` is about. */
  concern?: Concern | undefined
}

/** A session's last alert of a state, or of one kind of concern, with the session as it was last seen in that state. */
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
/** When the computer wakes, every working session has been silent, and most go on within this time. */
const WAKE_MS = 30_000
/** Alerts that follow a notification this closely are held, and then shown as one. */
export const BURST_MS = 2000

export function sessionKey({ client, id }: OpenSession): string {
  return `${client}/${id}`
}

const alertKey = (session: OpenSession, kind?: ConcernKind): string => `${kind ?? 'state'} ${sessionKey(session)}`

export function eventOf({ state, detail, unseen }: OpenSession): AlertEvent | undefined {
  if (state === 'waiting') return 'waiting'
  if (unseen) return detail === 'failed' ? 'failed' : 'done'
  return undefined
}

/**
 * One alert for each change, for each snooze that runs out, and for each concern as long as it lasts. What began before
 * `startedAt` is not news.
 */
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
    const last = before.get(alertKey(session))
    const same = last?.event === event && isSameChange(last, session) ? last : undefined
    const isNews = same ? hasSnoozeEnded(same.session, session, now) : !isFromBefore(session, startedAt)
    if (isNews && !session.snoozedUntil) alerts.push({ event, session })
    const [firstSince, asked] = [same?.firstSince ?? session.since, session.asks ?? same?.asked ?? null]
    history.set(alertKey(session), { event, session, holds: true, lastSeenAt: now, firstSince, asked })
  }
  for (const session of open) {
    for (const kind of TOLD_CONCERNS) {
      const key = alertKey(session, kind)
      const last = before.get(key)
      const concern = isToldNow(kind, session) ? concernOf(session, kind) : undefined
      if (concern) {
        const alert: Alert = { event: 'concern', session, concern }
        const isOld =
          kind === 'checkFailed'
            ? isFromBefore(session, startedAt) || (last && isSameChange(last, session))
            : last || (kind === 'collision' && isCollisionTold(session, open, history))
        if (!isOld) alerts.push(alert)
        history.set(key, { ...alert, holds: true, lastSeenAt: now, firstSince: session.since, asked: null })
      } else if (isToldNow(kind, session)) history.delete(key)
      // A loop that stops for a permission, or for the next prompt, is the same loop when it goes on.
      else if (last) history.set(key, { ...last, holds: false, lastSeenAt: now })
    }
  }
  return { alerts, history }
}

function isFromBefore({ since, evidence }: OpenSession, startedAt: number): boolean {
  return since < startedAt || evidence.some(({ source }) => source === KEPT_UNREAD.source)
}

/** By its time, or by a further request. A user who wakes a session needs no telling. */
function hasSnoozeEnded(before: OpenSession, { asks }: OpenSession, now: number): boolean {
  return !!before.snoozedUntil && (now >= before.snoozedUntil || asks !== before.asks)
}

/** The others are not worth an interruption of their own. They are named when the session is done. */
const TOLD_CONCERNS: ConcernKind[] = ['checkFailed', 'looping', 'stalled', 'collision']

function isToldNow(kind: ConcernKind, { state, unseen, snoozedUntil }: OpenSession): boolean {
  return kind === 'checkFailed' ? unseen && !snoozedUntil : state === 'working'
}

/** Both sides of a collision have the concern, and it is told once. */
function isCollisionTold({ projectPath }: OpenSession, open: OpenSession[], history: AlertHistory): boolean {
  return open.some(
    (other) =>
      other.projectPath === projectPath && concernOf(other, 'collision') && history.has(alertKey(other, 'collision')),
  )
}

function concernOf({ concerns }: OpenSession, kind: ConcernKind): Concern | undefined {
  return concerns.find((concern) => concern.kind === kind)
}

/** Hook, status file and transcript each date one change a little differently, and what is asked may be read late. */
function isSameChange(last: LastAlert, { state, since, asks }: OpenSession): boolean {
  if (state !== 'waiting') return since - last.session.since <= SETTLE_MS
  if (!last.holds) return since <= last.session.since
  // One request can follow another with no poll in between.
  const asksMore = last.asked !== null && asks !== null && asks !== last.asked
  return !asksMore || since - last.firstSince <= SETTLE_MS
}

/** A client says that it waits, or is done, before it records the details. This is how long they may still take. */
export function recordDueIn({ event, session }: Alert, now: number): number {
  return event === 'concern' ? 0 : Math.max(0, Math.min(RECORD_MS, session.since + RECORD_MS - now))
}

/** How long an alert must last to be worth telling. */
export function graceOf({ concern }: Alert): number {
  return concern?.kind === 'stalled' ? WAKE_MS : 0
}

/** The alerts that are still true, one for each session, with what is known of it by now. */
export function stillTrue(alerts: Alert[], history: AlertHistory): Alert[] {
  const current = alerts.flatMap(({ event, session, concern }): Alert | [] => {
    const last = history.get(alertKey(session, concern?.kind))
    const isTrue = last?.holds && last.event === event && !last.session.snoozedUntil
    return isTrue ? { event, session: last.session, concern: last.concern } : []
  })
  return [...new Map(current.map((alert) => [sessionKey(alert.session), alert])).values()]
}

/** How long to hold an alert. The first of a burst is never held. */
export function holdFor(lastShownAt: number, now: number): number {
  // A clock that was set back must not hold it for that long.
  return now < lastShownAt ? 0 : Math.max(0, lastShownAt + BURST_MS - now)
}
