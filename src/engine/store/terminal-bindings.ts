// The terminal in which each session was last seen.
import type { StateWord } from '../../model/state-words.ts'
import type { Store } from './store.ts'

/** The last run of a session that perch saw, or started, in a terminal. */
export interface TerminalBinding {
  /** The terminal's process: an emulator, a multiplexer's server or an SSH connection. */
  host: number
  /** The first process in its tab. 0 where it is not known, or had gone when the session was first missed. */
  shell: number
  openedAt: number
  seenAt: number
  /** The first poll at which it was missing. */
  goneAt: number | null
  /** 1 when the terminal had gone too. */
  wentDown: number
  /** Where its pids are valid, as JSON: a container may share the data folder. Without it, they are valid here. */
  pidSpace?: string | null
  /** At `seenAt`. Not known of a run that perch has only started. */
  state?: StateWord | null
}

/** A terminal and the programs in it take this long to exit. */
export const GOING_DOWN_MS = 3000

export interface StoredBinding extends TerminalBinding {
  session: number
  /** The client's process. 0 where it is not known. */
  pid: number
}

/** Those that are not gone, or that went after `goneAfter`. */
export function terminalBindings(store: Store, goneAfter: number): StoredBinding[] {
  const sql = `SELECT session, pid, shell, host, opened_at AS openedAt, seen_at AS seenAt, gone_at AS goneAt,
    went_down AS wentDown, pid_space AS pidSpace, state FROM sightings WHERE gone_at IS NULL OR gone_at > ?`
  return store.all(sql, goneAfter)
}

export function saveBinding(store: Store, binding: StoredBinding): void {
  const { session, pid, shell, host, openedAt, seenAt, goneAt, wentDown, pidSpace = null, state = null } = binding
  const values = [session, pid, shell, host, openedAt, seenAt, goneAt, wentDown, pidSpace, state]
  store.run('INSERT OR REPLACE INTO sightings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)', ...values)
}
