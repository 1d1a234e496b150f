// The board's tables. `boards` has each checkout's `BoardState` as JSON, `board_worktrees` each repository's `Memory`,
// and `board_repositories` those that the user has named.
import { join, sep } from 'node:path'
import type { Extension } from '../../engine/extension.ts'
import { writesOf } from '../../engine/store/fragments.ts'
import { forgottenSessions, isForgotten, type SessionRow, sessionNamed } from '../../engine/store/sessions.ts'
import type { Store } from '../../engine/store/store.ts'
import type { Write } from '../../model/session.ts'
import { type BoardState, dropRun, isSameWrite, mergeState, parseState, stateJson } from './state/state.ts'
import { mergeMemory, parseMemory } from './worktrees/memory.ts'

interface Row {
  path: string
  json: string
}

export const extension: Extension = {
  tables: {
    name: 'board',
    migrations: [
      // A store of format 1 has this table already.
      'CREATE TABLE IF NOT EXISTS boards (path TEXT PRIMARY KEY, observed TEXT NOT NULL)',
      `CREATE TABLE board_worktrees (repository TEXT PRIMARY KEY, memory TEXT NOT NULL);
      CREATE TABLE board_repositories (path TEXT PRIMARY KEY, is_kept INTEGER NOT NULL)`,
    ],
    // A row of format 1 holds sessions' text, until its last posted run has retired.
    masked: { boards: 'observed' },
    forget(store, sessions) {
      for (const row of rowsOf(store)) {
        const json = stateJson(stateWithout(store, row, sessions))
        if (json !== row.json) storeBoard(store, row.path, json)
      }
    },
    restore(store, backup) {
      const forgotten = forgottenSessions(store).flatMap(({ client, id }) => sessionNamed(backup, client, id) ?? [])
      for (const row of rowsOf(backup)) {
        const state = parseState(storedBoard(store, row.path))
        mergeState(state, stateWithout(backup, row, forgotten))
        // In format 1, a run that was only posted has no session in the backup.
        for (const run of state.runs.values()) if (isForgotten(store, run.client, run.id)) dropRun(state, run)
        storeBoard(store, row.path, stateJson(state))
      }
      for (const { path, json } of backup.all<Row>('SELECT repository AS path, memory AS json FROM board_worktrees')) {
        const memory = parseMemory(storedMemory(store, path))
        mergeMemory(memory, parseMemory(json))
        storeMemory(store, path, JSON.stringify(memory))
      }
      for (const { path } of backup.all<Row>('SELECT path FROM board_repositories WHERE is_kept ORDER BY rowid')) {
        store.run('INSERT OR IGNORE INTO board_repositories (path, is_kept) VALUES (?, 1)', path)
      }
    },
  },
}

export function storedBoard(store: Store, path: string): string | undefined {
  return store.value('SELECT observed FROM boards WHERE path = ?', path)
}

export function storeBoard(store: Store, path: string, json: string): void {
  store.run('INSERT OR REPLACE INTO boards (path, observed) VALUES (?, ?)', path, json)
}

export function deleteBoard(store: Store, path: string): void {
  store.run('DELETE FROM boards WHERE path = ?', path)
}

export function storedMemory(store: Store, repository: string): string | undefined {
  return store.value('SELECT memory FROM board_worktrees WHERE repository = ?', repository)
}

export function storeMemory(store: Store, repository: string, json: string): void {
  store.run('INSERT OR REPLACE INTO board_worktrees (repository, memory) VALUES (?, ?)', repository, json)
}

export function repositoryWithWorktree(store: Store, path: string): string | undefined {
  const sql = `SELECT repository FROM board_worktrees, json_each(memory, '$.worktrees')
    WHERE value ->> 'path' = ? AND repository != ?`
  return store.value(sql, path, path)
}

function rowsOf(store: Store): Row[] {
  return store.all('SELECT path, observed AS json FROM boards')
}

/** A row's state without these sessions of the same store, and without the files that they were the last to write. */
function stateWithout(store: Store, row: Row, sessions: Pick<SessionRow, 'key' | 'client' | 'id'>[]): BoardState {
  const state = parseState(row.json)
  const asBoardFiles = ({ path, at }: Write): [file: string, at: number][] => {
    const folders = path.split(sep)
    const tails = folders.map((_, index) => folders.slice(index).join('/'))
    // A session may have known the repository by a symlink. Then only the time tells that it is this file.
    const isSameFile = (file: string): boolean =>
      join(row.path, file) === path || isSameWrite(state.writes.get(file), at)
    return tails.filter(isSameFile).map((file) => [file, at])
  }
  for (const session of sessions) dropRun(state, session, writesOf(store, session.key).flatMap(asBoardFiles))
  return state
}
