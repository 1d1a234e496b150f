// Copies of the store (backups, and what a migration or a repair left): which exist, and restoring from one.

import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite'
import { itemsOf, rebasedItems } from '../../model/conversation/item.ts'
import type { Role } from '../../model/events.ts'
import type { FragmentSummary } from '../../model/fragment.ts'
import { joinedSummary } from '../../model/fragment.ts'
import { isLog } from '../../model/merge.ts'
import { lister, statOf } from '../../system/files.ts'
import { type Batch, writeBatch } from './batch.ts'
import { fragmentEntries } from './chunks.ts'
import { storedFragment, summaryFrom } from './fragments.ts'
import { storedItems } from './items.ts'
import { lackedHereToo } from './logs.ts'
import { markUnscrubbed } from './remove.ts'
import {
  forgottenSessions,
  isForgotten,
  lastRun,
  markForgotten,
  markSeen,
  type SessionRow,
  saveRun,
  sessionAt,
  sessionKey,
  sessionNamed,
} from './sessions.ts'
import { ensureSource, forgetProgressOf, type SourceRef } from './sources.ts'
import type { Store, Value } from './store.ts'
import { saveBinding, terminalBindings } from './terminal-bindings.ts'
import { joinedText } from './text.ts'
import { addedWork, recordsOf } from './work.ts'

export function rememberBackup(store: Store, path: string): void {
  store.run('INSERT OR IGNORE INTO backups VALUES (?)', path)
}

