// Which folder to serve for a session, and a path's name within a served folder.
import { basename, dirname, isAbsolute, join, resolve, sep } from 'node:path'
import { LIMITS } from '../../model/limits.ts'
import { memoize } from '../../model/memoize.ts'
import { comparable, isWithin, shortened } from '../../model/paths.ts'
import { isFolder } from '../../system/files.ts'
import { checkoutOf } from '../../system/git.ts'
import { isMountDown } from '../../system/mounts/guard.ts'
import { realFolder } from '../../system/places.ts'
import type { RepositoryTab } from './types.ts'

export const MISSING_WORDS = {
  gone: 'its folder is gone, or its drive is not mounted',
  unmounted: 'its file system does not answer',
}

export function missingOf(folder: string): RepositoryTab['missing'] {
  if (isMountDown(folder)) return 'unmounted'
  return isFolder(folder) ? null : 'gone'
}

/** A home folder, or anything above it, is too large and too private to watch. */
export function isTooWide(folder: string, home: string): boolean {
  return folder === dirname(folder) || isWithin(folder, realFolder(home))
}

/** The folder to serve for a session that runs in `cwd`: in a worktree, the main checkout. */
export function repositoryOf(cwd: string, home: string): string | undefined {
  if (!isAbsolute(cwd) || !isFolder(cwd)) return undefined
  const checkout = checkoutOf(cwd, home)
  if (checkout === null) return undefined
  const folder = realFolder(checkout?.repository ?? cwd)
  const isSystemFolder = !checkout && dirname(cwd) === dirname(dirname(cwd))
  return isSystemFolder || isTooWide(folder, home) ? undefined : folder
}

/** For a session in `cwd`: gives a path as the board names it, '' for the top, or undefined when it is outside. */
export function locator(root: string, cwd: string): (path: string) => string | undefined {
  const real = realFolder(cwd)
  // A session may know the repository by a symlink: this is its name for the top.
  const alias = isWithin(root, real) ? join(cwd, ...namesIn(real).slice(namesIn(root).length).fill('..')) : root
  const tops = alias !== root && realFolder(alias) === root ? [root, alias] : [root]
  return (path) => {
    const whole = resolve(cwd, path)
    const spellings = [whole, resolve(real, shortened(cwd, whole))]
    for (const top of tops) {
      const inside = spellings.find((each) => isWithin(top, each))
      // Not `relative`: on a Windows drive under WSL, the two may differ in case.
      if (inside) return namesIn(inside).slice(namesIn(top).length).join('/')
    }
    return undefined
  }
}

/** Gives the item with the deepest `root` that holds a path, however the path is spelled. Keep it for one batch only. */
export function holderAmong<Item extends { root: string }>(items: Item[]): (path: string) => Item | undefined {
  const byRoot = new Map(items.map((item) => [comparable(item.root), item]))
  const above = (path: string): Item | undefined =>
    byRoot.get(comparable(path)) ?? (path === dirname(path) ? undefined : above(dirname(path)))
  const resolved = memoize(
    (path: string): string =>
      isFolder(path) || path === dirname(path) ? realFolder(path) : join(resolved(dirname(path)), basename(path)),
    LIMITS.rememberedFiles,
  )
  return (path) => (isAbsolute(path) ? (above(resolve(path)) ?? above(resolved(path))) : undefined)
}

const namesIn = (path: string): string[] => path.split(sep).filter(Boolean)
