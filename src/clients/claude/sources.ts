import { join } from 'node:path'
import type { Environment } from '../../system/environment.ts'
import { filesBelow, type Lister, lister, readText, statOf } from '../../system/files.ts'
import { xdgConfigFolder } from '../../system/places.ts'
import type { Source, Survey } from '../client.ts'
import { desktopFiles, rootOf, sessionTrees, taskFolderOf } from './desktop/folders.ts'

export const SESSION_ID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i
/** A longer folder name is cut here, and a hash is added. */
const FOLDER_NAME_CHARS = 200
/** More than a transcript holds before its first turn. */
const BOOKKEEPING_BYTES = 16 * 1024

export function allSources(root: string, list: Lister, env: Environment): Source[] {
  const ofApps = root === defaultRoot(env) ? appSources(list, env) : []
  return [...transcriptsIn(root, list), ...ofApps, { path: join(root, 'history.jsonl'), format: 'history' }]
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

const OTHER_TREES = `agents backups cache commands debug downloads file-history ide jobs local paste-cache plans plugins
  session-env shell-snapshots skills statsig tasks teams telemetry todos usage-data worktrees`.split(/\s+/)
const DESKTOP_TREES = `artifacts cowork_plugins debug host-cwd imported-staging memory outputs rpm spaces tool-results
  uploads usage-ledger`.split(/\s+/)
const UNRELATED = new RegExp(
  [
    `^(?:${OTHER_TREES.join('|')})/`,
    '^projects/[^/]+/(?:memory|[^/]+/(?:tool-results|workflows|session-memory))/',
    '/(?:sessions-index\\.json|journal\\.jsonl|[^/]+\\.meta\\.json)$',
    // Below an account of the desktop app. A task's audit log repeats its transcript.
    '^skills-plugin/',
    '^[\\da-f-]{8,}/.*(?:\\.json$|/audit[^/]*\\.jsonl$|/\\.claude/(?!projects(?:/|$)|$))',
    `^[\\da-f-]{8,}/.*/(?:${DESKTOP_TREES.join('|')})/`,
  ].join('|'),
)

export const defaultRoot = (env: Environment): string => join(env.home, '.claude')

/** They go with `~/.claude`, and with no other folder. */
function appSources(list: Lister, env: Environment): Source[] {
  const { records, tasks } = desktopFiles(list, env)
  // Listing a folder has it watched, and a task's status file changes while its transcript does not.
  for (const task of tasks) list(join(rootOf(task), 'sessions'))
  const roots = [...(env.platform === 'darwin' ? [join(env.home, ...XCODE)] : []), ...tasks.map(rootOf)]
  return [...roots.flatMap((root) => transcriptsIn(root, list)), ...records.map((path) => ({ path, format: 'record' }))]
}

export const isInXcode = (transcript: string): boolean => transcript.includes(join(...XCODE))

/** Only the app can reopen it. */
export const isAppSession = (source: string): boolean => isInXcode(source) || taskFolderOf(source) !== undefined

/** A few releases of 1.0 wrote to `~/.config/claude`. The config can add it, once `doctor` has found it. */
export function survey(root: string, env: Environment): Survey {
  const others = root === defaultRoot(env) ? [...sessionTrees(env), join(xdgConfigFolder(env), 'claude')] : []
  return { folders: [root, ...others], unrelated: UNRELATED }
}
