import { basename, join } from 'node:path'
import type { App } from '../../model/app.ts'
import { type Environment, folderFrom } from '../../system/environment.ts'
import { filesBelow, type Listed, type Lister } from '../../system/files.ts'
import { platformConfigFolder } from '../../system/places.ts'
import { sessionSources, subagentSources, transcriptPath } from '../claude/sources.ts'
import type { HookedSession, Source, Survey } from '../client.ts'
import { isPlainId } from '../shared/records.ts'

export const ROOT_VARIABLE = 'QODER_CONFIG_DIR'
export const SIDECAR = '-session.json'
const IDE_FOLDER = 'transcript'
/** What lies beside the transcripts: a session's encrypted state and spilled output, and a project's memory. */
export const UNRELATED = /(?:^|\/)(?:state\.json|compression-v2|tool-results|memory)(?:\/|$)|\.meta\.json$/

export const IDE: App = { kind: 'editor', name: 'Qoder' }
const OF_IDE = /[/\\](?:transcript[/\\][^/\\]+$|(?:SharedClientCache|conversation-history)[/\\])/

export const isOfIde = (source: string): boolean => OF_IDE.test(source)

export const defaultRoot = (env: Environment): string =>
  join(folderFrom(env, 'QODER_CLI_HOME') ?? env.home, env.variables.QODER_CONFIG_DIR_NAME || '.qoder')

export function allSources(root: string, list: Lister, env: Environment): Source[] {
  const sources = [join(root, 'projects'), ...ideFolders(root, env)].flatMap((folder) => projectSources(folder, list))
  return [...sources, ...historySources(root, sources, list)]
}

export function survey(root: string, env: Environment): Survey {
  return { folders: [join(root, 'projects'), ...ideFolders(root, env)], unrelated: UNRELATED }
}

/** The IDE's own folder lies outside the root, and there is one for each user. */
function ideFolders(root: string, env: Environment): string[] {
  const isOwn = root === (folderFrom(env, ROOT_VARIABLE) ?? defaultRoot(env))
  return isOwn ? [join(platformConfigFolder(env), 'Qoder', 'SharedClientCache', 'cli', 'projects')] : []
}

/** A session lies in a project's folder or, in the IDE's, beside those. */
export function projectSources(projects: string, list: Lister): Source[] {
  const sourcesAt = (entry: Listed): Source[] => {
    if (!entry.isFolder) return fileSource(entry)
    if (entry.name === IDE_FOLDER)
      return list(entry.path).flatMap((each) => (each.isFolder ? subagentSources(each.path, list) : fileSource(each)))
    return entry.name === 'subagents' ? list(entry.path).flatMap(fileSource) : subagentSources(entry.path, list)
  }
  return list(projects).flatMap((entry) => (entry.isFolder ? list(entry.path).flatMap(sourcesAt) : fileSource(entry)))
}

function fileSource({ path }: Listed): Source[] {
  if (path.endsWith('.jsonl')) return [{ path, format: 'transcript' }]
  return path.endsWith(SIDECAR) ? [{ path, format: 'sidecar' }] : []
}

/** Only for a task that has no transcript. Its name is its session's id, or the start of that. */
function historySources(root: string, others: Source[], list: Lister): Source[] {
  const files = list(join(root, 'cache', 'projects'))
    .flatMap(({ path }) => filesBelow(list, join(path, 'conversation-history'), 1))
    .filter(({ name }) => name.endsWith('.jsonl'))
  const ids =
    files.length > 0 ? others.flatMap(({ path, format }) => (format === 'transcript' ? basename(path) : [])) : []
  return files.flatMap(({ name, path }) => {
    const task = basename(name, '.jsonl')
    return ids.some((id) => id.startsWith(task)) ? [] : { path, format: 'history' }
  })
}

/** The files of a session that only its hooks show to be open. */
export function followHooked({ id, cwd, transcript }: HookedSession, root: string): { sources: Source[] } {
  const filed = (): string | undefined => (isPlainId(id) ? transcriptPath(root, id, cwd) : undefined)
  return { sources: sessionSources(transcript?.endsWith('.jsonl') ? transcript : filed()) }
}
