import { isWithin, lastName } from '../core/paths.ts'
import { type Checkout, checkoutOf } from '../system/git.ts'
import type { Store } from './store.ts'

export interface Place {
  project: string | null
  projectPath: string | null
  worktree: string | null
}

/** The project of a folder. `claimed` is the repository that the client itself named. */
export function placeOf(cwd: string | null, checkout: Checkout | undefined, claimed: string | null = null): Place {
  if (!cwd) return { project: null, projectPath: null, worktree: null }
  const isClaimedWorktree = !checkout?.worktree && claimed && !isWithin(cwd, claimed)
  const projectPath = isClaimedWorktree ? claimed : (checkout?.repository ?? cwd)
  return {
    project: lastName(projectPath),
    projectPath,
    worktree: isClaimedWorktree ? cwd : (checkout?.worktree ?? null),
  }
}

export function knownCheckout(store: Store, cwd: string | null): Checkout | undefined {
  return store.get<Checkout>('SELECT repository, worktree FROM places WHERE cwd = ?', cwd)
}

/** Looks at the disk and remembers the answers. Gives the sessions in the folders whose answer is new. */
export function rememberCheckouts(store: Store, folders: (string | undefined)[], home: string): number[] {
  return [...new Set(folders)].flatMap((cwd) => {
    const [found, known] = cwd ? [checkoutOf(cwd, home), knownCheckout(store, cwd)] : []
    if (!cwd || !found || (found.repository === known?.repository && found.worktree === known.worktree)) return []
    store.run('INSERT OR REPLACE INTO places VALUES (?, ?, ?)', cwd, found.repository, found.worktree)
    return store.list<number>('SELECT json_group_array(key) FROM sessions WHERE cwd = ?', cwd)
  })
}
