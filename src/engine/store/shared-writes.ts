// Which other sessions wrote a file that one session wrote. It is quick, and only narrows the search for concerns.
import { COLLISION_MS } from '../../model/work/collisions.ts'
import { COUNTS_FOR } from './sessions.ts'
import type { Store } from './store.ts'

/** Of the writes since `since`. Only each fragment's last write to a file is known here, and a fork's copies count. */
export function sessionsSharingWrites(store: Store, session: number, since: number): number[] {
  const sql = `SELECT json_group_array(DISTINCT other.key) FROM sessions AS other INDEXED BY sessions_by_time
    CROSS JOIN parts AS theirs ON theirs.session = other.key CROSS JOIN writes AS written ON written.part = theirs.key
    WHERE other.listed AND other.updated_at >= ?2 AND other.key != ?1 AND written.at >= ?2
      AND other.started_at <= (SELECT updated_at + ?3 FROM sessions WHERE key = ?1)
      AND +written.path IN (SELECT path FROM parts JOIN writes ON part = parts.key WHERE ${COUNTS_FOR} AND at >= ?2)`
  return store.list(sql, session, since - COLLISION_MS, COLLISION_MS)
}

const RECENT = 'SELECT key FROM sessions WHERE listed AND updated_at >= ?1 UNION SELECT value FROM json_each(?2)'

/** The project folders of the sessions that did anything since `since`, or are among `open`. */
export function recentProjects(store: Store, since: number, open: number[]): string[] {
  const sql = `SELECT json_group_array(DISTINCT project_path) FROM sessions WHERE key IN (${RECENT}) AND project_path NOT NULL`
  return store.list(sql, since, JSON.stringify(open))
}

/** The writes of those sessions in `projects`. A session may have several for one path. */
export function recentWrites(
  store: Store,
  since: number,
  open: number[],
  projects: string[],
): [session: number, path: string, at: number][] {
  const sql = `SELECT json_group_array(json_array(coalesce(successor, sessions.key), path, at))
    FROM sessions CROSS JOIN parts ON session = sessions.key CROSS JOIN writes ON part = parts.key
    WHERE sessions.key IN (${RECENT} UNION SELECT key FROM sessions WHERE successor IN (${RECENT}))
      AND project_path IN (SELECT value FROM json_each(?3))`
  return store.list(sql, since, JSON.stringify(open), JSON.stringify(projects))
}

/** The worktrees of `projects` that perch has seen, with those that are gone. */
export function knownWorktrees(store: Store, projects: string[]): [top: string, repository: string][] {
  const sql = `SELECT json_group_array(DISTINCT json_array(worktree, repository)) FROM places
    WHERE worktree NOT NULL AND repository IN (SELECT value FROM json_each(?))`
  return store.list(sql, JSON.stringify(projects))
}
