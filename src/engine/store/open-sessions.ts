// What is noted of a session while it is open: its number, its last state, and what the user last did about it.
import { isSameSession, type OpenSession } from '../../model/session.ts'
import type { SessionName } from '../api.ts'
import type { Store } from './store.ts'

/** What stands for a session while its process cannot be checked. */
export interface LastState extends Pick<OpenSession, 'state' | 'detail' | 'since' | 'unseen' | 'cwd' | 'app'> {
  root: string | null
  openedAt: number | null
  savedAt: number
  /** A hook has come since the checks began to fail, and tells more than this does. */
  hasNewHook?: true
}

export interface OpenRow extends SessionName {
  number: number | null
  pid: number | null
  /** The first poll at which it was missing. */
  goneAt: number | null
  jumpedAt: number | null
  /** When the user said that it had ended. */
  closedAt: number | null
  snoozedAt: number | null
  snoozedUntil: number | null
  /** The state that was snoozed. */
  snoozedIn: string | null
  /** A `LastState` as JSON. */
  lastState: string | null
}

type Changes = Partial<Omit<OpenRow, keyof SessionName>>

const COLUMNS: Record<keyof Changes, string> = {
  number: 'number',
  pid: 'pid',
  goneAt: 'gone_at',
  jumpedAt: 'jumped_at',
  closedAt: 'closed_at',
  snoozedAt: 'snoozed_at',
  snoozedUntil: 'snoozed_until',
  snoozedIn: 'snoozed_in',
  lastState: 'last_state',
}

export function openRows(store: Store): OpenRow[] {
  const columns = Object.entries(COLUMNS).map(([name, column]) => `${column} AS ${name}`)
  return store.all(`SELECT client, id, ${columns.join(', ')} FROM open_sessions`)
}

/** Tells when the user last jumped to a session, or 0. */
export function jumpTimes(store: Store): (session: SessionName) => number {
  const rows = openRows(store)
  return (session) => rows.find((row) => isSameSession(row, session))?.jumpedAt ?? 0
}

export function saveOpenRow(store: Store, { client, id }: SessionName, changes: Changes): void {
  const columns = Object.keys(changes).map((name) => COLUMNS[name as keyof Changes])
  const sql = `INSERT INTO open_sessions (client, id, ${columns}) VALUES (?, ?, ${columns.map(() => '?')})
    ON CONFLICT DO UPDATE SET ${columns.map((column) => `${column} = excluded.${column}`)}`
  store.run(sql, client, id, ...Object.values(changes))
}

/** Also those of sessions that are gone and have lost their number, or a day of batch runs would leave thousands. */
export function dropOpenRows(store: Store, goneBefore: number): void {
  store.run(
    'DELETE FROM open_sessions WHERE gone_at < ? OR (gone_at AND number IS NULL AND closed_at IS NULL)',
    goneBefore,
  )
}
