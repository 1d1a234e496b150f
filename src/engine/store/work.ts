// A fragment's work, stored as compressed blocks of records. Whoever read the records packs them, often a worker.
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib'
import { lastName } from '../../model/paths.ts'
import { type EditRecord, hasEnded, textOf, timedKeyOf, type WorkRecord } from '../../model/work/records.ts'
import { COUNTED_SESSION } from './sessions.ts'
import { decoded, type Store } from './store.ts'

export interface PackedBlock {
  since: number
  until: number
  chars: number
  /** What it is looked up by, each between line feeds: see `fileName`, `commitName` and `pullRequestName`. */
  names: string
  /** The records as JSON. Edits' lines are apart, so that they are unpacked only to be shown or matched. */
  head: Uint8Array
  lines: Uint8Array
}

export interface WorkUpdate {
  /** The keys of the blocks that go. */
  dropped: number[]
  blocks: PackedBlock[]
}

export const fileName = (path: string): string => `/${lastName(path).normalize().toLowerCase()}`
export const commitName = (sha: string): string => `@${sha.slice(0, 7)}`
export const pullRequestName = (number: number): string => `#${number}`

const BLOCK_CHARS = 1_000_000
/** A last block smaller than this is rewritten with what follows, so that a live session leaves no tiny ones. */
const SMALL_BLOCK_CHARS = 16_000
/** What a record takes beside its text. */
const RECORD_CHARS = 100

type BlockRow = Pick<PackedBlock, 'since' | 'until' | 'chars'> & { key: number }

function blocksOf(store: Store, fragment: number): BlockRow[] {
  return store.all('SELECT key, since, until, chars FROM work WHERE part = ? ORDER BY key', fragment)
}

export const hasWork = (store: Store, fragment: number): boolean => blocksOf(store, fragment).length > 0

/** Not merged. An edit has `load`, which must be called before the store changes. */
export function recordsOf(store: Store, fragment: number): WorkRecord[] {
  return blocksOf(store, fragment).flatMap(({ key }) => blockRecords(store, key))
}

/** The sessions with a record of one of `names`. It may be a copy, or an edit that was only proposed. */
export function sessionsNaming(store: Store, names: string[]): number[] {
  const sql = `SELECT json_group_array(DISTINCT ${COUNTED_SESSION}) FROM work INDEXED BY work_by_part
    JOIN parts ON parts.key = part WHERE instr(names, ?)`
  return [...new Set(names.flatMap((name) => store.list<number>(sql, `\n${name}\n`)))]
}

/** Adds those of `records` that say something new. `fragment` is undefined for one that is not stored yet. */
export function addedWork(store: Store, fragment: number | undefined, records: WorkRecord[]): WorkUpdate {
  const stored = fragment === undefined || records.length === 0 ? [] : blocksOf(store, fragment)
  const [since, until] = spanOf(records)
  const known = new Map<string, WorkRecord>()
  for (const block of stored.filter((each) => each.since <= until && each.until >= since)) {
    for (const record of blockRecords(store, block.key)) known.set(timedKeyOf(record), record)
  }
  const news = known.size > 0 ? records.filter((record) => isNews(record, known.get(timedKeyOf(record)))) : records
  const last = stored.at(-1)
  if (news.length === 0 || !last || last.chars >= SMALL_BLOCK_CHARS) return { dropped: [], blocks: packBlocks(news) }
  return { dropped: [last.key], blocks: packBlocks(blockRecords(store, last.key).concat(news)) }
}

function isNews(record: WorkRecord, known: WorkRecord | undefined): boolean {
  if (!known) return true
  if (record.type !== 'command' || known.type !== 'command') return false
  return hasEnded(record) && (record.result !== known.result || record.exitCode !== known.exitCode)
}

export function replacedWork(store: Store, fragment: number, records: WorkRecord[]): WorkUpdate {
  const found = recordsOf(store, fragment).filter((record) => record.type === 'commit' && record.isFound)
  return { dropped: blocksOf(store, fragment).map(({ key }) => key), blocks: packBlocks(records.concat(found)) }
}

/** It drops no block, since a reader of the fragment's file may be about to. */
export function appendWork(store: Store, fragment: number, records: WorkRecord[]): void {
  saveWork(store, fragment, { dropped: [], blocks: packBlocks(records) })
}

