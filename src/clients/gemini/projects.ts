// A session does not record its folder. It is filed under a short name or, in older versions, the folder's hash.
import { basename, dirname, join } from 'node:path'
import { object, string } from '../../model/json.ts'
import { comparable } from '../../model/paths.ts'
import { lister, readObject, readText } from '../../system/files.ts'
import { folderHash } from '../../system/places.ts'

/** The folder whose sessions are filed in `project`. Any path in `hints` may lie below it. */
export function folderOf(project: string, hash: string | undefined, hints: () => string[]): string | undefined {
  const marked = markedFolder(project)
  if (marked) return marked
  const root = dirname(dirname(project))
  const names = shortNames(root)
  const named = Object.keys(names).find((folder) => names[folder] === basename(project))
  if (named || !hash) return named
  const trusted = Object.keys(readObject(join(root, 'trustedFolders.json')) ?? {})
  const known = new Set([...hints().flatMap(ancestors), ...Object.keys(names), ...trusted])
  return [...known].find((folder) => folderHash(folder) === hash)
}

/** Where a client that starts in `cwd` files its sessions: today's place, then the older one. */
export function projectsOf(root: string, cwd: string): string[] {
  // On Windows the client keeps the folder in lower case.
  const isIt = (folder: string | undefined): boolean => !!folder && comparable(folder) === comparable(cwd)
  const name = string(Object.entries(shortNames(root)).find(([folder]) => isIt(folder))?.[1])
  const tmp = join(root, 'tmp')
  const current = name ? join(tmp, name) : lister()(tmp).find(({ path }) => isIt(markedFolder(path)))?.path
  return [current ?? [], join(tmp, folderHash(cwd))].flat()
}

function markedFolder(project: string): string | undefined {
  return readText(join(project, '.project_root'))?.replace(/[\r\n]+$/, '') || undefined
}

function shortNames(root: string): Record<string, unknown> {
  return object(readObject(join(root, 'projects.json'))?.projects)
}

function ancestors(path: string): string[] {
  return [path, ...[...path.matchAll(/(?<=.)[/\\]/g)].map(({ index }) => path.slice(0, index))]
}
