// The bookkeeping of hooks: which spool files are stored, and which sessions may be open.

import type { HookState } from '../../model/fragment.ts'
import { ensureSource } from './sources.ts'
import type { Store } from './store.ts'

const NO_FILE = 'hooks'

/** Every fragment needs a source, and hooks have no file. Theirs is marked gone, so that nothing looks for one. */
export function hooksSource(store: Store, client: string): { key: number; generation: number } {
  return ensureSource(store, { client, path: NO_FILE, root: '', format: NO_FILE })
}

/** False when the file was stored before. */
export function markSpooled(store: Store, name: string, signature: string): boolean {
  if (store.get('SELECT 1 FROM spooled WHERE name = ? AND stamp = ?', name, signature)) return false
  store.run('INSERT OR REPLACE INTO spooled VALUES (?, ?)', name, signature)
  return true
}

export function spooledFiles(store: Store): { name: string; signature: string }[] {
  return store.all('SELECT name, stamp AS signature FROM spooled')
}

export function forgetSpooled(store: Store, name: string): void {
  store.run('DELETE FROM spooled WHERE name = ?', name)
}

export function setHooked(store: Store, client: string, id: string, isOpen: boolean): void {
  const key = 'SELECT key FROM sessions WHERE id = ? AND client = ?'
  store.run(isOpen ? `INSERT OR IGNORE INTO hooked ${key}` : `DELETE FROM hooked WHERE session = (${key})`, id, client)
}

export interface Hooked {
  client: string
  id: string
  cwd: string | null
  state: HookState
  /** The time of its latest hook, its subagents' included. */
  lastAt: number
}

export function hookedSessions(store: Store): Hooked[] {
  const sql = `SELECT client, id, cwd, summary -> 'hooks' AS state,
      (SELECT max(summary ->> '$.hooks.last.at') FROM parts WHERE session = sessions.key AND role = 'hooks') AS lastAt
    FROM hooked CROSS JOIN sessions ON sessions.key = hooked.session
    CROSS JOIN parts ON parts.session = sessions.key AND role = 'hooks' AND agent = ''`
  return store
    .all<Omit<Hooked, 'state'> & { state: string }>(sql)
    .map((row) => ({ ...row, state: JSON.parse(row.state) }))
}
