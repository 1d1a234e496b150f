// Before anything is read from the store: whatever an upgrade, a wrong clock or a crash has left to do.

import type { Perch } from './perch.ts'
import { dueUpkeep, MASKING_VERSION, scrub } from './store/upkeep.ts'

/** One query when nothing is due. */
export async function upkeep({ store, env }: Pick<Perch, 'store' | 'env'>): Promise<void> {
  const now = Date.now()
  const due = dueUpkeep(store, now)
  if (due.hasFutureTimes) (await import('./store/future-times.ts')).correctFutureTimes(store, now)
  if (due.masking >= MASKING_VERSION && !due.unscrubbed) return
  // Several commands may start at once after an upgrade, and one does the work.
  const release = await (await import('./store/lock.ts')).takeLock(store.folder, 'upkeep')
  try {
    if (dueUpkeep(store, now).masking < MASKING_VERSION) {
      const { maskRejected } = await import('../system/spool/rejected.ts')
      const { remask } = await import('./store/remask.ts')
      maskRejected(env)
      remask(store)
    }
    if (dueUpkeep(store, now).unscrubbed) scrub(store)
  } finally {
    release()
  }
}
