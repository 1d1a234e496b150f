// Corrects sessions that were stored or dismissed while a clock was ahead. It may be this clock that is behind, so
// entries keep the times they came with, and the correction is undone when those times have come.

import type { FragmentSummary } from '../../model/fragment.ts'
import { withoutFutureTimes } from '../../model/fragment.ts'
import { isPossible, latestPossible } from '../../model/time.ts'
import { type Batch, writeBatch } from './batch.ts'
import { fragmentEntries } from './chunks.ts'
import { ownFragmentsOf } from './fragments.ts'
import { FROM_THE_FUTURE } from './sessions.ts'
import { forgetProgressOf } from './sources.ts'
import type { Store } from './store.ts'

export function correctFutureTimes(store: Store, now: number): void {
  const limit = latestPossible(now)
  store.write(() => {
    const sessions = store.list<number>(`SELECT json_group_array(DISTINCT key) FROM (${FROM_THE_FUTURE})`, limit, now)
    writeBatch(store, (batch) => {
      for (const session of sessions) correctSession(store, batch, session, now)
    })
    store.run('UPDATE sessions SET seen_at = updated_at WHERE seen_at > 0 AND seen_at > ?', limit)
  })
}

function correctSession(store: Store, batch: Batch, session: number, now: number): void {
  const fragments = ownFragmentsOf(store, session)
  const possible = (times: number[]): number[] => times.filter((at) => isPossible(at, now)).sort((a, b) => a - b)
  const spoken = fragments.map(({ key }) => possible(fragmentEntries(store, key).map(([, at]) => at)))
  const noted = fragments.flatMap(({ summary }) => [summary.startedAt, summary.activity.since])
  const latest = possible([...spoken.flat(), ...noted]).at(-1) ?? now
  fragments.forEach(({ key, summary }, index) => {
    const { doubtedAt, updatedAt } = summary
    const hasCome = doubtedAt !== undefined && doubtedAt <= now
    const startedAt = spoken[index]?.[0] ?? doubtedAt ?? 0
    const corrected: FragmentSummary = hasCome
      ? { ...summary, doubtedAt: undefined, startedAt, updatedAt: Math.max(updatedAt, doubtedAt) }
      : summary
    batch.reviseFragment(session, key, withoutFutureTimes(corrected, now, latest))
    if (hasCome) forgetProgressOf(store, store.value<number>('SELECT source FROM parts WHERE key = ?', key) ?? 0)
  })
  batch.touch(session)
}
