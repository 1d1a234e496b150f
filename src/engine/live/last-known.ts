// When the system does not say which processes run, each session stays as the last poll found it, and is marked.
// That poll may have been another process's, so the states are kept in the store.

import { CLOCK_SLACK_MS } from '../../model/hook-activity.ts'
import { isSameSession } from '../../model/session.ts'
import type { Evidence } from '../../model/state.ts'
import type { Machine } from '../../system/machine.ts'
import type { Perch } from '../perch.ts'
import { type LastState, type OpenRow, openRows, saveOpenRow } from '../store/open-sessions.ts'
import type { Unchecked } from './failed-probes.ts'
import type { Live } from './live-session.ts'
import type { Candidate } from './presence.ts'

/** The unchecked clients' sessions that were open at the last poll. */
export function lastKnownCandidates({ store }: Perch, machine: Machine, unchecked: Unchecked): Candidate[] {
  if (unchecked.size === 0) return []
  const bootedAt = machine.view?.().bootedAt ?? 0
  return openRows(store).flatMap(({ client, id, pid, goneAt, lastState }): Candidate[] => {
    const why = unchecked.get(client)
    const last: LastState | null = JSON.parse(lastState ?? 'null')
    // Whatever was open before the machine started has ended.
    if (why === undefined || goneAt !== null || !last || last.savedAt < bootedAt - CLOCK_SLACK_MS) return []
    const says = `could not tell whether it is still open, so this is its last known state (${why})`
    const evidence: Evidence[] = [{ source: 'process', says, unsure: true }]
    const { root, cwd, openedAt } = last
    const presence = { id, cwd, pid, openedAt, evidence, attached: true, sources: [], status: () => null }
    return [{ client, root, presence, last }]
  })
}

/** Writes only what has changed. `rows` are the store's. */
export function saveLastStates({ store, now }: Perch, rows: OpenRow[], lives: Live[]): void {
  const changed = lives.flatMap(({ session, candidate: { root, presence, last } }) => {
    const { state, detail, since, unseen, app } = session
    const current = { state, detail, since, unseen, app, root, cwd: presence.cwd, openedAt: presence.openedAt }
    const saved: LastState | null = JSON.parse(rows.find((row) => isSameSession(row, session))?.lastState ?? 'null')
    return last || (saved && isSameState(saved, current)) ? [] : { session, current }
  })
  if (changed.length === 0) return
  store.writeIfFree(() => {
    for (const { session, current } of changed) {
      saveOpenRow(store, session, { lastState: JSON.stringify({ ...current, savedAt: now() }) })
    }
  })
}

/** A process's start is worked out from the clock, so these times differ a little from poll to poll. */
function isSameState(saved: LastState, current: Omit<LastState, 'savedAt'>): boolean {
  const isNear = (a: number | null, b: number | null): boolean => Math.abs((a ?? 0) - (b ?? 0)) < CLOCK_SLACK_MS
  const rest = ({ state, detail, unseen, app }: typeof current): string => JSON.stringify([state, detail, unseen, app])
  return rest(saved) === rest(current) && isNear(saved.since, current.since) && isNear(saved.openedAt, current.openedAt)
}
