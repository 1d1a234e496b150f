import { join } from 'node:path'
import type { Environment } from '../../system/environment.ts'
import { filesBelow, type Lister, lister, readText, statOf } from '../../system/files.ts'
import type { Source } from '../client.ts'
import { appFolders } from './other-folders.ts'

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

export function hasConversation(transcript: string | undefined): boolean {
  if (!transcript) return false
  return (statOf(transcript)?.size ?? 0) > BOOKKEEPING_BYTES || !!readText(transcript)?.includes('"parentUuid"')
}
