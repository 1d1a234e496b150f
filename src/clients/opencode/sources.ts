import { join, resolve } from 'node:path'
import { type Environment, folderFrom } from '../../system/environment.ts'
import { filesBelow, type Lister, lister, statOf } from '../../system/files.ts'
import type { Machine } from '../../system/machine.ts'
import type { HookedSession, Source } from '../client.ts'
import { isPlainId } from '../shared/records.ts'

export const ROOT_VARIABLE = 'XDG_DATA_HOME'
export const DATABASE_VARIABLE = 'OPENCODE_DB'

/** Builds other than releases add their channel to the name. */
const DATABASE = /^opencode(-[\w.-]+)?\.db$/

/** Messages and parts are read with their session's file. The rest is programs, logs, checkouts and settings. */
export const UNRELATED =
  /^(bin|log|plans|repos|shell|snapshot|tool-output|worktree|storage\/(?!session(\/|$))[^/]+|project\/[^/]+\/(snapshots?|storage\/session\/(message|part|share)))(\/|$)|^[\w-]*(auth|account)\.json$/

/** The same on every system. */
export function rootIn(env: Environment): string {
  return join(folderFrom(env, ROOT_VARIABLE) ?? join(env.home, '.local', 'share'), 'opencode')
}

export function allSources(root: string, list: Lister, env: Environment): Source[] {
  if (list(root).length === 0) return []
  return [
    ...databases(root, list, env.variables[DATABASE_VARIABLE]),
    ...sessionFiles(root, list),
    ...projectFiles(root, list),
  ]
}

export function databases(root: string, list: Lister, chosen?: string): Source[] {
  const paths = list(root).flatMap(({ name, path }) => (DATABASE.test(name) ? path : []))
  if (chosen && chosen !== ':memory:') paths.push(resolve(root, chosen))
  return [...new Set(paths)].map((path) => ({ path, format: 'database' }))
}

/** Before the database, each session had a file. They stay on disk after an upgrade. */
export function sessionFiles(root: string, list: Lister): Source[] {
  return filesBelow(list, join(root, 'storage', 'session'), 1)
    .filter(({ name }) => name.endsWith('.json'))
    .map(({ path }) => ({ path, format: 'files' }))
}

/** Before that, each project had a folder. An upgrade copies only those of repositories that still exist. */
function projectFiles(root: string, list: Lister): Source[] {
  return list(join(root, 'project'))
    .flatMap(({ path, isFolder }) => (isFolder ? list(join(path, 'storage', 'session', 'info')) : []))
    .filter(({ name }) => name.endsWith('.json'))
    .map(({ path }) => ({ path, format: 'files' }))
}

/** Wherever one session may be. */
export function sourcesOf({ id, pid }: HookedSession, root: string, machine: Machine): Source[] {
  const chosen = pid ? machine.variables(pid, [DATABASE_VARIABLE])[DATABASE_VARIABLE] : undefined
  const list = lister()
  const projects = isPlainId(id) ? list(join(root, 'storage', 'session')) : []
  const paths = projects.map(({ path }) => join(path, `${id}.json`)).filter((path) => statOf(path))
  return [...databases(root, list, chosen), ...paths.map((path) => ({ path, format: 'files' }))]
}
