// The repository and worktree of each session's folder.
import { dirname } from 'node:path'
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

/** Each project's folder and each worktree that perch has seen, with its repository. A worktree comes last. */
export function knownFolders(store: Store): [folder: string, repository: string][] {
  const pairs = (select: string): [string, string][] =>
    store.list(`SELECT json_group_array(DISTINCT json_array(top, repository)) FROM (${select}) WHERE top NOT NULL`)
  return [
    ...pairs('SELECT project_path AS top, project_path AS repository FROM sessions'),
    ...pairs(
      'SELECT worktree AS top, project_path AS repository FROM sessions UNION SELECT worktree, repository FROM places',
    ),
  ]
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

/** The worktrees that hold any of `paths`. No session may ever run in one, and it may be gone by the next search. */
export function worktreesHolding(paths: string[], home: string): string[] {
  return [...new Set(paths.map((path) => dirname(path)))].flatMap((folder) => checkoutOf(folder, home)?.worktree ?? [])
}
