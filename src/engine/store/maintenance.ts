// Work that an upgrade, a wrong clock or a crash has left to do before the store is read. It is noted in the store, so
// that it is finished even after another crash, and its code is loaded only when some is due.

import { latestPossible } from '../../model/time.ts'
import type { Environment } from '../../system/environment.ts'
import { FROM_THE_FUTURE } from './sessions.ts'
import type { Store } from './store.ts'

/** Raise it whenever the rules in model/secrets improve, so that text that is already stored is masked again. */
const MASKING_VERSION = 3

export interface DueMaintenance {
  /** The version of the rules that the text is masked by. */
  masking: number
  /** Removed text may linger in the file. */
  unscrubbed: number
  hasFutureTimes: number
}

export function dueMaintenance(store: Store, now: number): DueMaintenance {
  const sql = `SELECT min(masking) AS masking, max(unscrubbed) AS unscrubbed, EXISTS (${FROM_THE_FUTURE}) AS hasFutureTimes
    FROM upkeep`
  return store.get<DueMaintenance>(sql, latestPossible(now), now) as DueMaintenance
}

/** Costs one query when nothing is due. */
export async function runMaintenance({ store, env }: { store: Store; env: Environment }): Promise<void> {
  const now = Date.now()
  const due = dueMaintenance(store, now)
  if (due.hasFutureTimes) (await import('./future-times.ts')).correctFutureTimes(store, now)
  if (due.masking >= MASKING_VERSION && !due.unscrubbed) return
  // Several commands may start at once after an upgrade, and one does the work.
  const release = await (await import('./lock.ts')).takeLock(store.folder, 'maintenance')
  try {
    if (dueMaintenance(store, now).masking < MASKING_VERSION) {
      const { maskRejected } = await import('../../system/spool/rejected.ts')
      const { remask } = await import('./remask.ts')
      maskRejected(env)
      remask(store, MASKING_VERSION)
    }
    if (dueMaintenance(store, now).unscrubbed) (await import('./remove.ts')).scrub(store)
  } finally {
    release()
  }
}
