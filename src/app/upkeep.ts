// Before anything is read from the store: whatever an upgrade, a wrong clock or a crash has left to do.
import { MASKING_VERSION } from '../core/secrets.ts'
import type { Store } from '../store/store.ts'
import { dueUpkeep, scrub } from '../store/upkeep.ts'

/** One query when nothing is due. */
export async function upkeep({ store }: { store: Store }): Promise<void> {
  const now = Date.now()
  const due = dueUpkeep(store, now)
  if (due.hasFutureTimes) (await import('../store/future-times.ts')).correctFutureTimes(store, now)
  if (due.masking >= MASKING_VERSION && !due.unscrubbed) return
  // Several commands may start at once after an upgrade, and one does the work.
  const release = await (await import('../store/lock.ts')).takeLock(store.folder, 'upkeep')
  try {
    if (dueUpkeep(store, now).masking < MASKING_VERSION) (await import('../store/remask.ts')).remask(store)
    if (dueUpkeep(store, now).unscrubbed) scrub(store)
  } finally {
    release()
  }
}
