import type { Store } from './store.ts'

/** A turn that ended no later than `at` is no longer "done". */
export function markSeen(store: Store, key: number, at: number): void {
  store.run('UPDATE sessions SET seen_at = max(seen_at, ?) WHERE key = ?', at, key)
}
