// Clients' files, and how far each has been read.
import type { Store } from './store.ts'

export interface SourceRef {
  client: string
  root: string
  path: string
  format: string
}

export interface StoredSource {
  key: number
  stamp: string | null
  cursor: string | null
  revision: number
  generation: number
  damaged: number
  gone: number
}

export interface SourceProgress {
  /** Null while there is more to read. */
  stamp: string | null
  cursor: string | null
  generation: number
  damaged: number
  error: string | null
}

export function storedSource(
  store: Store,
  { client, path }: Pick<SourceRef, 'client' | 'path'>,
): StoredSource | undefined {
  const sql =
    'SELECT key, stamp, cursor, revision, generation, damaged, gone FROM sources WHERE path = ? AND client = ?'
  return store.get(sql, path, client)
}

export type Stamps = Map<string, string | null>

/** By client, the stamp of each file that is not known to be gone. In one scan, however many clients there are. */
export function storedStamps(store: Store): Map<string, Stamps> {
  const sql = `SELECT json_group_array(client) AS clients, json_group_array(path) AS paths,
    json_group_array(stamp) AS stamps FROM sources WHERE NOT gone`
  const [clients = [], paths = [], stamps = []] = Object.values(store.get<Record<string, string>>(sql) ?? {}).map(
    (column): string[] => JSON.parse(column),
  )
  const byClient = new Map([...new Set(clients)].map((client): [string, Stamps] => [client, new Map()]))
  clients.forEach((client, row) => {
    byClient.get(client)?.set(paths[row] ?? '', stamps[row] ?? null)
  })
  return byClient
}

export function sourceRefAt(store: Store, client: string, path: string): SourceRef | undefined {
  return store.get('SELECT client, root, path, format FROM sources WHERE path = ? AND client = ?', path, client)
}

/** Gives the source's key. */
export function saveSource(store: Store, source: SourceRef, progress: SourceProgress): number {
  const { client, path, root, format } = source
  const { stamp, cursor, generation, damaged, error } = progress
  const sql = `INSERT INTO sources (client, path, root, format, stamp, cursor, generation, damaged, error, revision)
    VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, 1)
    ON CONFLICT DO UPDATE SET root = ?3, format = ?4, stamp = ?5, cursor = ?6, generation = ?7, damaged = ?8, error = ?9,
      gone = 0, revision = revision + 1
    RETURNING key`
  return store.value<number>(sql, client, path, root, format, stamp, cursor, generation, damaged, error) ?? 0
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

/** The same for one file. */
export function forgetProgressOf(store: Store, source: number): void {
  store.run('UPDATE sources SET stamp = NULL, cursor = NULL, revision = revision + 1 WHERE key = ?', source)
}

export interface SourceReport {
  path: string
  damaged: number
  error: string | null
}

export function sourceReports(store: Store, client: string): SourceReport[] {
  return store.all('SELECT path, damaged, error FROM sources WHERE client = ? AND NOT gone', client)
}
