// Fills a new database from a damaged one, and makes its rows agree with each other again.

import { type FragmentSummary, isPrompt, newFragment } from '../../model/fragment.ts'
import { textPostings } from '../../model/search/postings.ts'
import { textOf } from '../../model/work/records.ts'
import { writeBatch } from './batch.ts'
import { fragmentEntries, unpack } from './chunks.ts'
import { Damaged, type Row } from './damaged.ts'
import { isDamage } from './failures.ts'
import { summaryFrom, summaryText } from './fragments.ts'
import { sessionAt } from './sessions.ts'
import { forgetProgress } from './sources.ts'
import type { Tables } from './store.ts'
import { Store, storeFile } from './store.ts'
import { WordChanges } from './words.ts'
import { blockRecords } from './work.ts'

/** Defaults for the columns of a row that survives only in an index. */
const STAND_INS: Record<string, Record<string, string | number>> = {
  sessions: {},
  sources: { root: '', format: '', gone: 1 },
  parts: { generation: 0, summary: '' },
}
/** The columns of earlier formats, by today's names. */
const RENAMED: Record<string, string> = { pass: 'generation' }
const CHUNKS_AT_ONCE = 500

export function salvage(damagedFile: string, folder: string, tables: readonly Tables[]): void {
  const copy = new Store(folder, tables)
  // No write-ahead log, so that the repair has only one file to move.
  copy.value('PRAGMA journal_mode = DELETE')
  const damaged = new Damaged(damagedFile, storeFile(folder))
  try {
    copy.write(() => {
      addAbsentFeatures(damaged, copy)
      copyRows(damaged, copy)
      dropStrays(copy)
      for (const each of tables) each.repair?.(copy)
      remakeWords(copy)
      dropDamagedWork(copy)
      remakeSummaries(copy)
      // Whatever is still in the clients' files is read again.
      forgetProgress(copy)
      // The masking version may be among what was lost, so everything is masked again.
      copy.run('UPDATE upkeep SET masking = 0, unscrubbed = 0')
      copy.run('UPDATE sessions SET listed = 0')
      writeBatch(copy, (batch) => {
        for (const key of copy.list<number>('SELECT json_group_array(key) FROM sessions')) batch.touch(key)
      })
    })
  } finally {
    damaged.close()
    copy.close()
  }
}

/** Creates the tables of features that this perch lacks and another has used, so that their rows are copied too. */
function addAbsentFeatures(damaged: Damaged, store: Store): void {
  const isAbsent = ({ name }: Row): boolean => !store.tables.some((each) => each.name === name)
  const features = [...damaged.rowsFromBothEnds('features')].filter(isAbsent)
  if (features.length === 0) return
  for (const { name = null, version = null } of features) {
    store.run('INSERT OR IGNORE INTO features VALUES (?, ?)', name, version)
  }
  for (const { name = null, sql } of damaged.rows('sqlite_schema')) {
    const isMissing = !store.get('SELECT 1 FROM sqlite_schema WHERE name = ?', name)
    try {
      if (isMissing && typeof sql === 'string') store.run(sql)
    } catch {
      // The statement is damaged too. The damaged database, which is kept, still has the rows.
    }
  }
}

function copyRows(damaged: Damaged, store: Store): void {
  // `features` describes the new database's tables, not the damaged one's.
  const sql = `SELECT name, wr FROM pragma_table_list
    WHERE type = 'table' AND name NOT LIKE 'sqlite%' AND name != 'features'`
  for (const { name, wr } of store.all<{ name: string; wr: number }>(sql)) {
    const insert = (row: object): void => {
      const [columns, values] = [Object.keys(row).map((column) => RENAMED[column] ?? column), Object.values(row)]
      store.run(`INSERT OR IGNORE INTO ${name} (${columns}) VALUES (${columns.map(() => '?')})`, ...values)
    }
    // Migrations seed some tables. The saved rows replace those, if any are saved.
    let isSeeded = store.get(`SELECT 1 FROM ${name}`) !== undefined
    for (const row of wr ? damaged.rowsFromBothEnds(name) : damaged.rows(name)) {
      if (isSeeded) store.run(`DELETE FROM ${name}`)
      isSeeded = false
      insert(row)
    }
    const standIns = STAND_INS[name]
    if (standIns) for (const row of damaged.indexed(name)) insert({ ...row, ...standIns })
  }
}

function dropStrays(store: Store): void {
  for (const sql of [
    "INSERT OR IGNORE INTO sources (key, client, path, root, format, gone) SELECT source, '', source, '', '', 1 FROM parts",
    'DELETE FROM parts WHERE session NOT IN (SELECT key FROM sessions)',
    'DELETE FROM chunks WHERE part NOT IN (SELECT key FROM parts) OR key NOT IN (SELECT chunk FROM bodies)',
    'DELETE FROM bodies WHERE chunk NOT IN (SELECT key FROM chunks)',
    'DELETE FROM writes WHERE part NOT IN (SELECT key FROM parts)',
    'DELETE FROM work WHERE part NOT IN (SELECT key FROM parts)',
  ]) {
    store.run(sql)
  }
}

function remakeWords(store: Store): void {
  const chunks = store.list<number>('SELECT json_group_array(key) FROM chunks')
  while (chunks.length > 0) {
    const words = new WordChanges('text_words')
    for (const chunk of chunks.splice(0, CHUNKS_AT_ONCE)) {
      const body = store.value<Uint8Array>('SELECT body FROM bodies WHERE chunk = ?', chunk) ?? new Uint8Array()
      const entries = unlessDamaged(() => unpack(body))
      if (entries) words.add(chunk, textPostings(entries))
      else for (const rows of ['chunks WHERE key', 'bodies WHERE chunk']) store.run(`DELETE FROM ${rows} = ?`, chunk)
    }
    words.apply(store)
  }
}

function dropDamagedWork(store: Store): void {
  for (const key of store.list<number>('SELECT json_group_array(key) FROM work')) {
    const read = unlessDamaged(() => blockRecords(store, key).map((record) => record.type === 'edit' && textOf(record)))
    if (!read) store.run('DELETE FROM work WHERE key = ?', key)
  }
}

/** A fragment that has lost its summary gets one from its text and from its session's record. */
function remakeSummaries(store: Store): void {
  type FragmentRow = { key: number; session: number; summary: string }
  const lost = [...store.each<FragmentRow>('SELECT key, session, summary FROM parts')].filter(
    ({ summary }) => !unlessDamaged(() => summaryFrom(summary)),
  )
  for (const { key, session } of lost) {
    const { title, firstPrompt, cwd, branch, startedAt = 0, updatedAt = 0 } = sessionAt(store, session) ?? {}
    const known = Object.entries({ title, firstPrompt, cwd, branch }).filter(([, value]) => value)
    const prompts = fragmentEntries(store, key).filter(isPrompt).length
    const summary: FragmentSummary = {
      ...newFragment().summary,
      ...Object.fromEntries(known),
      prompts,
      startedAt,
      updatedAt,
    }
    store.run('UPDATE parts SET summary = ? WHERE key = ?', summaryText(summary), key)
  }
}

function unlessDamaged<Result>(read: () => Result): Result | undefined {
  try {
    return read()
  } catch (error) {
    if (isDamage(error)) return undefined
    throw error
  }
}
