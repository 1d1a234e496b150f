// Applies the current masking rules to text that earlier ones let through. Every step is idempotent, and uses only what
// every format has, since the copy that a migration leaves is masked too.

import type { Entry } from '../../model/fragment.ts'
import { isObject } from '../../model/json.ts'
import { titleFrom } from '../../model/merge.ts'
import { type Options, storableOptions } from '../../model/options.ts'
import { headingPostings, textPostings } from '../../model/search/postings.ts'
import { maskSecrets } from '../../model/secrets.ts'
import { maskedText } from '../../model/work/lines.ts'
import { textOf, type WorkRecord } from '../../model/work/records.ts'
import { withoutFileValues } from '../../model/work/secret-files.ts'
import { statOf } from '../../system/files.ts'
import { chunkEntries, pack } from './chunks.ts'
import { isDamage } from './failures.ts'
import { summaryFrom, summaryText } from './fragments.ts'
import { markUnscrubbed, overwriteRemoved } from './remove.ts'
import { MIGRATIONS } from './schema.ts'
import type { SessionRow } from './sessions.ts'
import { clearCursors, outdateSources } from './sources.ts'
import type { Tables } from './store.ts'
import { Store } from './store.ts'
import { WordChanges } from './words.ts'
import { blockRecords, rewriteBlock } from './work.ts'

/** So that no transaction keeps other processes waiting for long. */
const ROWS_AT_ONCE = 200
/** The fields of a summary, and of a feature's JSON, that hold a client's text. The rest are ids, paths and states. */
const TEXT_FIELDS = new Set(
  'title firstPrompt first prompt reply detail asks content name request outcome next command output subject message says'.split(
    ' ',
  ),
)
const COMMAND_FIELDS = new Set(['command', 'detail', 'asks'])

/** `version` is that of the rules. */
export function remask(store: Store, version: number): void {
  const hasText = maskAll(store, store.tables)
  for (let format = 1; format < MIGRATIONS.length; format++) maskCopy(store, format)
  store.write(() => {
    // Cursors hold text too. And reading a file again restores what the earlier rules masked wrongly.
    outdateSources(store)
    if (hasText) markUnscrubbed(store)
    store.run('UPDATE upkeep SET masking = ?', version)
  })
}

function maskCopy({ folder, file, tables }: Store, format: number): void {
  const path = `${file}.format-${format}`
  if (!statOf(path)) return
  let copy: Store | undefined
  try {
    copy = new Store(folder, [], MIGRATIONS.slice(0, format), path)
    clearCursors(copy)
    if (maskAll(copy, tables)) overwriteRemoved(copy)
  } catch (error) {
    // It is the copy that is damaged, and not the store.
    if (!isDamage(error)) throw error
  } finally {
    copy?.close()
  }
}

/** False for a store with nothing in it. */
function maskAll(store: Store, tables: readonly Tables[]): boolean {
  // The copy of an earlier format may lack a feature's table.
  const columns = tables
    .flatMap(({ masked = {} }) => Object.entries(masked))
    .filter(([table]) => store.get('SELECT 1 FROM sqlite_schema WHERE name = ?', table))
  if (!['sources', ...columns.map(([table]) => table)].some((table) => store.get(`SELECT 1 FROM ${table}`)))
    return false
  inSteps(store, 'chunks', maskChunks)
  inSteps(store, 'parts', maskSummaries)
  inSteps(store, 'sessions', maskHeadings)
  if (store.get(`SELECT 1 FROM sqlite_schema WHERE name = 'work'`)) {
    inSteps(store, 'work', maskWork)
    columns.push(['sessions', 'failure'], ['sessions', 'concerns'], ['sessions', 'options'], ['sessions', 'run'])
  }
  for (const [table, column] of columns) store.write(() => maskColumn(store, table, column))
  return true
}

function maskColumn(store: Store, table: string, column: string): void {
  // Rows are found by their value, since a feature's table may have no rowid.
  for (const { json } of store.all<{ json: string }>(
    `SELECT ${column} AS json FROM ${table} WHERE ${column} NOT NULL`,
  )) {
    const masked = maskedJson(json)
    if (masked !== json) store.run(`UPDATE ${table} SET ${column} = ? WHERE ${column} = ?`, masked, json)
  }
}

