// The repositories that the user has named. One that was removed keeps a row, so that its address stops leading to it.
import type { Store } from '../../../engine/store/store.ts'

/** In the order in which they were named. */
export function keptRepositories(store: Store): string[] {
  const rows = store.all<{ path: string }>('SELECT path FROM board_repositories WHERE is_kept ORDER BY rowid')
  return rows.map(({ path }) => path)
}

export function keepRepository(store: Store, path: string): void {
  store.write(() => {
    forgetRemoval(store, path)
    store.run('INSERT OR IGNORE INTO board_repositories (path, is_kept) VALUES (?, 1)', path)
  })
}

export function removeRepository(store: Store, path: string): void {
  store.write(() => store.run('UPDATE board_repositories SET is_kept = 0 WHERE path = ?', path))
}

export function wasRemoved(store: Store, path: string): boolean {
  return store.value('SELECT 1 FROM board_repositories WHERE path = ? AND NOT is_kept', path) !== undefined
}

export function forgetRemoval(store: Store, path: string): void {
  store.run('DELETE FROM board_repositories WHERE path = ? AND NOT is_kept', path)
}

export function removalMessage(project: string): string {
  return `Removed ${project}. It has a tab only while it has sessions, and none of its history is deleted.`
}
