// A file as a repository names it, whichever of its checkouts holds it and by whatever symlink it was reached.
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import { lister, readText, statOf } from './files.ts'
import { checkoutOf, gitFoldersOf } from './git.ts'
import { realFolder } from './places.ts'

/** Its folders have their symlinks resolved. */
export interface RepositoryFile {
  repository: string
  /** The top of the worktree or the main checkout that holds it. */
  checkout: string
  /** From there, with forward slashes. Empty for the top itself. */
  name: string
}

export type Locate = (path: string) => RepositoryFile | undefined

/** Looks at each folder once, so keep it for one poll or search only. The path need not exist, and may be a folder. */
export function fileLocator(home: string): Locate {
  const known = new Map<string, RepositoryFile | undefined>()
  const below = (path: string): RepositoryFile | undefined => {
    const outer = path === dirname(path) ? undefined : folderAt(dirname(path))
    const name = relative(dirname(path), path)
    return outer && { ...outer, name: outer.name ? `${outer.name}/${name}` : name }
  }
  const read = (path: string): RepositoryFile | undefined => {
    if (!statOf(path)?.isDirectory()) return below(path)
    const real = realFolder(path)
    const found = checkoutOf(real, realFolder(home))
    if (!found) return undefined
    const checkout = found.worktree ?? found.repository
    return { repository: realFolder(found.repository), checkout, name: relative(checkout, real).replaceAll(sep, '/') }
  }
  const folderAt = (path: string): RepositoryFile | undefined => {
    if (!known.has(path)) known.set(path, read(path))
    return known.get(path)
  }
  return (path) => (isAbsolute(path) ? folderAt(path) : undefined)
}

/** The tops of a repository's linked worktrees, with any that was deleted and not yet pruned. */
export function worktreesOf(repository: string): string[] {
  return lister()(join(gitFoldersOf(repository).shared, 'worktrees')).flatMap(({ path }) => {
    const marker = readText(join(path, 'gitdir'))?.trim()
    return marker ? dirname(resolve(path, marker)) : []
  })
}
