// Each session's row, which is merged from its fragments: finding it, and whether it was seen, forgotten or continued.
import type { App } from '../../model/app.ts'
import type { Run } from '../../model/options.ts'
import type { Detail } from '../../model/state.ts'
import type { Store } from './store.ts'

export interface SessionRow {
  key: number
  client: string
  id: string
  listed: number
  startedAt: number
  updatedAt: number
  seenAt: number
  headless: number
  sourceGone: number
  /** Its detail when no process has it open. */
  detail: Detail
  /** These two are JSON, and hold for a session that is not in a turn. */
  failure: string | null
  concerns: string | null
  /** Also JSON: `{ options }` as its records have them, and its last `Run`. */
  options: string | null
  run: string | null
  /** An `App` as JSON. */
  app: string | null
  project: string | null
  projectPath: string | null
  cwd: string | null
  /** JSON: an `OtherSide`. */
  otherSide?: string | null
  worktree: string | null
  branch: string | null
  root: string | null
  source: string | null
  title: string | null
  firstPrompt: string | null
  /** The session that it was continued as, which is listed in its place. */
  successor: number | null
}

const SELECT = `SELECT key, client, id, listed, started_at AS startedAt, updated_at AS updatedAt, seen_at AS seenAt,
  headless, source_gone AS sourceGone, detail, failure, concerns, project, project_path AS projectPath, cwd, worktree, branch, root,
  source, title, first_prompt AS firstPrompt, successor, options, run, app, other_side AS otherSide FROM sessions`

export const recordedApp = (row: SessionRow): App | null => JSON.parse(row.app ?? 'null')

export function sessionAt(store: Store, key: number): SessionRow | undefined {
  return store.get(`${SELECT} WHERE key = ?`, key)
}

export function sessionNamed(store: Store, client: string, id: string): SessionRow | undefined {
  return store.get(`${SELECT} WHERE id = ? AND client = ?`, id, client)
}

export function knownSessionKey(store: Store, client: string, id: string): number | undefined {
  return store.value('SELECT key FROM sessions WHERE id = ? AND client = ?', id, client)
}

/** Inserts its row if it has none. */
export function sessionKey(store: Store, client: string, id: string): number {
  return knownSessionKey(store, client, id) ?? store.run('INSERT INTO sessions (id, client) VALUES (?, ?)', id, client)
}

export function sessionsWithExactId(store: Store, id: string): SessionRow[] {
  return store.all(`${SELECT} WHERE id = ?`, id)
}

export function sessionsWithIdPrefix(store: Store, prefix: string, limit: number): SessionRow[] {
  const sql = `${SELECT} WHERE id >= ?1 AND id < ?1 || char(0x10ffff) AND (listed OR successor)
    ORDER BY updated_at DESC LIMIT ?2`
  return store.all(sql, prefix, limit)
}

export function sessionCounts(store: Store, client: string): { sessions: number; gone: number } {
  const sql = 'SELECT count(*) AS sessions, total(source_gone) AS gone FROM sessions WHERE client = ? AND listed'
  return store.get(sql, client) ?? { sessions: 0, gone: 0 }
}

export function listedClients(store: Store): string[] {
  const sql = 'SELECT json_group_array(DISTINCT client) FROM sessions INDEXED BY sessions_by_time WHERE listed'
  return store.list<string>(sql).sort()
}

/** A turn that ended no later than `at` is no longer "done". */
export function markSeen(store: Store, key: number, at: number): void {
  store.run('UPDATE sessions SET seen_at = max(seen_at, ?) WHERE key = ?', at, key)
}

export const lastRun = ({ run }: SessionRow): Run | undefined => (run === null ? undefined : JSON.parse(run))

export function saveRun(store: Store, key: number, run: Run): void {
  const sql = `UPDATE sessions SET run = ? WHERE key = ?
    AND NOT EXISTS (SELECT 1 FROM forgotten WHERE id = sessions.id AND client = sessions.client)`
  store.run(sql, JSON.stringify(run), key)
}

