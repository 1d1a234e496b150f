// Which folder to serve for a session, and a path's name within a served folder.
import { dirname, isAbsolute, join, resolve, sep } from 'node:path'
import { isWithin, shortened } from '../../model/paths.ts'
import { isFolder } from '../../system/files.ts'
import { checkoutOf } from '../../system/git.ts'
import { realFolder } from '../../system/places.ts'

/** A home folder, or anything above it, is too large and too private to watch. */
export function isTooWide(folder: string, home: string): boolean {
  return folder === dirname(folder) || isWithin(folder, realFolder(home))
}

/** The folder to serve for a session that runs in `cwd`. */
export function repositoryOf(cwd: string, home: string): string | undefined {
  if (!isAbsolute(cwd) || !isFolder(cwd)) return undefined
  const checkout = checkoutOf(cwd, home)
  if (checkout === null) return undefined
  const folder = realFolder(checkout?.worktree ?? checkout?.repository ?? cwd)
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

const namesIn = (path: string): string[] => path.split(sep).filter(Boolean)
