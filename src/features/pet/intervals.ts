// The stored intervals that energy comes from. Storing one twice changes nothing, so any source may be read again.

import type { Store } from '../../engine/store/store.ts'
import type { FragmentRef } from '../../model/events.ts'
import type { TimeSpan } from '../../model/timeline.ts'
import { type Interval, isSpan } from './energy.ts'

/** An interval can change how others within this time of it are counted. */
export const INFLUENCE_MS = 5 * 60_000

export function intervalsAfter(store: Store, at: number): Interval[] {
  const sql = `SELECT json_group_array(json_object('session', session, 'origin', origin, 'kind', kind, 'since', since,
    'until', until, 'turnHash', mark)) FROM pet_facts WHERE until >= ?`
  return store.list(sql, at - INFLUENCE_MS)
}

export function deleteIntervalsAfter(store: Store, at: number): void {
  store.run('DELETE FROM pet_facts WHERE until > ?', at)
}

export function saveTimeline(
  store: Store,
  session: number,
  ref: FragmentRef,
  spans: TimeSpan[],
  startAt: number,
): void {
  if (ref.role === 'history' || ref.role === 'catalog' || ref.role === 'notes') return
  const origin = ref.agent ? 'subagent' : ref.role
  for (const [kind, since, until, beganAt, prompt] of spans) {
    if (until < startAt || (origin === 'subagent' && !isSpan(kind))) continue
    const turnHash = origin === 'transcript' ? hashOf(`${beganAt} ${prompt}`) : 0
    const interval = { session, origin, kind, since: Math.round(since), until: Math.round(until), turnHash }
    if (!isSpan(kind)) saveTurn(store, interval)
    // No hook reports an approval, so by hooks a wait lasts until the command ends. An observed wait is more exact.
    else if (ref.role !== 'hooks' || kind !== 'waiting' || !wasObservedWaiting(store, interval))
      saveSpan(store, interval)
  }
}

/** Copies a session's intervals from a backup, where its key is `theirs`. */
export function importIntervals(store: Store, other: Store, theirs: number, session: number): void {
  const sql = 'SELECT origin, kind, since, until, mark AS turnHash FROM pet_facts WHERE session = ? ORDER BY since'
  for (const interval of other.all<Interval>(sql, theirs)) {
    saveUnlessKnown(store, { ...interval, session })
  }
}

function saveUnlessKnown(store: Store, interval: Interval): void {
  const { session, origin, kind, since, until } = interval
  const sql = 'SELECT 1 FROM pet_facts WHERE session = ? AND until = ? AND origin = ? AND kind = ? AND since = ?'
  if (store.get(sql, session, until, origin, kind, since)) return
  if (isSpan(kind)) saveSpan(store, interval)
  else saveTurn(store, interval)
}

/** Lengthens the span that it continues, so that a turn is one row however often it was read. */
export function saveSpan(store: Store, interval: Interval): void {
  const { session, origin, kind, since, until, turnHash } = interval
  const sql = `SELECT rowid AS key, until FROM pet_facts
    WHERE session = ? AND origin = ? AND kind = ? AND mark = ? AND since <= ?5 AND until >= ?5 ORDER BY until DESC`
  const known = store.get<{ key: number; until: number }>(sql, session, origin, kind, turnHash, since)
  if (until <= (known?.until ?? since)) return
  if (known) store.run('UPDATE pet_facts SET until = ? WHERE rowid = ?', until, known.key)
  else insert(store, interval)
  invalidateCheckpoints(store, known?.until ?? since)
}

/** Of two copies of a transcript, the one that goes further wins. */
function saveTurn(store: Store, interval: Interval): void {
  const { session, origin, kind, since, until, turnHash } = interval
  if (origin === 'transcript' && joinByEnd(store, interval)) return
  const sql = `SELECT rowid AS key, kind, until FROM pet_facts
    WHERE session = ? AND origin = ? AND since = ?3 AND until >= ?3 AND kind NOT IN ('working', 'waiting')`
  const known = store.get<{ key: number } & Interval>(sql, session, origin, since)
  const isOpen = known?.kind === 'running' || known?.kind === 'replied'
  if (known && (until < known.until || (until === known.until && (!isOpen || kind === known.kind)))) return
  if (known)
    store.run('UPDATE pet_facts SET kind = ?, until = ?, mark = ? WHERE rowid = ?', kind, until, turnHash, known.key)
  else insert(store, interval)
  invalidateCheckpoints(store, since)
}

/** A transcript whose start was cut off begins in mid-turn, so turns are matched by their end too. True if known. */
function joinByEnd(store: Store, { session, origin, kind, since, until }: Interval): boolean {
  const sql = `SELECT rowid AS key, since FROM pet_facts
    WHERE session = ? AND origin = ? AND kind = ? AND until = ? AND since != ?`
  const known = store.get<{ key: number; since: number }>(sql, session, origin, kind, until, since)
  if (!known || known.since < since) return known !== undefined
  // The whole turn takes the place of its end.
  store.run('DELETE FROM pet_facts WHERE rowid = ?', known.key)
  invalidateCheckpoints(store, since)
  return false
}

function wasObservedWaiting(store: Store, { session, since, until }: Interval): boolean {
  const sql = `SELECT 1 FROM pet_facts
    WHERE session = ? AND origin = 'seen' AND kind = 'waiting' AND until > ? AND since < ?`
  return store.get(sql, session, since, until) !== undefined
}

function insert(store: Store, { session, origin, kind, since, until, turnHash }: Interval): void {
  store.run('INSERT INTO pet_facts VALUES (?, ?, ?, ?, ?, ?)', session, origin, kind, since, until, turnHash)
}

/** Deletes the checkpoints that a late interval changes. The next replay makes them again. */
function invalidateCheckpoints(store: Store, at: number): void {
  store.run('DELETE FROM pet_slots WHERE at > ?', at - INFLUENCE_MS)
}

/** Positive, and exact as a double. Not node:crypto, which takes `status` milliseconds to load. */
function hashOf(text: string): number {
  let hash = 0
  for (let index = 0; index < text.length; index++) hash = (hash * 131 + text.charCodeAt(index)) % 35_184_372_088_777
  return hash + 1
}