/**
 * In SQL: the sessions whose times need correcting, where `?1` is the latest possible time and `?2` is now. Each line
 * is one index lookup.
 */
export const FROM_THE_FUTURE = `SELECT key FROM sessions WHERE listed AND updated_at > ?1
  UNION ALL SELECT key FROM sessions WHERE seen_at > 0 AND seen_at > ?1
  UNION ALL SELECT key FROM sessions WHERE recheck_at <= ?2`

/** A session that the user removed. Only its id is kept, so that it is not read again. */
export interface Forgotten {
  client: string
  id: string
}

export function isForgotten(store: Store, client: string, id: string): boolean {
  return store.get('SELECT 1 FROM forgotten WHERE id = ? AND client = ?', id, client) !== undefined
}

export function forgottenSessions(store: Store): Forgotten[] {
  return store.all('SELECT client, id FROM forgotten WHERE id = owner')
}

/** `owner` is the session itself, or the one that `id` is an alias of. */
export function markForgotten(store: Store, client: string, id: string, owner: string): void {
  store.run('INSERT OR IGNORE INTO forgotten VALUES (?, ?, ?)', id, client, owner)
}

export function unmarkForgotten(store: Store, { client, id }: Forgotten): void {
  store.run('DELETE FROM forgotten WHERE owner = ? AND client = ?', id, client)
}

// A session can go on under a new id, which begins with a copy of it. Its records then count for that successor, since
// the copy may lack its beginning and its subagents, and only the successor is listed.

/** In SQL: the fragments that count for the session `?1`. */
export const COUNTS_FOR = `(parts.session = ?1 OR parts.session IN (SELECT key FROM sessions WHERE successor = ?1)
  AND role IN ('transcript', 'subagent'))`
/** In SQL: the session that the row's `session` counts for. */
export const COUNTED_SESSION = 'coalesce((SELECT successor FROM sessions WHERE key = session), session)'

export function successors(store: Store): Map<number, number> {
  return new Map(
    store.list('SELECT json_group_array(json_array(key, successor)) FROM sessions WHERE successor NOT NULL'),
  )
}

export function predecessorsOf(store: Store, session: number): { key: number; id: string }[] {
  return store.all('SELECT key, id FROM sessions WHERE successor = ?', session)
}

/** Brings the links up to date after `changed` were merged. Gives the sessions that must be merged again. */
export function linkSuccessors(store: Store, changed: Set<number>): Set<number> {
  type Link = { key: number; next: number | null; successor: number | null }
  const links = store.all<Link>(`SELECT key, successor, (SELECT key FROM sessions
      WHERE id = own.continued_in AND client = own.client AND source IS NOT NULL) AS next
    FROM sessions AS own WHERE key IN (SELECT key FROM sessions WHERE continued_in IS NOT NULL
      UNION ALL SELECT key FROM sessions WHERE successor IS NOT NULL)`)
  const nextOf = new Map(links.map(({ key, next }) => [key, next]))
  const outdated = new Set<number>()
  for (const { key, successor: earlier } of links) {
    const successor = endOfChain(nextOf, key)
    if (successor === earlier && !changed.has(key) && !(successor && changed.has(successor))) continue
    store.run('UPDATE sessions SET successor = ? WHERE key = ?', successor, key)
    for (const session of [key, earlier, successor]) if (session !== null) outdated.add(session)
  }
  return outdated
}

/** Null for a session that nothing follows, and for one that leads into a loop. */
function endOfChain(nextOf: Map<number, number | null>, start: number): number | null {
  const passed = new Set([start])
  for (let next = nextOf.get(start); next && !passed.has(next); next = nextOf.get(next)) {
    if (!nextOf.get(next)) return next
    passed.add(next)
  }
  return null
}

/** Differs once a session has been forgotten, or brought back. */
export function forgottenSignature(store: Store): string {
  return store.value<string>("SELECT group_concat(client || ' ' || id) FROM forgotten") ?? ''
}
