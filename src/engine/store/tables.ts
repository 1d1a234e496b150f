// A feature's own tables in the store, and what the store has to know to keep them whole.
import type { FragmentRef } from '../../model/events.ts'
import type { TimeSpan } from '../../model/timeline.ts'
import type { SessionRow } from './sessions.ts'
import type { Store } from './store.ts'

export interface Tables {
  /** The store notes under this name how many of `migrations` have run. */
  name: string
  /** SQL, oldest first. A released entry is never edited: a change is a new one at the end. */
  migrations: readonly string[]
  /**
   * By table, a JSON column that holds sessions' text. Whenever the rules improve, the strings in it are masked again
   * whose keys are among `TEXT_FIELDS` in remask.ts, such as `title`, `prompt` and `detail`.
   */
  masked?: Record<string, string>
  /** Called in the transaction that stores what sessions spent their time on. A file may be read more than once. */
  onTimelines?(store: Store, timelines: Timeline[]): void
  /** Called in the transaction that forgets these sessions, before their text goes. */
  forget?(store: Store, sessions: SessionRow[]): void
  /** Adds what only `backup` has. `keys` leads from a session's key there to its key in `store`. */
  restore?(store: Store, backup: Store, keys: Map<number, number>): void
  /** Called after the rows were copied out of a damaged store, when some may be missing. */
  repair?(store: Store): void
}

export interface Timeline {
  session: number
  ref: FragmentRef
  spans: TimeSpan[]
}
