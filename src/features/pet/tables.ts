// The cat's own row, the sums that spare a replay from the start, and the waits that are being timed.
import { join } from 'node:path'
import type { Store } from '../../engine/store/store.ts'
import { statOf } from '../../system/files.ts'
import type { Slot } from './energy/energy.ts'

export interface PetRow {
  /** Where a replay from the start begins, and with what charge. */
  startAt: number
  opening: number
  /** The latest time that the energy was settled for. */
  clock: number
  /** The time that the clock was last set far back from, or 0. */
  leftAt: number
  level: number
  leveledAt: number | null
  /** Those that the slots were summed with. */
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

const SLOTS = 'SELECT at, charge, peak, working_ms AS workingMs, waiting_ms AS waitingMs, turns FROM pet_slots'

export function lastSlot(store: Store, until: number): Slot | undefined {
  return store.get(`${SLOTS} WHERE at <= ? ORDER BY at DESC LIMIT 1`, until)
}

export function slotsBetween(store: Store, after: number, until: number): Slot[] {
  return store.all(`${SLOTS} WHERE at > ? AND at <= ? ORDER BY at`, after, until)
}

export function saveSlots(store: Store, slots: Slot[]): void {
  for (const { at, charge, peak, workingMs, waitingMs, turns } of slots) {
    store.run(
      'INSERT OR REPLACE INTO pet_slots VALUES (?, ?, ?, ?, ?, ?)',
      at,
      charge,
      peak,
      workingMs,
      waitingMs,
      turns,
    )
  }
}

export function forgetSlots(store: Store): void {
  store.run('DELETE FROM pet_slots')
}

export function forgetFactsAfter(store: Store, at: number): void {
  store.run('DELETE FROM pet_facts WHERE until > ?', at)
}

export interface Wait {
  session: number
  since: number
  seenAt: number
}

export function timedWaits(store: Store): Wait[] {
  return store.all('SELECT session, since, seen_at AS seenAt FROM pet_waits')
}

export function saveTimedWaits(store: Store, waits: Wait[]): void {
  store.run('DELETE FROM pet_waits')
  for (const { session, since, seenAt } of waits)
    store.run('INSERT INTO pet_waits VALUES (?, ?, ?)', session, since, seenAt)
}
