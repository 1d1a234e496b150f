// The facts that energy is made of. Storing one twice changes nothing, so any source may be read again.

import type { Store } from '../../engine/store/store.ts'
import type { FragmentRef } from '../../model/events.ts'
import type { TimeSpan } from '../../model/timeline.ts'
import { type Fact, isSpan } from './energy/facts.ts'

/** A fact can change how those this near to it are counted. */
export const REACH_MS = 5 * 60_000

export function factsAfter(store: Store, at: number): Fact[] {
  const sql = `SELECT json_group_array(json_object('session', session, 'origin', origin, 'kind', kind, 'since', since,
    'until', until, 'mark', mark)) FROM pet_facts WHERE until >= ?`
  return store.list(sql, at - REACH_MS)
}

export function saveTimeline(store: Store, session: number, ref: FragmentRef, spans: TimeSpan[], bornAt: number): void {
  if (ref.role === 'history' || ref.role === 'catalog' || ref.role === 'notes') return
  const origin = ref.agent ? 'subagent' : ref.role
  for (const [kind, since, until, beganAt, prompt] of spans) {
    if (until < bornAt || (origin === 'subagent' && !isSpan(kind))) continue
    const mark = origin === 'transcript' ? markOf(`${beganAt} ${prompt}`) : 0
    const fact = { session, origin, kind, since: Math.round(since), until: Math.round(until), mark }
    if (!isSpan(kind)) saveTurn(store, fact)
    // No hook tells of an approval, so to hooks the wait lasts as long as the command.
    else if (ref.role !== 'hooks' || kind !== 'waiting' || !wasSeenWaiting(store, fact)) saveSpan(store, fact)
  }
}

/** For a fact from another store, which this one may have already. */
export function saveFact(store: Store, fact: Fact): void {
  const { session, origin, kind, since, until } = fact
  const sql = 'SELECT 1 FROM pet_facts WHERE session = ? AND until = ? AND origin = ? AND kind = ? AND since = ?'
  if (store.get(sql, session, until, origin, kind, since)) return
  if (isSpan(kind)) saveSpan(store, fact)
  else saveTurn(store, fact)
}

/** Lengthens the span that it continues, so that a turn is one row however often it was read. */
export function saveSpan(store: Store, fact: Fact): void {
  const { session, origin, kind, since, until, mark } = fact
  const sql = `SELECT rowid AS key, until FROM pet_facts
    WHERE session = ? AND origin = ? AND kind = ? AND mark = ? AND since <= ?5 AND until >= ?5 ORDER BY until DESC`
  const known = store.get<{ key: number; until: number }>(sql, session, origin, kind, mark, since)
  if (until <= (known?.until ?? since)) return
  if (known) store.run('UPDATE pet_facts SET until = ? WHERE rowid = ?', until, known.key)
  else insert(store, fact)
  reopen(store, known?.until ?? since)
}

/** Of two copies of a transcript, the one that goes further has the last word. */
function saveTurn(store: Store, fact: Fact): void {
  const { session, origin, kind, since, until, mark } = fact
  if (origin === 'transcript' && joinByEnd(store, fact)) return
  const sql = `SELECT rowid AS key, kind, until FROM pet_facts
    WHERE session = ? AND origin = ? AND since = ?3 AND until >= ?3 AND kind NOT IN ('working', 'waiting')`
  const known = store.get<{ key: number } & Fact>(sql, session, origin, since)
  const isOpen = known?.kind === 'running' || known?.kind === 'replied'
  if (known && (until < known.until || (until === known.until && (!isOpen || kind === known.kind)))) return
  if (known)
    store.run('UPDATE pet_facts SET kind = ?, until = ?, mark = ? WHERE rowid = ?', kind, until, mark, known.key)
  else insert(store, fact)
  reopen(store, since)
}

/** A transcript that has lost its head begins in the middle of a turn, which then is known only by its end. */
function joinByEnd(store: Store, { session, origin, kind, since, until }: Fact): boolean {
  const sql = `SELECT rowid AS key, since FROM pet_facts
    WHERE session = ? AND origin = ? AND kind = ? AND until = ? AND since != ?`
  const known = store.get<{ key: number; since: number }>(sql, session, origin, kind, until, since)
  if (!known || known.since < since) return known !== undefined
  // The whole turn takes the place of its end.
  store.run('DELETE FROM pet_facts WHERE rowid = ?', known.key)
  reopen(store, since)
  return false
}

function wasSeenWaiting(store: Store, { session, since, until }: Fact): boolean {
  const sql = `SELECT 1 FROM pet_facts
    WHERE session = ? AND origin = 'seen' AND kind = 'waiting' AND until > ? AND since < ?`
  return store.get(sql, session, since, until) !== undefined
}

function insert(store: Store, { session, origin, kind, since, until, mark }: Fact): void {
  store.run('INSERT INTO pet_facts VALUES (?, ?, ?, ?, ?, ?)', session, origin, kind, since, until, mark)
}

/** Sums that a late fact has outdated are made again when they are next needed. */
function reopen(store: Store, at: number): void {
  store.run('DELETE FROM pet_slots WHERE at > ?', at - REACH_MS)
}

/** Positive, and exact as a double. Not node:crypto, which takes `status` milliseconds to load. */
function markOf(text: string): number {
  let mark = 0
  for (let index = 0; index < text.length; index++) mark = (mark * 131 + text.charCodeAt(index)) % 35_184_372_088_777
  return mark + 1
}
