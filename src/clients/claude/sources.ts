import { join } from 'node:path'
import type { Environment } from '../../system/environment.ts'
import { platformDataFolder } from '../../system/environment.ts'
import { filesBelow, type Lister, lister, readText, statOf } from '../../system/files.ts'
import { platformConfigFolder, xdgConfigFolder } from '../../system/places.ts'
import type { Source, Survey } from '../client.ts'

export const SESSION_ID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i
/** A longer folder name is cut here, and a hash is added. */
const FOLDER_NAME_CHARS = 200
/** More than a transcript holds before its first turn. */
const BOOKKEEPING_BYTES = 16 * 1024

export function allSources(root: string, list: Lister, env: Environment): Source[] {
  const sources = [root, ...appFolders(root, list, env)].flatMap((folder) => transcriptsIn(folder, list))
  sources.push({ path: join(root, 'history.jsonl'), format: 'history' })
  return sources
}

function transcriptsIn(root: string, list: Lister): Source[] {
  const sources: Source[] = []
  for (const project of list(join(root, 'projects'))) {
    for (const { name, path, isFolder } of project.isFolder ? list(project.path) : []) {
      if (isFolder) sources.push(...subagentSources(path, list))
      else if (name.endsWith('.jsonl')) sources.push({ path, format: 'transcript' })
    }
  }
  return sources
}

/** `sessionFolder` is the transcript's path without `.jsonl`. */
export function subagentSources(sessionFolder: string, list: Lister): Source[] {
  return filesBelow(list, join(sessionFolder, 'subagents'), 2)
    .filter(({ name }) => name.startsWith('agent-') && name.endsWith('.jsonl'))
    .map(({ path }) => ({ path, format: 'transcript' }))
}

/** Where the sessions that begin in `cwd` are filed. */
export function projectFolder(root: string, cwd: string): string {
  const projects = join(root, 'projects')
  const name = cwd.normalize().replace(/[^A-Za-z0-9]/g, '-')
  const isCutName = (other: string): boolean => other.startsWith(name.slice(0, FOLDER_NAME_CHARS))
  const cut = name.length > FOLDER_NAME_CHARS ? lister()(projects).find((entry) => isCutName(entry.name)) : undefined
  return cut?.path ?? join(projects, name)
}

/** A session that is resumed from another folder, or that has left its worktree, is not filed under `cwd`. */
export function transcriptPath(root: string, id: string, cwd: string | null): string | undefined {
  const within = (folder: string): string => join(folder, `${id}.jsonl`)
  const usual = cwd && within(projectFolder(root, cwd))
  if (usual && statOf(usual)) return usual
  return lister()(join(root, 'projects'))
    .map(({ path }) => within(path))
    .find(statOf)
}

/** One session's transcript and its subagents'. There is none before the first prompt. */
export function sessionSources(transcript: string | undefined): Source[] {
  if (!transcript) return []
  const subagents = subagentSources(transcript.slice(0, -'.jsonl'.length), lister())
  return [{ path: transcript, format: 'transcript' }, ...subagents]
}

/** Its subagents' long output is there too. */
export const outputFolder = (transcript: string): string => join(transcript.replace(/\.jsonl$/, ''), 'tool-results')

export function hasConversation(transcript: string | undefined): boolean {
  if (!transcript) return false
  return (statOf(transcript)?.size ?? 0) > BOOKKEEPING_BYTES || !!readText(transcript)?.includes('"parentUuid"')
}

// Apps that run Claude Code with a folder of their own, which its command line does not look in.

const XCODE = ['Library', 'Developer', 'Xcode', 'CodingAssistant', 'ClaudeAgentConfig']
const COWORK = 'local-agent-mode-sessions'
const IN_COWORK = /[/\\]local-agent-mode-sessions[/\\]/
/** The desktop app as the Microsoft Store installs it. */
const STORE_APP = ['Packages', 'Claude_pzs8sxrjxfjjc', 'LocalCache', 'Roaming']

const OTHER_TREES = `agents backups cache commands debug downloads file-history ide jobs local paste-cache plans plugins
  session-env shell-snapshots skills statsig tasks teams telemetry todos usage-data worktrees`.split(/\s+/)
const UNRELATED = new RegExp(
  [
    `^(?:${OTHER_TREES.join('|')})/`,
    '^projects/[^/]+/(?:memory|[^/]+/(?:tool-results|workflows|session-memory))/',
    '/(?:sessions-index\\.json|journal\\.jsonl|[^/]+\\.meta\\.json)$',
  ].join('|'),
)

export const defaultRoot = (env: Environment): string => join(env.home, '.claude')

/** Each is laid out as `~/.claude` is. They go with that folder, and with no other. */
function appFolders(root: string, list: Lister, env: Environment): string[] {
  if (root !== defaultRoot(env)) return []
  const below = (folder: string): string[] => list(folder).flatMap(({ path, isFolder }) => (isFolder ? path : []))
  // Cowork has one for each task, below an account and an organisation.
  const tasks = appData(env)
    .flatMap((folder) => below(join(folder, 'Claude', COWORK)))
    .flatMap(below)
    .flatMap(list)
    .filter(({ name, isFolder }) => isFolder && name.startsWith('local_'))
    .map(({ path }) => join(path, '.claude'))
  return env.platform === 'darwin' ? [join(env.home, ...XCODE), ...tasks] : tasks
}

function appData(env: Environment): string[] {
  if (env.platform !== 'win32') return [platformConfigFolder(env)]
  return [platformConfigFolder(env), join(platformDataFolder(env), ...STORE_APP)]
}

/** Only the app can reopen it. */
export function isAppSession(source: string, env: Environment): boolean {
  return IN_COWORK.test(source) || source.startsWith(join(env.home, ...XCODE))
}

/** A few releases of 1.0 wrote to `~/.config/claude`. The config can add it, once `doctor` has found it. */
export function survey(root: string, env: Environment): Survey {
  const folders = root === defaultRoot(env) ? [root, join(xdgConfigFolder(env), 'claude')] : [root]
  return { folders, unrelated: UNRELATED }
}
