// Spells any recorded path as it would be in its repository's main checkout, so that one file has one name in a search.
// Worktrees are deleted before their sessions are, so the store's memory of them counts beside the disk.
import { isAbsolute, join } from 'node:path'
import { memoize } from '../../model/memoize.ts'
import { comparable } from '../../model/paths.ts'
import { NESTED_WORKTREE } from '../../model/work/project-files.ts'
import { statOf } from '../../system/files.ts'
import { realFolder } from '../../system/places.ts'
import { fileLocator, worktreesOf } from '../../system/repository-files.ts'
import type { Perch } from '../perch.ts'
import type { RepositoryPaths } from '../store/filter.ts'
import { knownFolders } from '../store/places.ts'

/** For one search. `asked` are the paths that the user named, which no session may have run in. */
export function repositoryPaths({ store, env }: Perch, asked: string[]): RepositoryPaths {
  const locate = fileLocator(env.home)
  // Another system's path is not looked for here.
  const real = memoize((folder: string) => comparable(isAbsolute(folder) ? realFolder(folder) : folder), Infinity)
  const known = new Map(knownFolders(store).map(([folder, repository]) => [comparable(folder), { folder, repository }]))
  const add = (folder: string, repository: string): void => {
    if (!known.has(comparable(folder))) known.set(comparable(folder), { folder, repository })
  }
  for (const path of asked) {
    const { repository, name = '' } = locate(path) ?? {}
    if (!repository) continue
    for (const top of [repository, ...worktreesOf(repository)]) add(top, repository)
    // The path may lead there by a symlink.
    const top = join(path, ...name.split('/').map((each) => each && '..'))
    if (locate(top)?.name === '') add(top, repository)
    else if (statOf(path)) add(path, repository)
  }

  /** Where a known folder is in its repository. */
  const placeOf = memoize((spelled: string): { top: string; name: string } => {
    const { folder = spelled, repository = folder } = known.get(spelled) ?? {}
    // What a removed worktree left behind in the main checkout is no folder of the repository.
    const isThere = folder === repository ? statOf(folder) : statOf(join(folder, '.git')) || asked.includes(folder)
    const file = isThere ? locate(folder) : undefined
    const isOwn = file && (folder === repository || real(file.repository) === real(repository))
    return isOwn ? { top: comparable(file.repository), name: file.name } : { top: real(repository), name: '' }
  }, Infinity)

  function split(path: string): { top: string; name: string } {
    const spelled = comparable(path)
    for (let end = spelled.length; end > 0; end = spelled.lastIndexOf('/', end - 1)) {
      if (!known.has(spelled.slice(0, end))) continue
      const { top, name } = placeOf(spelled.slice(0, end))
      const inner = `${name}${spelled.slice(end)}/`.replace(/^\//, '').replace(NESTED_WORKTREE, '')
      return { top, name: inner.slice(0, -1) }
    }
    return { top: spelled, name: '' }
  }
  return {
    real,
    nameOf: (path) => split(path).name,
    inMain(path) {
      const { top, name } = split(path)
      return name ? `${top}/${name}` : top
    },
  }
}
