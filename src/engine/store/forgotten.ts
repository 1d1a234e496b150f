// The sessions that the user had removed. Only their ids are kept, so that they are not read again.
import type { Store } from './store.ts'

export interface Forgotten {
  client: string
  id: string
}

export function isForgotten(store: Store, client: string, id: string): boolean {
  return store.get('SELECT 1 FROM forgotten WHERE id = ? AND client = ?', id, client) !== undefined
}

export function forgottenAmong(store: Store, ids: string[]): string[] {
  const sql = 'SELECT json_group_array(id) FROM forgotten WHERE id IN (SELECT value FROM json_each(?))'
  return store.list(sql, JSON.stringify(ids))
}

export function forgottenSessions(store: Store): Forgotten[] {
  return store.all('SELECT client, id FROM forgotten WHERE id = owner')
}

/** `owner` is the session itself, or the one that `id` is an alias of. */
export function markForgotten(store: Store, client: string, id: string, owner: string): void {
  store.run('INSERT OR IGNORE INTO forgotten VALUES (?, ?, ?)', id, client, owner)
}

export function unmarkForgotten(store: Store, { client, id }: Forgotten): void {
  store.run('DELETE FROM forgotten WHERE owner = ? AND client = ?', id, client)
}
