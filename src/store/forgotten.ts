// The sessions that the user had removed. Only their ids are kept, so that they are not read again.
import type { Store } from './store.ts'

export function isForgotten(store: Store, client: string, id: string): boolean {
  return store.get('SELECT 1 FROM forgotten WHERE id = ? AND client = ?', id, client) !== undefined
}
