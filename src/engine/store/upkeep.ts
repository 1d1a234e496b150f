// Work on the whole store that may be due, noted in the store so that it is finished even after a crash.
import { latestPossible } from '../../model/clock.ts'
import type { Store } from './store.ts'

/** Raised whenever the rules in core/secrets improve, so that text that is already stored is masked again. */
export const MASKING_VERSION = 2

export interface Upkeep {
  /** The version of the rules that the text is masked by. */
  masking: number
  /** Removed text may linger in the file. */
  unscrubbed: number
  hasFutureTimes: number
}

/** The sessions whose times need correcting at `?2`, when `?1` is the latest possible. Each line is one step in an index. */
export const FROM_THE_FUTURE = `SELECT key FROM sessions WHERE listed AND updated_at > ?1
  UNION ALL SELECT key FROM sessions WHERE seen_at > 0 AND seen_at > ?1
  UNION ALL SELECT key FROM sessions WHERE recheck_at <= ?2`

export function dueUpkeep(store: Store, now: number): Upkeep {
  const sql = `SELECT min(masking) AS masking, max(unscrubbed) AS unscrubbed, EXISTS (${FROM_THE_FUTURE}) AS hasFutureTimes
    FROM upkeep`
  return store.get<Upkeep>(sql, latestPossible(now), now) as Upkeep
}

export function markUnscrubbed(store: Store): void {
  store.run('UPDATE upkeep SET unscrubbed = unscrubbed + 1')
}

/** Leaves no byte of what was removed, or stays due. */
export function scrub(store: Store): void {
  const due = store.value<number>('SELECT unscrubbed FROM upkeep') ?? 0
  if (!overwriteRemoved(store)) return
  // Unless more was removed meanwhile.
  store.run('UPDATE upkeep SET unscrubbed = 0 WHERE unscrubbed = ?', due)
}

/** For a store of any format. False when another process kept reading, and the log could not be emptied. */
export function overwriteRemoved(store: Store): boolean {
  // A word stays in the index until its segment is merged, and a row on its page until the page is written anew.
  for (const table of ['text_words', 'heading_words']) store.run(`INSERT INTO ${table} (${table}) VALUES ('optimize')`)
  store.value('VACUUM')
  return store.value<number>('PRAGMA wal_checkpoint(TRUNCATE)') === 0
}
