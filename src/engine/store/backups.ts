// The copies of the store that exist: backups, and those that a migration or a repair left.
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite'
import { lister, statOf } from '../../system/files.ts'
import type { Store } from './store.ts'

export function rememberBackup(store: Store, path: string): void {
  store.run('INSERT OR IGNORE INTO backups VALUES (?)', path)
}

export function rememberedBackups(store: Store): string[] {
  return store.list('SELECT json_group_array(path) FROM backups')
}

/** The copies that have any of these sessions, or that cannot be read to tell. */
export function copiesHolding(store: Store, sessions: { client: string; id: string }[]): string[] {
  const list = lister()
  const own = list(store.folder).flatMap(({ name, path }) => {
    if (/^perch\.db\.format-\d+$/.test(name)) return path
    if (name === 'backups') return list(path).flatMap((each) => (/-(wal|shm)$/.test(each.name) ? [] : each.path))
    // A folder in which a repair, or the user, put an earlier store aside.
    return join(path, 'perch.db')
  })
  const copies = [...new Set([...own, ...rememberedBackups(store)])].filter((path) => statOf(path)?.isFile())
  return copies.filter((path) => mayHold(path, sessions)).sort()
}

function mayHold(path: string, sessions: { client: string; id: string }[]): boolean {
  // An immutable file is read without its log, and with no trace.
  if (statOf(`${path}-wal`)?.size) return true
  let database: DatabaseSyncInstance | undefined
  try {
    database = new DatabaseSync(new URL('?immutable=1', pathToFileURL(path)), { readOnly: true })
    const held = database.prepare(
      'SELECT 1 FROM sessions JOIN parts ON session = sessions.key WHERE id = ? AND client = ?',
    )
    return sessions.some(({ client, id }) => held.get(id, client) !== undefined)
  } catch {
    return true
  } finally {
    database?.close()
  }
}
