// When the system does not say which processes run, each session stays as the last poll found it, and is marked.
// That poll may have been another process's, so the states are kept in the store.

import { CLOCK_SLACK_MS } from '../../model/hook-activity.ts'
import { isSameSession } from '../../model/session.ts'
import type { Evidence } from '../../model/state.ts'
import type { Machine } from '../../system/machine.ts'
import type { Perch } from '../perch.ts'
import { type LastState, type OpenRow, openRows, saveOpenRow } from '../store/open-sessions.ts'
import { knownSessionKey } from '../store/sessions.ts'
import { type Unchecked, whyUnchecked } from './failed-probes.ts'
import type { Live } from './live-session.ts'
import type { Candidate } from './presence.ts'

/** The unchecked sessions that were open at the last poll. `hooked` has the keys of those that had a hook in this one. */
export function lastKnownCandidates(
  { store }: Perch,
  machine: Machine,
  unchecked: Unchecked[],
  hooked: Set<number>,
): Candidate[] {
  if (unchecked.length === 0) return []
  const bootedAt = machine.view?.().bootedAt ?? 0
  return openRows(store).flatMap(({ client, id, pid, goneAt, lastState }): Candidate[] => {
    const last: LastState | null = JSON.parse(lastState ?? 'null')
    // Whatever was open before the machine started has ended.
    if (goneAt !== null || !last || last.savedAt < bootedAt - CLOCK_SLACK_MS) return []
    const { root, cwd, openedAt } = last
    const why = whyUnchecked(unchecked, client, root)
    if (why === undefined) return []
    if (hooked.has(knownSessionKey(store, client, id) ?? 0)) last.hasNewHook = true
    const basis = last.hasNewHook ? 'its hooks give its state' : 'this is its last known state'
    const says = `could not tell whether it is still open, so ${basis} (${why})`
    const evidence: Evidence[] = [{ source: 'process', says, unsure: true }]
    const presence = { id, cwd, pid, openedAt, evidence, attached: true, sources: [], status: () => null }
    return [{ client, root, presence, last }]
  })
}

/** Writes only what has changed. `rows` are the store's. */
export function saveLastStates({ store, now }: Perch, rows: OpenRow[], lives: Live[]): void {
  const changed = lives.flatMap(({ session, candidate: { root, presence, last } }) => {
    const { state, detail, since, unseen, app } = session
    const { cwd, openedAt } = presence
    const current = last ?? { state, detail, since, unseen, app, root, cwd, openedAt, savedAt: now() }
    const saved: LastState | null = JSON.parse(rows.find((row) => isSameSession(row, session))?.lastState ?? 'null')
    return saved && isSameState(saved, current) ? [] : { session, current }
  })
  if (changed.length === 0) return
  store.writeIfFree(() => {
    for (const { session, current } of changed) saveOpenRow(store, session, { lastState: JSON.stringify(current) })
  })
}

/** A process's start is worked out from the clock, so these times differ a little from poll to poll. */
function isSameState(saved: LastState, current: LastState): boolean {
  const isNear = (a: number | null, b: number | null): boolean => Math.abs((a ?? 0) - (b ?? 0)) < CLOCK_SLACK_MS
  const rest = ({ state, detail, unseen, app, hasNewHook }: LastState): string =>
    JSON.stringify([state, detail, unseen, app, hasNewHook])
  return rest(saved) === rest(current) && isNear(saved.since, current.since) && isNear(saved.openedAt, current.openedAt)
}