function inSteps(store: Store, table: string, mask: (store: Store, keys: number[]) => void): void {
  const keys = store.list<number>(`SELECT json_group_array(key) FROM ${table}`)
  for (let at = 0; at < keys.length; at += ROWS_AT_ONCE)
    store.write(() => mask(store, keys.slice(at, at + ROWS_AT_ONCE)))
}

function maskChunks(store: Store, keys: number[]): void {
  const words = new WordChanges('text_words')
  for (const key of keys) {
    const entries = chunkEntries(store, key)
    const masked = entries.map((entry) =>
      entry[0] === 'file'
        ? entry
        : (entry.with(2, maskSecrets(entry[0] === 'command' ? withoutFileValues(entry[2]) : entry[2])) as Entry),
    )
    if (masked.every(([, , text], index) => text === entries[index]?.[2])) continue
    store.run('UPDATE bodies SET body = ? WHERE chunk = ?', pack(masked), key)
    words.remove(key)
    words.add(key, textPostings(masked))
  }
  words.apply(store)
}

function maskWork(store: Store, keys: number[]): void {
  const maskedRecord = (record: WorkRecord): WorkRecord => {
    if (record.type === 'edit') {
      const text = textOf(record)
      return text === undefined ? record : { ...record, text: maskedText(text, record.isWhole ?? false) }
    }
    const masked: WorkRecord = JSON.parse(maskedJson(JSON.stringify(record)))
    if (masked.type === 'command') for (const check of masked.checks ?? []) check[1] = maskSecrets(check[1])
    return masked
  }
  const plain = (record: WorkRecord): string =>
    record.type === 'edit' ? (textOf(record) ?? '') : JSON.stringify(record)
  for (const key of keys) {
    const records = blockRecords(store, key)
    const masked = records.map(maskedRecord)
    if (masked.map(plain).join() !== records.map(plain).join()) rewriteBlock(store, key, masked)
  }
}

function maskSummaries(store: Store, keys: number[]): void {
  for (const key of keys) {
    const before = store.value<string>('SELECT summary FROM parts WHERE key = ?', key)
    const after = before && summaryText(JSON.parse(maskedJson(JSON.stringify(summaryFrom(before)))))
    if (after && after !== before) store.run('UPDATE parts SET summary = ? WHERE key = ?', after, key)
  }
}

type Heading = Pick<SessionRow, 'key' | 'listed' | 'firstPrompt'> & Parameters<typeof headingPostings>[0]

function maskHeadings(store: Store, keys: number[]): void {
  const words = new WordChanges('heading_words')
  const sql = 'SELECT *, first_prompt AS firstPrompt FROM sessions WHERE key = ?'
  for (const row of keys.flatMap((key) => store.get<Heading>(sql, key) ?? [])) {
    const firstPrompt = row.firstPrompt && maskSecrets(row.firstPrompt)
    // A title that was cut from the prompt may have half a key, which no rule would know.
    const isCut = row.firstPrompt && firstPrompt && row.title === titleFrom(row.firstPrompt)
    const title = isCut ? titleFrom(firstPrompt) : row.title && maskSecrets(row.title)
    if (title === row.title && firstPrompt === row.firstPrompt) continue
    store.run('UPDATE sessions SET title = ?, first_prompt = ? WHERE key = ?', title, firstPrompt, row.key)
    if (!row.listed) continue
    words.remove(row.key)
    words.add(row.key, headingPostings({ ...row, title }))
  }
  words.apply(store)
}

function maskedJson(json: string): string {
  return JSON.stringify(JSON.parse(json), (field, value) => {
    if (field === 'options' && isObject(value)) return storableOptions(value as Options)
    return typeof value === 'string' && TEXT_FIELDS.has(field)
      ? maskSecrets(COMMAND_FIELDS.has(field) ? withoutFileValues(value) : value)
      : value
  })
}
