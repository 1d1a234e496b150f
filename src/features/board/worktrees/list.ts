// A repository's linked worktrees, read from git's own files: they are listed too often to start git each time.
import { basename, dirname, join } from 'node:path'
import { isFolder, readText, statOf } from '../../../system/files.ts'
import { branchOf, gitFoldersOf, rebaseOf } from '../../../system/git.ts'
import { realFolder } from '../../../system/places.ts'
import { worktreesOf } from '../../../system/repository-files.ts'

export interface Linked {
  top: string
  /** The same after a move, and another for a new worktree in the same folder. */
  id: string
  createdAt: number
}

/** A lock that is older was left by a git that died. */
const LOCK_MS = 10_000

/**
 * Those whose folders are there, oldest first. `hints` are other folders that may be worktrees: git does not know the
 * new place of one that was moved by hand.
 */
export function linkedWorktrees(repository: string, hints: Iterable<string>): Linked[] {
  const folder = realFolder(join(gitFoldersOf(repository).shared, 'worktrees'))
  const found = new Map<string, Linked>()
  for (const top of new Set([...worktreesOf(repository), ...hints].map(realFolder))) {
    const own = realFolder(gitFoldersOf(top).own)
    if (readText(join(own, 'locked'))?.trim() === 'initializing') continue
    // Git writes this file once.
    const createdAt = dirname(own) === folder ? statOf(join(own, 'commondir'))?.mtimeMs : undefined
    const id = `${basename(own)} ${createdAt}`
    if (createdAt !== undefined && !found.has(id)) found.set(id, { top, id, createdAt })
  }
  return [...found.values()].sort((a, b) => a.createdAt - b.createdAt)
}

export function isBare(repository: string): boolean {
  const { shared } = gitFoldersOf(repository)
  return isFolder(join(shared, 'objects')) && /^\s*bare\s*=\s*true\b/im.test(readText(join(shared, 'config')) ?? '')
}

/** What git says of one checkout just now. */
export interface Head {
  /** In the middle of a rebase, the one that is being rebased. */
  branch: string | null
  /** Differs once HEAD has moved. */
  signature: string
  movedAt: number
  /** Git is writing the checkout's files. */
  isLocked: boolean
  /** A merge or a rebase has begun, so the files hold another branch's changes that HEAD does not explain. */
  isMerging: boolean
}

export function headOf(top: string): Head {
  const { own } = gitFoldersOf(top)
  const stats = ['HEAD', 'logs/HEAD', 'reftable'].map((name) => statOf(join(own, name)))
  return {
    branch: branchOf(top),
    signature: stats.map((each) => `${each?.mtimeMs} ${each?.size}`).join(),
    movedAt: Math.max(...stats.map((each) => each?.mtimeMs ?? 0)),
    isLocked: Date.now() - (statOf(join(own, 'index.lock'))?.mtimeMs ?? 0) < LOCK_MS,
    isMerging: rebaseOf(top) !== undefined || statOf(join(own, 'MERGE_HEAD')) !== undefined,
  }
}
