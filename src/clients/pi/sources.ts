import { join } from 'node:path'
import { string } from '../../model/json.ts'
import { isWithin } from '../../model/paths.ts'
import { type Environment, expandPath, folderFrom } from '../../system/environment.ts'
import { filesBelow, type Lister, readObject } from '../../system/files.ts'
import type { Source, Survey } from '../client.ts'

export const ROOT_VARIABLE = 'PI_CODING_AGENT_DIR'
export const SESSIONS_VARIABLE = 'PI_CODING_AGENT_SESSION_DIR'

export const defaultRoot = (env: Environment): string => join(env.home, '.pi', 'agent')

/** pi-subagents keeps each run at `NAME/RUN/run-N/session.jsonl`, beside the `NAME.jsonl` that started it. */
const SUBAGENT_DEPTH = 2
const PARENT = /(?:^|[/\\])\d{4}-[\dT-]{18}Z_([\da-f-]{36})(?:[/\\][^/\\]+){1,3}$/
const ROOT = /^(.+)[/\\]sessions[/\\][^/\\]+[/\\][^/\\]+$/
/** Packages and their like, and what pi-subagents copies out of each run. */
const UNRELATED =
  /^(?:npm|git|bin|tools|extensions|skills|prompts|themes|agents)(?:\/|$)|^run-history\.jsonl$|(?:^|\/)subagent-artifacts(?:\/|$)/

export function allSources(root: string, list: Lister, env: Environment): Source[] {
  if (list(root).length === 0) return []
  const [sessions, chosen] = [join(root, 'sessions'), chosenFolder(root, env)]
  const projects = list(sessions).flatMap(({ path, isFolder }) => (isFolder ? path : []))
  return [...new Set([sessions, ...projects, chosen ?? sessions])].flatMap((folder) => transcriptsIn(folder, list))
}

export function survey(root: string, env: Environment): Survey {
  const chosen = chosenFolder(root, env)
  return { folders: chosen && !isWithin(root, chosen) ? [root, chosen] : [root], unrelated: UNRELATED }
}

/** The sessions in a folder, and their subagents. */
export function transcriptsIn(folder: string, list: Lister): Source[] {
  return list(folder)
    .flatMap((entry) => {
      if (!entry.isFolder) return entry
      return parentOf(join(entry.name, 'file')) ? filesBelow(list, entry.path, SUBAGENT_DEPTH) : []
    })
    .filter(({ name }) => name.endsWith('.jsonl'))
    .map(({ path }) => ({ path, format: 'transcript' }))
}

/** The id of the session that started the subagent whose file this is. */
export function parentOf(path: string): string | undefined {
  return PARENT.exec(path)?.[1]
}

/** pi's folder, for a session that is kept in it. */
export function rootOf(path: string): string | undefined {
  return ROOT.exec(path)?.[1]
}

/** The one folder that the user chose for every project's sessions. A relative one starts from `env.cwd`. */
export function chosenFolder(root: string, env: Environment): string | undefined {
  const setting = string(readObject(join(root, 'settings.json'))?.sessionDir)
  return folderFrom(env, SESSIONS_VARIABLE) ?? (setting && expandPath(env, setting))
}
