// The terminal in which each session was last seen.
import type { Sighting } from '../core/restore.ts'
import type { Store } from './store.ts'

export interface StoredSighting extends Sighting {
  session: number
  /** The client's process, and the first process in its tab. 0 where it is not known. */
  pid: number
  shell: number
}

/** Those that are not gone, or that went after `goneAfter`. */
export function sightings(store: Store, goneAfter: number): StoredSighting[] {
  const sql = `SELECT session, pid, shell, host, opened_at AS openedAt, seen_at AS seenAt, gone_at AS goneAt,
    went_down AS wentDown, pid_space AS pidSpace FROM sightings WHERE gone_at IS NULL OR gone_at > ?`
  return store.all(sql, goneAfter)
}

export function saveSighting(store: Store, sighting: StoredSighting): void {
  const { session, pid, shell, host, openedAt, seenAt, goneAt, wentDown } = sighting
  const values = [session, pid, shell, host, openedAt, seenAt, goneAt, wentDown, sighting.pidSpace ?? null]
  store.run('INSERT OR REPLACE INTO sightings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)', ...values)
}
