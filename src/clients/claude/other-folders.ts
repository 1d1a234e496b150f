// Apps that run Claude Code with a folder of their own, which its command line does not look in.

import { join } from 'node:path'
import { type Environment, platformDataFolder } from '../../system/environment.ts'
import type { Lister } from '../../system/files.ts'
import { platformConfigFolder, xdgConfigFolder } from '../../system/places.ts'
import type { Survey } from '../client.ts'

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
export function appFolders(root: string, list: Lister, env: Environment): string[] {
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
