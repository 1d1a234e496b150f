// The cat's tables: its own row, the checkpoints that spare a replay from the start, and the waits that are open.
import { join } from 'node:path'
import { forgetProgress } from '../../engine/store/sources.ts'
import type { Store, Tables } from '../../engine/store/store.ts'
import { statOf } from '../../system/files.ts'
import type { Checkpoint } from './energy.ts'
import { importIntervals, saveTimeline } from './intervals.ts'

// A store of format 1 has these tables already. `pet_facts` holds the intervals and `pet_slots` the checkpoints.
const TABLES = `
  CREATE TABLE IF NOT EXISTS pet (
    start_at INTEGER, opening INTEGER, clock INTEGER, left_at INTEGER, level INTEGER, leveled_at INTEGER, rates TEXT
  );
  INSERT INTO pet SELECT round(unixepoch('subsec') * 1000), 0, 0, 0, 1, NULL, '' WHERE NOT EXISTS (SELECT 1 FROM pet);
  CREATE TABLE IF NOT EXISTS pet_facts (session INTEGER, origin TEXT, kind TEXT, since INTEGER, until INTEGER, mark INTEGER);
  CREATE INDEX IF NOT EXISTS pet_facts_by_session ON pet_facts (session, until);
  CREATE INDEX IF NOT EXISTS pet_facts_by_time ON pet_facts (until);
  CREATE TABLE IF NOT EXISTS pet_slots (
    at INTEGER PRIMARY KEY, charge REAL, peak REAL, working_ms INTEGER, waiting_ms INTEGER, turns INTEGER
  );
  CREATE TABLE IF NOT EXISTS pet_waits (session INTEGER PRIMARY KEY, since INTEGER, seen_at INTEGER);
`

export const tables: Tables = {
  name: 'pet',
  migrations: [TABLES],
  onTimelines(store, timelines) {
    const { startAt } = petRow(store)
    for (const { session, ref, spans } of timelines) saveTimeline(store, session, ref, spans, startAt)
  },
  // Its intervals stay, so that the cat keeps what it earned.
  forget(store, sessions) {
    for (const { key } of sessions) store.run('DELETE FROM pet_waits WHERE session = ?', key)
  },
  restore(store, backup, keys) {
    for (const [theirs, own] of keys) importIntervals(store, backup, theirs, own)
    importPet(store, backup)
  },
  repair: deleteCheckpoints,
}

/** Merges two cats: the result starts when the older did, and its energy is replayed from the intervals of both. */
function importPet(store: Store, other: Store): void {
  // The times that the computer slept belong to no session.
  importIntervals(store, other, 0, 0)
  const [own, theirs] = [petRow(store), petRow(other)]
  const { startAt, opening, leftAt } = theirs.startAt < own.startAt ? theirs : own
  const { level, leveledAt } = theirs.level > own.level ? theirs : own
  savePetRow(store, { startAt, opening, leftAt, level, leveledAt, clock: Math.max(own.clock, theirs.clock), rates: '' })
  deleteCheckpoints(store)
  // Turns from before this store's own start were skipped when they were read, so the files are read again.
  if (startAt < own.startAt) forgetProgress(store)
}

export interface PetRow {
  /** Where a replay from the start begins, and with how many units of energy. */
  startAt: number
  opening: number
  /** The latest time that the energy was worked out for. */
  clock: number
  /** What the system clock showed before it was last set far back, or 0. */
  leftAt: number
  level: number
  leveledAt: number | null
  /** As JSON, the rates that the stored checkpoints were worked out with. */
  rates: string
}

export function petRow(store: Store): PetRow {
  const row = store.get<PetRow>(
    'SELECT start_at AS startAt, opening, clock, left_at AS leftAt, level, leveled_at AS leveledAt, rates FROM pet',
  )
  if (!row) throw new Error('the store has no cat')
  if (row.clock > 0) return row
  // Installing hooks is a first run too, and makes a spool but no database.
  const spool = statOf(join(store.folder, 'spool'))
  return { ...row, startAt: Math.floor(Math.min(row.startAt, spool?.birthtimeMs || spool?.mtimeMs || row.startAt)) }
}

export function savePetRow(store: Store, { startAt, opening, clock, leftAt, level, leveledAt, rates }: PetRow): void {
  const sql = 'UPDATE pet SET start_at = ?, opening = ?, clock = ?, left_at = ?, level = ?, leveled_at = ?, rates = ?'
  store.run(sql, startAt, opening, clock, leftAt, level, leveledAt, rates)
}

const CHECKPOINTS =
  'SELECT at, charge AS units, peak, working_ms AS workingMs, waiting_ms AS waitingMs, turns FROM pet_slots'

export function lastCheckpoint(store: Store, until: number): Checkpoint | undefined {
  return store.get(`${CHECKPOINTS} WHERE at <= ? ORDER BY at DESC LIMIT 1`, until)
}

export function checkpointsBetween(store: Store, after: number, until: number): Checkpoint[] {
  return store.all(`${CHECKPOINTS} WHERE at > ? AND at <= ? ORDER BY at`, after, until)
}

export function saveCheckpoints(store: Store, checkpoints: Checkpoint[]): void {
  for (const { at, units, peak, workingMs, waitingMs, turns } of checkpoints) {
    store.run(
      'INSERT OR REPLACE INTO pet_slots VALUES (?, ?, ?, ?, ?, ?)',
      at,
      units,
      peak,
      workingMs,
      waitingMs,
      turns,
    )
  }
}

export function deleteCheckpoints(store: Store): void {
  store.run('DELETE FROM pet_slots')
}

/** A wait that had not ended at the last poll. */
export interface Wait {
  session: number
  since: number
  seenAt: number
}

export function openWaits(store: Store): Wait[] {
  return store.all('SELECT session, since, seen_at AS seenAt FROM pet_waits')
}

export function saveOpenWaits(store: Store, waits: Wait[]): void {
  store.run('DELETE FROM pet_waits')
  for (const { session, since, seenAt } of waits)
    store.run('INSERT INTO pet_waits VALUES (?, ?, ?)', session, since, seenAt)
}