function rememberedBackups(store: Store): string[] {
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
  // Opening a file as immutable leaves no side files, but ignores its write-ahead log.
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

export interface Imported {
  /** How many sessions the other store has. */
  sessions: number
  /** Those that this one did not have. */
  added: number
  /** Those that gained text. */
  extended: number
  /** The ids of those that were skipped because the user had removed them. */
  forgotten: string[]
}

const SESSIONS_AT_ONCE = 50

export function importStore(store: Store, other: Store, now: number): Imported {
  const result: Imported = { sessions: 0, added: 0, extended: 0, forgotten: [] }
  store.write(() => importPlacesAndForgotten(store, other))
  const keys = other.list<number>('SELECT json_group_array(key) FROM sessions')
  const ownKeys = new Map<number, number>()
  const isWanted = ({ client, id }: SessionRow): boolean => !isForgotten(store, client, id)
  while (keys.length > 0) {
    const rows = keys.splice(0, SESSIONS_AT_ONCE).flatMap((key) => sessionAt(other, key) ?? [])
    const known = new Set(rows.filter(({ client, id }) => sessionNamed(store, client, id)?.listed))
    const extended = new Set<SessionRow>()
    // Logs go in a batch of their own, or the imported transcripts would count as new records, and match log lines
    // twice.
    for (const logs of [false, true]) {
      writeBatch(store, (batch) => {
        for (const row of rows.filter(isWanted))
          if (importFragments({ store, other, batch, now }, row, logs)) extended.add(row)
      })
    }
    store.write(() => {
      for (const row of rows.filter(isWanted)) importSeenAndAliases(store, other, row)
      for (const row of rows) ownKeys.set(row.key, sessionKey(store, row.client, row.id))
    })
    for (const row of rows.filter(({ listed }) => listed)) {
      result.sessions++
      if (!isWanted(row)) result.forgotten.push(row.id)
      else if (!known.has(row)) result.added++
      else if (extended.has(row)) result.extended++
    }
  }
  store.write(() => {
    const forgotten = forgottenSessions(store).flatMap(({ client, id }) => sessionNamed(store, client, id) ?? [])
    for (const each of store.tables) {
      each.restore?.(store, other, ownKeys)
      // The backup may be from before a session was forgotten.
      if (forgotten.length > 0) each.forget?.(store, forgotten)
    }
    if (result.forgotten.length > 0) markUnscrubbed(store)
    importBindings(store, other)
  })
  return result
}

function importPlacesAndForgotten(store: Store, other: Store): void {
  for (const place of other.all<Record<string, Value>>('SELECT cwd, repository, worktree FROM places')) {
    store.run('INSERT OR IGNORE INTO places (cwd, repository, worktree) VALUES (?, ?, ?)', ...Object.values(place))
  }
  for (const path of rememberedBackups(other)) rememberBackup(store, path)
  // A restore never removes a session that this store has.
  for (const { client, id, owner } of other.all<Record<'client' | 'id' | 'owner', string>>('SELECT * FROM forgotten')) {
    if (!sessionNamed(store, client, owner)) markForgotten(store, client, id, owner)
  }
}

interface Importing {
  store: Store
  other: Store
  batch: Batch
  now: number
}

type FragmentRow = SourceRef & { key: number; role: Role; agent: string; summary: string; reader: number }

/** True if it added any text. */
function importFragments(importing: Importing, row: SessionRow, logs: boolean): boolean {
  const sql = `SELECT parts.key, role, agent, summary, client, path, root, format, reader
    FROM parts JOIN sources ON sources.key = source WHERE session = ? ORDER BY parts.key`
  const fragments = importing.other.all<FragmentRow>(sql, row.key).filter((fragment) => isLog(fragment) === logs)
  return fragments.filter((fragment) => importFragment(importing, row, fragment)).length > 0
}

function importFragment({ store, other, batch, now }: Importing, row: SessionRow, fragment: FragmentRow): boolean {
  const { client, id } = row
  const ref = { session: id, role: fragment.role, agent: fragment.agent }
  const source = ensureSource(store, fragment)
  const theirs = summaryFrom(fragment.summary)
  const own = storedFragment(store, client, source.key, ref)
  const isAhead = !own || theirs.updatedAt > own.summary.updatedAt
  const joined = isAhead ? joinedSummary(theirs, own?.summary ?? theirs) : joinedSummary(own.summary, theirs)
  const items = isLog(fragment)
    ? itemsOf(
        lackedHereToo(store, sessionKey(store, client, id), other, row.key, fragmentEntries(other, fragment.key)),
        now,
      )
    : storedItems(other, fragment.key, now)
  const folder = joined.cwd
  const { facts, ...text } = joinedText(
    store,
    own,
    { items: rebasedItems(items, theirs.cwd, folder, now), folder },
    now,
  )
  const hasMore = text.chunks.length > 0
  const summary: FragmentSummary = hasMore ? { ...joined, ...facts } : { ...joined, absent: own?.summary.absent }
  // The batch recounts it if the log gains a line.
  summary.unrecorded = own?.summary.unrecorded
  const writes = other.list<[string, number]>(
    'SELECT json_group_array(json_array(path, at)) FROM writes WHERE part = ?',
    fragment.key,
  )
  batch.saveFragment(client, source.key, own?.generation ?? source.generation, {
    ref,
    summary,
    writes,
    work: addedWork(store, own?.key, recordsOf(other, fragment.key)),
    spans: [],
    ...text,
  })
  // Read the file again: only it can tell the session's state, and which of the entries it still has.
  if (hasMore || isAhead) forgetProgressOf(store, source.key)
  // Text from an older reader is corrected again, as far as the file still has its records.
  if (hasMore) store.run('UPDATE sources SET reader = min(reader, ?) WHERE key = ?', fragment.reader, source.key)
  return hasMore
}

function importSeenAndAliases(store: Store, other: Store, row: SessionRow): void {
  const key = sessionKey(store, row.client, row.id)
  markSeen(store, key, row.seenAt)
  const [run, own] = [lastRun(row), sessionAt(store, key)]
  if (run && own && run.startedAt > (lastRun(own)?.startedAt ?? -1)) saveRun(store, key, run)
  for (const alias of other.list<string>('SELECT json_group_array(alias) FROM aliases WHERE session = ?', row.key)) {
    store.run('INSERT OR IGNORE INTO aliases VALUES (?, ?)', alias, key)
  }
}

/** Only of runs that had ended. One that was open at the time of the backup may have been closed since in any way. */
function importBindings(store: Store, other: Store): void {
  const known = new Set(terminalBindings(store, 0).map(({ session }) => session))
  for (const binding of terminalBindings(other, 0).filter(({ goneAt }) => goneAt !== null)) {
    const theirs = sessionAt(other, binding.session)
    const own = theirs && sessionNamed(store, theirs.client, theirs.id)
    if (own?.listed && !known.has(own.key)) saveBinding(store, { ...binding, session: own.key })
  }
}
