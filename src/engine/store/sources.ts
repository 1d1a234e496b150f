// Clients' files, and how far each has been read.
import type { Problem } from '../../model/errors.ts'
import type { Store } from './store.ts'

export interface SourceRef {
  client: string
  root: string
  path: string
  format: string
}

export interface StoredSource extends SourceProgress {
  key: number
  revision: number
  gone: number
}

export interface SourceProgress {
  /** The file's signature when it was read to its end. Null while there is more to read. */
  signature: string | null
  cursor: string | null
  generation: number
  damaged: number
  error: string | null
  /** The version of the reader that the cursor is from. */
  reader: number
  /** A `Correction` as JSON, while there is more to read. */
  correction: string | null
  /** A `ParseReport`, as JSON. */
  parseReport: string | null
}

/** A read that replaces an older reader's. `generation` and `damaged` are those of the older read. */
export interface Correction {
  generation: number
  damaged: number
  /** The file's signature, if it still has every record that was read then. */
  intactAt: string | null
}

/** A signature begins with the file's size. */
export const sizeIn = (signature: string | null | undefined): number => Number.parseInt(signature ?? '', 10)

export function storedSource(
  store: Store,
  { client, path }: Pick<SourceRef, 'client' | 'path'>,
): StoredSource | undefined {
  const sql = `SELECT key, stamp AS signature, cursor, revision, generation, damaged, error, gone, reader, correction,
    remarks AS parseReport FROM sources WHERE path = ? AND client = ?`
  return store.get(sql, path, client)
}

export type Signatures = Map<string, string | null>

/** By client, the signature of each file that is not known to be gone. In one scan, however many clients there are. */
export function storedSignatures(store: Store): Map<string, Signatures> {
  const sql = `SELECT json_group_array(client) AS clients, json_group_array(path) AS paths,
    json_group_array(stamp) AS signatures FROM sources WHERE NOT gone`
  const [clients = [], paths = [], signatures = []] = Object.values(store.get<Record<string, string>>(sql) ?? {}).map(
    (column): string[] => JSON.parse(column),
  )
  const byClient = new Map([...new Set(clients)].map((client): [string, Signatures] => [client, new Map()]))
  clients.forEach((client, row) => {
    byClient.get(client)?.set(paths[row] ?? '', signatures[row] ?? null)
  })
  return byClient
}

export function sourceRefAt(store: Store, client: string, path: string): SourceRef | undefined {
  return store.get('SELECT client, root, path, format FROM sources WHERE path = ? AND client = ?', path, client)
}

/** Gives the source's key. */
export function saveSource(store: Store, source: SourceRef, progress: SourceProgress): number {
  const { client, path, root, format } = source
  const { signature, cursor, generation, damaged, error, reader, correction, parseReport } = progress
  const sql = `INSERT INTO sources
      (client, path, root, format, stamp, cursor, generation, damaged, error, reader, correction, remarks, revision)
    VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, 1)
    ON CONFLICT DO UPDATE SET root = ?3, format = ?4, stamp = ?5, cursor = ?6, generation = ?7, damaged = ?8, error = ?9,
      reader = ?10, correction = ?11, remarks = ?12, gone = 0, revision = revision + 1
    RETURNING key`
  const values = [signature, cursor, generation, damaged, error, reader, correction, parseReport]
  return store.value<number>(sql, client, path, root, format, ...values) ?? 0
}

/** The files that an older version of their reader read, those found last first. `versions` is by client. */
export function outdatedSources(store: Store, versions: Record<string, number>): SourceRef[] {
  const sql = `SELECT client, sources.root, sources.path, format FROM json_each(?) AS versions
    CROSS JOIN sources INDEXED BY sources_by_reader ON client = versions.key AND reader < value
    WHERE NOT gone ORDER BY sources.key DESC`
  return store.all(sql, JSON.stringify(versions))
}

/** Adds it, if it is not there, marked as gone. A file that does exist is found, and read, at the next index. */
export function ensureSource(store: Store, source: SourceRef): Pick<StoredSource, 'key' | 'generation'> {
  const { client, path, root, format } = source
  const sql = 'INSERT INTO sources (client, path, root, format, gone) VALUES (?, ?, ?, ?, 1)'
  return storedSource(store, source) ?? { key: store.run(sql, client, path, root, format), generation: 0 }
}

export function markGone(store: Store, key: number): void {
  store.run('UPDATE sources SET gone = 1, stamp = NULL, error = NULL, revision = revision + 1 WHERE key = ?', key)
}

export function sessionsOfSource(store: Store, key: number): number[] {
  return store.list('SELECT json_group_array(session) FROM parts WHERE source = ?', key)
}

/** The ids of the sessions that have a transcript from this source, and whether each is marked as deleted from it. */
export function transcriptsOfSource(store: Store, key: number): [id: string, deleted: number][] {
  const sql = `SELECT json_group_array(json_array(id, EXISTS (SELECT 1 FROM parts AS mark
      WHERE mark.session = own.session AND mark.source = own.source AND role = 'catalog' AND summary ->> 'deleted')))
    FROM parts AS own JOIN sessions ON sessions.key = own.session WHERE own.source = ? AND role = 'transcript'`
  return store.list(sql, key)
}

/** Has every file read again from its start. What came from files that are gone is kept. */
export function forgetProgress(store: Store): void {
  store.run('UPDATE sources SET stamp = NULL, cursor = NULL, revision = revision + 1')
}

/** Strips each cursor down to the fingerprint that tells whether its file was replaced. It works on every format. */
export function clearCursors(store: Store): void {
  store.run(`UPDATE sources SET revision = revision + 1, cursor = iif(json_valid(cursor) AND cursor -> 'fingerprint' NOT NULL,
    json_object('fingerprint', cursor -> 'fingerprint'), NULL)`)
}

/** Has every file read again as after an upgrade, with no command waiting for it. */
export function outdateSources(store: Store): void {
  clearCursors(store)
  store.run('UPDATE sources SET reader = 0')
}

/** Has one file read again from its start. */
export function forgetProgressOf(store: Store, source: number): void {
  store.run('UPDATE sources SET stamp = NULL, cursor = NULL, revision = revision + 1 WHERE key = ?', source)
}

/** The cursor of a forgotten session's own file, which is read no further: a reader's state holds text. */
export const FORGOTTEN = '"forgotten"'

/** The files that could not be read when last tried, by any process. */
export function unreadableSources(store: Store): (Problem & { key: number })[] {
  return store.all('SELECT key, path, error AS message FROM sources WHERE error IS NOT NULL AND NOT gone ORDER BY key')
}
