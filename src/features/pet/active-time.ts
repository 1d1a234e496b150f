// What only a look at the moment can tell: a wait that leaves no record, work through a long silence, and sleep.

import type { Live } from '../../engine/live/live-session.ts'
import type { Perch } from '../../engine/perch.ts'
import { SILENCE_MS } from '../../model/timeline.ts'
import type { Fact, SpanKind } from './energy/facts.ts'
import { saveSpan } from './stored-facts.ts'
import { saveTimedWaits, timedWaits, type Wait } from './tables.ts'

/** How often something that goes on is written down. */
const NOTE_EVERY_MS = 30_000
/** The daemon looks far more often than this, unless the computer sleeps. */
const ASLEEP_AFTER_MS = 60_000

/** For every look, by any process. */
export function noteWaits({ store, now: clock }: Perch, open: Live[]): void {
  const now = clock()
  const waits = open.flatMap(({ key, session: { state, since } }): Wait[] =>
    key !== undefined && state === 'waiting' ? [{ session: key, since, seenAt: now }] : [],
  )
  const goesOn = (wait: Wait): boolean =>
    waits.some(({ session, since }) => session === wait.session && since === wait.since)
  const known = timedWaits(store)
  if (known.length === waits.length && known.every((wait) => goesOn(wait) && now - wait.seenAt < NOTE_EVERY_MS)) return
  store.write(() => {
    for (const wait of timedWaits(store).filter((each) => !goesOn(each))) {
      const live = open.find(({ key }) => key === wait.session)
      saveSpan(store, seen(wait.session, 'waiting', wait.since, Math.min(now, answeredAt(wait, live))))
    }
    for (const { session, since } of waits) saveSpan(store, seen(session, 'waiting', since, now))
    saveTimedWaits(store, waits)
  })
}

/** The first sign that the session went on. With none, the last look at which it had not. */
function answeredAt({ since, seenAt }: Wait, live: Live | undefined): number {
  if (!live) return seenAt
  const call = live.activity.recentTools.find(({ at, ms }) => at <= seenAt && at + ms > since)
  const signs = [call ? call.at + call.ms : 0, call || live.session.state === 'working' ? live.session.since : 0]
  const after = signs.filter((at) => at > since)
  return after.length > 0 ? Math.min(...after) : seenAt
}

/** What the open sessions have done since the last fact that is stored. */
export function passingFacts(open: Live[], now: number): Fact[] {
  return open.flatMap((live) => {
    const { key, session } = live
    if (key === undefined) return []
    if (session.state === 'waiting') return seen(key, 'waiting', Math.max(session.since, now - NOTE_EVERY_MS), now)
    const isWorking = session.state === 'working' && now - silentSince(live) <= SILENCE_MS
    return isWorking ? seen(key, 'working', silentSince(live), now) : []
  })
}

/** For the looks of a process that never stops looking. */
export function trackActiveTime(perch: Perch): (open: Live[]) => void {
  const { store } = perch
  const startedAt = perch.now()
  let [lookedAt, notedAt] = [startedAt, 0]
  return (open) => {
    const now = perch.now()
    const facts = now - lookedAt > ASLEEP_AFTER_MS ? [seen(0, 'asleep', lookedAt, now)] : []
    for (const live of Math.abs(now - notedAt) < NOTE_EVERY_MS ? [] : open) {
      if (live.key === undefined || live.session.state !== 'working' || now - silentSince(live) <= SILENCE_MS) continue
      facts.push(seen(live.key, 'working', Math.max(silentSince(live), startedAt), now))
      notedAt = now
    }
    if (facts.length > 0) store.write(() => facts.map((fact) => saveSpan(store, fact)))
    lookedAt = now
  }
}

function silentSince({ session, activity }: Live): number {
  return Math.max(session.since, activity.lastEventAt)
}

function seen(session: number, kind: SpanKind, since: number, until: number): Fact {
  return { session, origin: 'seen', kind, since: Math.round(since), until: Math.round(until), mark: 0 }
}
