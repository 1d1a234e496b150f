// What the board keeps of a repository, and what sessions wrote there.

import { join, sep } from 'node:path'
import { writesOf } from '../../engine/store/fragments.ts'
import type { SessionRow } from '../../engine/store/sessions.ts'
import { COUNTED_SESSION } from '../../engine/store/sessions.ts'
import type { Store } from '../../engine/store/store.ts'
import { ignoresCase } from '../../model/paths.ts'
import type { Write } from '../../model/session.ts'
import { dropSession, isSameWrite, type Observed, observedFrom } from './model/observed.ts'

interface StoredBoard {
  path: string
  observed: string
}

export function storedBoard(store: Store, path: string): string | undefined {
  return store.value('SELECT observed FROM boards WHERE path = ?', path)
}

export function storedBoards(store: Store): StoredBoard[] {
  return store.all('SELECT path, observed FROM boards')
}

export function storeBoard(store: Store, path: string, observed: string): void {
  store.run('INSERT OR REPLACE INTO boards (path, observed) VALUES (?, ?)', path, observed)
}

/** What one of the store's boards has seen, less these sessions of that store and the files that they wrote last. */
export function observedWithout(store: Store, board: StoredBoard, sessions: SessionRow[]): Observed {
  const observed = observedFrom(board.observed)
  const namesOf = ({ path, at }: Write): [file: string, at: number][] => {
    const folders = path.split(sep)
    const tails = folders.map((_, index) => folders.slice(index).join('/'))
    // A session may have known the repository by a symlink. Then only the time tells that it is this file.
    const isIt = (file: string): boolean =>
      join(board.path, file) === path || isSameWrite(observed.writes.get(file), at)
    return tails.filter(isIt).map((file) => [file, at])
  }
  for (const { id, key } of sessions) dropSession(observed, id, writesOf(store, key).flatMap(namesOf))
  return observed
}

/** Each session's last write to each file below a folder, latest first. */
export function writesBelow(store: Store, folder: string, limit = -1): (Write & { session: number })[] {
  const path = ignoresCase(folder) ? 'path COLLATE NOCASE' : 'path'
  const sql = `SELECT json_group_array(json_object('session', session, 'path', path, 'at', at)) FROM (
    SELECT ${COUNTED_SESSION} AS session, path, max(at) AS at FROM writes JOIN parts ON parts.key = part
    WHERE ${path} > ?1 AND ${path} < ?1 || char(0x10ffff) GROUP BY 1, path ORDER BY 3 DESC LIMIT ?2)`
  return store.list(sql, folder + sep, limit)
}

export function sessionsSince(store: Store, since: number): number[] {
  return store.list('SELECT json_group_array(key) FROM sessions WHERE listed AND updated_at >= ?', since)
}
