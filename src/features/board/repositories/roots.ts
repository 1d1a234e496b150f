// Which repository's board a folder leads to.
import { join, relative } from 'node:path'
import type { Store } from '../../../engine/store/store.ts'
import { isFolder, statOf } from '../../../system/files.ts'
import { checkoutOf, gitFoldersOf } from '../../../system/git.ts'
import { realFolder } from '../../../system/places.ts'
import { repositoryWithWorktree } from '../extension.ts'
import { missingOf, repositoryOf } from '../paths.ts'
import { PLAN_FILE } from '../plan/file.ts'

/** For a folder that is there: its main checkout. A subfolder with a plan of its own has a board of its own. */
export function rootOf(dir: string, home: string): string {
  const folder = realFolder(dir)
  const checkout = checkoutOf(folder, realFolder(home))
  if (!checkout) return folder
  const below = statOf(join(folder, PLAN_FILE)) ? relative(checkout.worktree ?? checkout.repository, folder) : ''
  const repository = realFolder(checkout.repository)
  return isFolder(join(repository, below)) ? join(repository, below) : repository
}

/** For any folder, also a worktree that has been removed. The likeliest first. */
export function rootsFor(store: Store, path: string, home: string): string[] {
  const folder = realFolder(path)
  const bySessions = store.value<string>('SELECT repository FROM places WHERE worktree IN (?, ?)', path, folder)
  const remembered = [repositoryWithWorktree(store, folder), bySessions && realFolder(bySessions)]
  const present = rootOf(folder, home)
  const roots = [formerRepository(store, present), present === folder ? undefined : present, ...remembered, folder]
  return [...new Set(roots.flatMap((each) => each || []))]
}

/** For a session that runs in `cwd`. Undefined where it should have no board. */
export function rootOfSession(store: Store, cwd: string, home: string): string | undefined {
  const root = repositoryOf(cwd, home)
  return root && (formerRepository(store, root) ?? root)
}

/** A worktree whose main checkout has been moved away looks like a repository of its own. */
function formerRepository(store: Store, top: string): string | undefined {
  if (isFolder(gitFoldersOf(top).own)) return undefined
  const repository = repositoryWithWorktree(store, top)
  return repository && missingOf(repository) ? repository : undefined
}
