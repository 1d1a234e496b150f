// The repository and worktree of each session's folder.
import { isWithin, lastName } from '../../model/paths.ts'
import { type Checkout, checkoutOf } from '../../system/git.ts'
import type { Store } from './store.ts'

export interface Place {
  project: string | null
  projectPath: string | null
  worktree: string | null
}

/** The project of a folder. `claimed` is the repository that the client itself named. */
export function placeOf(
  cwd: string | null,
  checkout: Checkout | undefined | null,
  claimed: string | null = null,
): Place {
  if (!cwd) return { project: null, projectPath: null, worktree: null }
  const isClaimedWorktree = !checkout?.worktree && claimed && !isWithin(cwd, claimed)
  const projectPath = isClaimedWorktree ? claimed : (checkout?.repository ?? cwd)
  return {
    project: lastName(projectPath),
    projectPath,
    worktree: isClaimedWorktree ? cwd : (checkout?.worktree ?? null),
  }
}

/** Stored in place of a repository when the folder's mount was down, so that it is looked up later. */
const UNKNOWN = ''

/** By folder, as `checkoutOf` gives them. */
export type Checkouts = Map<string, Checkout | undefined | null>

export function knownCheckout(store: Store, cwd: string | null): Checkout | undefined {
  return store.get<Checkout>('SELECT repository, worktree FROM places WHERE cwd = ? AND repository != ?', cwd, UNKNOWN)
}

export function unplacedFolders(store: Store): string[] {
  return store.list('SELECT json_group_array(cwd) FROM places WHERE repository = ?', UNKNOWN)
}

/**
 * Gives the sessions in the folders whose checkout changed. A stored checkout is kept when its folder or mount goes
 * away.
 */
export function saveCheckouts(store: Store, checkouts: Checkouts): number[] {
  return [...checkouts].flatMap(([cwd, found]) => {
    if (found === null) store.run('INSERT OR IGNORE INTO places VALUES (?, ?, NULL)', cwd, UNKNOWN)
    if (found === undefined) store.run('DELETE FROM places WHERE cwd = ? AND repository = ?', cwd, UNKNOWN)
    const known = found && knownCheckout(store, cwd)
    if (!found || (found.repository === known?.repository && found.worktree === known.worktree)) return []
    store.run('INSERT OR REPLACE INTO places VALUES (?, ?, ?)', cwd, found.repository, found.worktree)
    return store.list<number>('SELECT json_group_array(key) FROM sessions WHERE cwd = ?', cwd)
  })
}

/** Reads the disk, so call it before taking the write lock, never under it. */
export function findCheckouts(folders: (string | undefined)[], home: string): Checkouts {
  return new Map([...new Set(folders)].flatMap((cwd) => (cwd ? [[cwd, checkoutOf(cwd, home)]] : [])))
}
