// Corrects sessions that were stored or dismissed while a clock was ahead. Their entries keep the times they came with.
import { isPossible, latestPossible, withoutFutureTimes } from '../core/clock.ts'
import { writeBatch } from './batch.ts'
import { partEntries } from './chunks.ts'
import { partsOf } from './parts.ts'
import type { Store } from './store.ts'
import { FROM_THE_FUTURE } from './upkeep.ts'

export function correctFutureTimes(store: Store, now: number): void {
  const limit = latestPossible(now)
  store.write(() => {
    writeBatch(store, (batch) => {
      for (const session of store.list<number>(
        `SELECT json_group_array(DISTINCT key) FROM (${FROM_THE_FUTURE})`,
        limit,
      )) {
        const parts = partsOf(store, session)
        const times = parts.flatMap(({ key, summary }) => [
          ...[summary.startedAt, summary.activity.since],
          ...partEntries(store, key).map(([, at]) => at),
        ])
        const latest = times.reduce((most, at) => (isPossible(at, now) ? Math.max(most, at) : most), 0) || now
        for (const { key, summary } of parts) batch.revisePart(session, key, withoutFutureTimes(summary, now, latest))
        batch.touch(session)
      }
    })
    store.run('UPDATE sessions SET seen_at = updated_at WHERE seen_at > 0 AND seen_at > ?', limit)
  })
}
