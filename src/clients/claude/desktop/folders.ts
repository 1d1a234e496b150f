// Where the desktop app keeps its sessions. It has no public source: docs/clients/claude.md names those who describe it.
import { join } from 'node:path'
import { type Environment, platformDataFolder } from '../../../system/environment.ts'
import { type Listed, type Lister, lister } from '../../../system/files.ts'
import { platformConfigFolder } from '../../../system/places.ts'

const COWORK = 'local-agent-mode-sessions'
const CODE_TAB = 'claude-code-sessions'
/** The second is the build for other providers than Anthropic. */
const EDITIONS = ['Claude', 'Claude-3p']
/** A package's name ends in a hash of its publisher, of which there have been two. */
const STORE_PACKAGE = /^(?:\w+\.)?Claude_\w+$/i
/** A task's folder is named by its id, which may lack `local_` or be cut to eight digits. */
const TASK_NAME = /^(?:local_.|[\da-f]{8}(?:$|-))/
const RECORD_NAME = /^local_.+\.json$/
const IN_TASK = /^(.*[/\\](?:local-agent-mode|claude-code)-sessions[/\\].*?)[/\\]\.claude[/\\]projects[/\\]/

/** A session that the app gave a `.claude` folder of its own, as Cowork does for each. */
export interface Task {
  folder: string
  /** The app's `local_ID.json` for it. */
  record: string | undefined
}

/** The folders of Cowork's sessions and of the Code tab's. They need not exist. */
export function sessionTrees(env: Environment): string[] {
  return dataFolders(env).flatMap((folder) => [join(folder, COWORK), join(folder, CODE_TAB)])
}

function dataFolders(env: Environment): string[] {
  const editionsIn = (folder: string): string[] => EDITIONS.map((name) => join(folder, name))
  if (env.platform !== 'win32') return editionsIn(platformConfigFolder(env))
  const local = platformDataFolder(env)
  // Not the caller's lister: what that lists is watched, with all below it, and here that is every Store app's data.
  const packagesIn = (folder: string): string[] =>
    lister()(folder).flatMap(({ name, path }) => (STORE_PACKAGE.test(name) ? path : []))
  // Windows moves what a Store app writes to AppData into its package's cache. Later builds stay out of that.
  const caches = packagesIn(join(local, 'Packages')).flatMap((path) =>
    ['Roaming', 'Local'].map((name) => join(path, 'LocalCache', name)),
  )
  const apart = join(local, 'Claude-Data')
  return [...[platformConfigFolder(env), local, ...caches].flatMap(editionsIn), apart, ...packagesIn(apart)]
}

/** The app's records of its sessions, and the tasks among them. Both lie below an account and an organisation. */
export function desktopFiles(list: Lister, env: Environment): { records: string[]; tasks: Task[] } {
  const below = (folder: string): string[] =>
    list(folder).flatMap(({ name, path, isFolder }) => (isFolder && name !== 'skills-plugin' ? path : []))
  const listings = sessionTrees(env)
    .flatMap(below)
    .flatMap(below)
    .flatMap((folder) => {
      const entries = list(folder)
      return [entries, ...entries.flatMap(({ name, path }) => (name === 'agent' ? [list(path)] : []))]
    })
  return {
    records: listings.flat().flatMap(({ name, path }) => (RECORD_NAME.test(name) ? path : [])),
    tasks: listings.flatMap(tasksAmong),
  }
}

export function tasksAmong(entries: Listed[]): Task[] {
  const records = new Map<string, string>()
  for (const { name, path } of entries.filter((each) => RECORD_NAME.test(each.name))) {
    const id = name.slice('local_'.length, -'.json'.length)
    for (const folder of [`local_${id}`, id, id.slice(0, 8)]) records.set(folder, path)
  }
  return entries.flatMap(({ name, path, isFolder }) =>
    isFolder && TASK_NAME.test(name) ? { folder: path, record: records.get(name) } : [],
  )
}

export const rootOf = ({ folder }: Task): string => join(folder, '.claude')

/** Only these can be open. */
export function tasksWithStatus(env: Environment): Task[] {
  const list = lister()
  return desktopFiles(list, env).tasks.filter((task) => list(join(rootOf(task), 'sessions')).length > 0)
}

/** The folder of the task that has this transcript, if one does. */
export const taskFolderOf = (transcript: string): string | undefined => IN_TASK.exec(transcript)?.[1]

export const isCowork = (path: string): boolean => path.split(/[/\\]/).includes(COWORK)
