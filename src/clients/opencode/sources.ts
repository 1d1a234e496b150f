import { basename, dirname, join, resolve } from 'node:path'
import { type Environment, folderFrom } from '../../system/environment.ts'
import type { Listed } from '../../system/files.ts'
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

/** A session's own file is written at each prompt and step. One that is older than this is not under way. */
const UNDER_WAY_MS = 24 * 3_600_000
/** A queued prompt comes after the answer that is still being written. */
const CHANGING_MESSAGES = 4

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

/** A session's file does not change with its messages, so the last of them count as part of it. */
export function messagesSignature(path: string, modifiedAt: number): string {
  if (Date.now() - modifiedAt > UNDER_WAY_MS) return ''
  const messages = messageFiles(path)
  const changing = messages.slice(-CHANGING_MESSAGES).flatMap((message) => [message, ...partFiles(path, message)])
  const stats = changing.flatMap((file) => statOf(file.path) ?? [])
  const bytes = stats.reduce((sum, { size }) => sum + size, 0)
  return `${messages.length}:${bytes}:${stats.reduce((latest, { ctimeMs }) => Math.max(latest, ctimeMs), 0)}`
}

export const isByProject = (session: string): boolean => basename(dirname(session)) === 'info'
const idOf = (path: string): string => basename(path, '.json')

export function messageFiles(session: string): Listed[] {
  return filesIn(join(session, '..', '..', isByProject(session) ? '.' : '..', 'message', idOf(session)))
}

export function partFiles(session: string, message: Listed): Listed[] {
  const owner = isByProject(session) ? join(idOf(session), idOf(message.name)) : idOf(message.name)
  return filesIn(join(message.path, '..', '..', '..', 'part', owner))
}

/** Ids sort by time. */
function filesIn(folder: string): Listed[] {
  return lister()(folder)
    .filter(({ name }) => name.endsWith('.json'))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
}
