import { join, sep } from 'node:path'
import { type Environment, folderFrom, platformDataFolder } from '../../system/environment.ts'
import type { Listed, Lister } from '../../system/files.ts'
import type { Source, Survey } from '../client.ts'

export const ROOT_VARIABLE = 'KIRO_HOME'
export const V2_FOLDER = 'cli'
export const MESSAGES = 'messages.jsonl'
export const SUBAGENTS = 'sub-executions'
export const V3_FACTS = 'session.json'

export const defaultRoot = (env: Environment): string => join(env.home, '.kiro')

export function allSources(root: string, list: Lister, env: Environment): Source[] {
  const v2 = list(join(root, 'sessions', V2_FOLDER)).flatMap(({ path }) =>
    path.endsWith('.jsonl') ? v2Sources(path.slice(0, -'.jsonl'.length)) : [],
  )
  // The database lies outside the root, and there is one for each user.
  const v1 = isOwn(root, env) ? [{ path: join(platformDataFolder(env), 'kiro-cli', 'data.sqlite3'), format: 'v1' }] : []
  const v3 = v3Roots(root, env).flatMap((each) => v3Folders(each, list))
  return [...v2, ...v3.flatMap(({ path }) => v3Sources(path, list)), ...v1]
}

export function survey(root: string, env: Environment): Survey {
  const folders = v3Roots(root, env).map((each) => join(each, 'sessions'))
  return { folders, unrelated: /^(?:[^/]+\/[^/]+\/(?:snapshots|tool-outputs)|cli\/[^/]+\/tasks)(?:\/|$)/ }
}

const isOwn = (root: string, env: Environment): boolean => root === (folderFrom(env, ROOT_VARIABLE) ?? defaultRoot(env))

/** Some versions of the v3 engine do not follow the root's variable. */
function v3Roots(root: string, env: Environment): string[] {
  return isOwn(root, env) ? [...new Set([root, defaultRoot(env)])] : [root]
}

/** `stem` is the transcript's path without `.jsonl`. */
export function v2Sources(stem: string): Source[] {
  return [
    { path: `${stem}.jsonl`, format: 'v2' },
    { path: `${stem}.json`, format: 'facts' },
  ]
}

export function v3Buckets(root: string, list: Lister): Listed[] {
  return list(join(root, 'sessions')).filter(({ name, isFolder }) => isFolder && name !== V2_FOLDER)
}

export function v3Folders(root: string, list: Lister): Listed[] {
  return v3Buckets(root, list).flatMap(({ path }) => list(path).filter(({ isFolder }) => isFolder))
}

export function outputFolder(transcript: string): string | undefined {
  return transcript.endsWith(sep + MESSAGES) ? `${transcript.slice(0, -MESSAGES.length)}tool-outputs` : undefined
}

export function v3Sources(folder: string, list: Lister): Source[] {
  const subagents = list(folder + sep + SUBAGENTS).filter(({ name }) => name.endsWith('.jsonl'))
  return [
    { path: folder + sep + MESSAGES, format: 'v3' },
    { path: folder + sep + V3_FACTS, format: 'facts' },
    ...subagents.map(({ path }) => ({ path, format: 'v3' })),
  ]
}
