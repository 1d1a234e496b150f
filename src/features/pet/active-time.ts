// Time that only polling can measure: a wait that leaves no record, work through a long silence, and sleep.

import type { Live } from '../../engine/live/live-session.ts'
import type { Perch } from '../../engine/perch.ts'
import { SILENCE_MS } from '../../model/timeline.ts'
import type { Interval, SpanKind } from './energy.ts'
import { saveSpan } from './intervals.ts'
import { openWaits, saveOpenWaits, type Wait } from './tables.ts'

/** How often a span that is still going on is saved. */
const SAVE_EVERY_MS = 30_000
/** The daemon polls far more often than this, unless the computer sleeps. */
const ASLEEP_AFTER_MS = 60_000

/** Called after each poll, in any process. Saves the waits that have begun, gone on or ended. */
export function recordWaits({ store, now: clock }: Perch, open: Live[]): void {
  const now = clock()
  const waits = open.flatMap(({ key, session: { state, since } }): Wait[] =>
    key !== undefined && state === 'waiting' ? [{ session: key, since, seenAt: now }] : [],
  )
  const isStillOpen = (wait: Wait): boolean =>
    waits.some(({ session, since }) => session === wait.session && since === wait.since)
  const known = openWaits(store)
  if (known.length === waits.length && known.every((wait) => isStillOpen(wait) && now - wait.seenAt < SAVE_EVERY_MS))
    return
  store.write(() => {
    for (const wait of openWaits(store).filter((each) => !isStillOpen(each))) {
      const live = open.find(({ key }) => key === wait.session)
      saveSpan(store, observed(wait.session, 'waiting', wait.since, Math.min(now, answeredAt(wait, live))))
    }
    for (const { session, since } of waits) saveSpan(store, observed(session, 'waiting', since, now))
    saveOpenWaits(store, waits)
  })
}

/** The earliest evidence that the session went on. With none, the last poll at which it was waiting. */
function answeredAt({ since, seenAt }: Wait, live: Live | undefined): number {
  if (!live) return seenAt
  const call = live.activity.recentTools.find(({ at, ms }) => at <= seenAt && at + ms > since)
  const times = [call ? call.at + call.ms : 0, call || live.session.state === 'working' ? live.session.since : 0]
  const after = times.filter((at) => at > since)
  return after.length > 0 ? Math.min(...after) : seenAt
}

/** What the open sessions have done since their last stored interval. */
export function ongoingIntervals(open: Live[], now: number): Interval[] {
  return open.flatMap((live) => {
    const { key, session } = live
    if (key === undefined) return []
    if (session.state === 'waiting') return observed(key, 'waiting', Math.max(session.since, now - SAVE_EVERY_MS), now)
    const isWorking = session.state === 'working' && now - silentSince(live) <= SILENCE_MS
    return isWorking ? observed(key, 'working', silentSince(live), now) : []
  })
}

/** Gives a function to call on each daemon poll, which saves sleep and work through a long silence. */
export function trackActiveTime(perch: Perch): (open: Live[]) => void {
  const { store } = perch
  const startedAt = perch.now()
  let [polledAt, savedAt] = [startedAt, 0]
  return (open) => {
    const now = perch.now()
    const intervals = now - polledAt > ASLEEP_AFTER_MS ? [observed(0, 'asleep', polledAt, now)] : []
    for (const live of Math.abs(now - savedAt) < SAVE_EVERY_MS ? [] : open) {
      if (live.key === undefined || live.session.state !== 'working' || now - silentSince(live) <= SILENCE_MS) continue
      intervals.push(observed(live.key, 'working', Math.max(silentSince(live), startedAt), now))
      savedAt = now
    }
    if (intervals.length > 0) store.write(() => intervals.map((interval) => saveSpan(store, interval)))
    polledAt = now
  }
}

function silentSince({ session, activity }: Live): number {
  return Math.max(session.since, activity.lastEventAt)
}

function observed(session: number, kind: SpanKind, since: number, until: number): Interval {
  return { session, origin: 'seen', kind, since: Math.round(since), until: Math.round(until), turnHash: 0 }
}
