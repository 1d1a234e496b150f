// The worktree in which an open session works now, which need not be the one that it began in.
import { dirname } from 'node:path'
import type { Fragment } from '../../model/merge.ts'
import { isProjectFile } from '../../model/work/project-files.ts'
import { type Checkout, checkoutOf, hasWorktrees } from '../../system/git.ts'
import { realFolder } from '../../system/places.ts'
import type { Perch } from '../perch.ts'
import { latestOwnWrites } from '../store/fragments.ts'
import type { SessionRow } from '../store/sessions.ts'

/** So many are looked at to find one that is not a plan or a scratch file. */
const WRITES_READ = 5

/** Null for the main checkout. `cwd` is where its client says that it is. */
export function currentWorktree(
  { store, env }: Perch,
  row: SessionRow,
  fragments: Fragment[],
  cwd: string | null,
): string | null {
  const { projectPath, worktree } = row
  const hasMoved = cwd !== null && cwd !== row.cwd
  if (!projectPath || !(hasMoved || (!worktree && hasWorktrees(projectPath)))) return worktree
  const ownCheckout = (folder: string): Checkout | undefined => {
    const found = checkoutOf(folder, env.home)
    return found && realFolder(found.repository) === realFolder(projectPath) ? found : undefined
  }
  const reported = hasMoved ? ownCheckout(cwd) : undefined
  if (reported && reported.worktree !== worktree) return reported.worktree
  // A client that moves between worktrees by itself has just said where it is.
  if (worktree || fragments.some(({ summary }) => summary.repository)) return worktree
  for (const path of latestOwnWrites(store, row.key, WRITES_READ)) {
    const found = ownCheckout(dirname(path))
    const top = found?.worktree ?? found?.repository
    if (found && isProjectFile(path, top)) return found.worktree
  }
  return null
}
