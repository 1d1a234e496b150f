// What the board keeps of a repository, and what sessions wrote there.
import { sep } from 'node:path'
import type { Write } from './parts.ts'
import type { Store } from './store.ts'

export function storedBoard(store: Store, path: string): string | undefined {
  return store.value('SELECT observed FROM boards WHERE path = ?', path)
}

export function storedBoards(store: Store): { path: string; observed: string }[] {
  return store.all('SELECT path, observed FROM boards')
}

export function storeBoard(store: Store, path: string, observed: string): void {
  store.run('INSERT OR REPLACE INTO boards (path, observed) VALUES (?, ?)', path, observed)
}

/** Each session's last write to each file below a folder, latest first. */
export function writesBelow(store: Store, folder: string, limit = -1): (Write & { session: number })[] {
  const sql = `SELECT json_group_array(json_object('session', session, 'path', path, 'at', at)) FROM (
    SELECT session, path, max(at) AS at FROM writes JOIN parts ON parts.key = part
    WHERE path > ?1 AND path < ?1 || char(0x10ffff) GROUP BY session, path ORDER BY 3 DESC LIMIT ?2)`
  return store.list(sql, folder + sep, limit)
}

export function sessionsSince(store: Store, since: number): number[] {
  return store.list('SELECT json_group_array(key) FROM sessions WHERE listed AND updated_at >= ?', since)
}
