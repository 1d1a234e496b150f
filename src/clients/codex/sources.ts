import { join, resolve } from 'node:path'
import { type Environment, folderFrom } from '../../system/environment.ts'
import { filesBelow, type Lister, readText } from '../../system/files.ts'
import type { Source, Survey } from '../client.ts'

const ROLLOUT = /^rollout-.*\.json(l|l\.zst)?$/

export function allSources(root: string, list: Lister, env: Environment): Source[] {
  return [
    ...rolloutsBelow(join(root, 'sessions'), list),
    ...rolloutsBelow(join(root, 'archived_sessions'), list),
    ...stateDatabases(root, list, env),
    namesSource(root),
    { path: join(root, 'history.jsonl'), format: 'history' },
  ]
}

/** Beside folders of programs and checkouts: copies of what rollouts hold, and the state of other features. */
const UNRELATED =
  /^(\.?tmp|\.sandbox[^/]*|packages|plugins|skills|vendor_imports|worktrees|cache|log|memories|attachments|automations|ambient-suggestions|generated_images|shell_snapshots|sqlite|browser)(\/|$)|^(thread_history|turn_metadata|logs|goals|queue|memories)_\d+\.sqlite$|^(auth|history|models_cache|\.codex-global-state|\.credentials)\.json$/

export const survey = (root: string): Survey => ({ folders: [root], unrelated: UNRELATED })

function rolloutsBelow(folder: string, list: Lister): Source[] {
  return filesBelow(list, folder, 3)
    .filter(({ name }) => ROLLOUT.test(name))
    .map(({ path }) => ({ path, format: path.endsWith('.json') ? 'document' : 'rollout' }))
}

export function namesSource(root: string): Source {
  return { path: join(root, 'session_index.jsonl'), format: 'names' }
}

export function databaseFolder(root: string, env: Environment): string {
  const configured = readText(join(root, 'config.toml'))?.match(/^[ \t]*sqlite_home\s*=\s*["'](.+?)["']/m)?.[1]
  const folder = configured
    ? resolve(
        root,
        configured.replace(/^~(?=$|[/\\])/, () => env.home),
      )
    : undefined
  return folder ?? folderFrom(env, 'CODEX_SQLITE_HOME') ?? root
}

function stateDatabases(root: string, list: Lister, env: Environment): Source[] {
  return list(databaseFolder(root, env))
    .filter(({ name }) => /^state_\d+\.sqlite$/.test(name))
    .map(({ path }) => ({ path, format: 'threads' }))
}