export function saveWork(store: Store, fragment: number, { dropped, blocks }: WorkUpdate): void {
  for (const key of dropped) store.run('DELETE FROM work WHERE key = ?', key)
  for (const { since, until, chars, names, head, lines } of blocks) {
    const sql = 'INSERT INTO work (part, since, until, chars, names, head, lines) VALUES (?, ?, ?, ?, ?, ?, ?)'
    store.run(sql, fragment, since, until, chars, names, head, lines)
  }
}

/** In place, since the order of blocks is that of their keys. */
export function rewriteBlock(store: Store, key: number, records: WorkRecord[]): void {
  const { head, lines } = pack(records)
  store.run('UPDATE work SET head = ?, lines = ? WHERE key = ?', head, lines, key)
}

/** Where times are estimates, they differ from read to read, so such a block may repeat any other. */
function spanOf(records: WorkRecord[]): [since: number, until: number] {
  if (records.some(({ isUntimed }) => isUntimed)) return [0, Number.MAX_SAFE_INTEGER]
  const since = records.reduce((least, { at }) => Math.min(least, at), Number.MAX_SAFE_INTEGER)
  return [Math.floor(since), Math.ceil(records.reduce((most, { at }) => Math.max(most, at), 0))]
}

function packBlocks(records: WorkRecord[]): PackedBlock[] {
  const blocks: PackedBlock[] = []
  let [start, chars] = [0, 0]
  records.forEach((record, index) => {
    const text = record.type === 'edit' ? textOf(record) : record.type === 'command' ? record.output : ''
    chars += RECORD_CHARS + (text?.length ?? 0)
    if (chars < BLOCK_CHARS && index < records.length - 1) return
    const batch = records.slice(start, index + 1)
    const [since, until] = spanOf(batch)
    blocks.push({
      since,
      until,
      chars,
      names: `\n${[...new Set(batch.flatMap(namesOf))].join('\n')}\n`,
      ...pack(batch),
    })
    ;[start, chars] = [index + 1, 0]
  })
  return blocks
}

function namesOf(record: WorkRecord): string | [] {
  if (record.type === 'edit') return fileName(record.path)
  if (record.type === 'pullRequest') return pullRequestName(record.number)
  return record.type === 'commit' && record.sha ? commitName(record.sha) : []
}

/** In the head, an edit has the length of its text in place of the text. */
type HeadEdit = Omit<EditRecord, 'text' | 'load'> & { chars?: number | undefined }

function pack(records: WorkRecord[]): Pick<PackedBlock, 'head' | 'lines'> {
  const texts: string[] = []
  const head = records.map((record) => {
    if (record.type !== 'edit') return record
    const text = textOf(record)
    if (text !== undefined) texts.push(text)
    return Object.assign({}, record, { text: undefined, chars: text?.length })
  })
  return { head: compressed(JSON.stringify(head)), lines: compressed(texts.join('')) }
}

function compressed(text: string): Uint8Array {
  if (text === '') return new Uint8Array()
  const params = { [constants.BROTLI_PARAM_QUALITY]: 2, [constants.BROTLI_PARAM_SIZE_HINT]: text.length }
  // A copy: zlib's result is a view of a larger buffer, all of which would be sent between threads.
  return new Uint8Array(brotliCompressSync(text, { params }))
}

export function blockRecords(store: Store, key: number): WorkRecord[] {
  const column = (name: 'head' | 'lines'): string => {
    const bytes = store.value<Uint8Array>(`SELECT ${name} FROM work WHERE key = ?`, key)
    return decoded(() => (bytes?.length === 0 ? '' : brotliDecompressSync(bytes as Uint8Array).toString()))
  }
  const head = column('head')
  let [lines, end] = [undefined as string | undefined, 0]
  return decoded((): (WorkRecord | HeadEdit)[] => JSON.parse(head)).map((record) => {
    if (!('chars' in record)) return record
    const { chars = 0 } = record
    const start = end
    end += chars
    const load = (): string => {
      lines ??= column('lines')
      return lines.slice(start, start + chars)
    }
    return Object.assign(record, { load })
  })
}
