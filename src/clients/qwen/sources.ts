import { basename, dirname, join } from 'node:path'
import { type Environment, folderFrom } from '../../system/environment.ts'
import { filesBelow, type Listed, type Lister, lister, statOf } from '../../system/files.ts'
import type { Source, Survey } from '../client.ts'
import { sourcesIn } from '../gemini/sources.ts'

/** Moves the conversations, but not the settings or the pid files. */
export const RUNTIME_VARIABLE = 'QWEN_RUNTIME_DIR'
/** The files that the client keeps beside a transcript have a second dot. */
const TRANSCRIPT = /^[^.]+\.jsonl$/

/** A checkpoint is a copy that `/chat save` or `/restore` made. A ledger lists the prompts of `qwen serve`. */
const UNRELATED =
  /^(?:agents|arena|artifacts|commands|debug|extension-store|extensions|file-history|history|insights|locales|skills|updates|workflows|projects\/[^/]+\/(?:memory|workflows)|tmp\/[^/]+\/(?:checkpoints|checkpoint[^/]*\.json|tool-results))(?:\/|$)|\.ledger\.jsonl$/

/** Versions before 0.4 filed their sessions as Gemini CLI did, and all keep its log of prompts. */
export function allSources(root: string, list: Lister, env: Environment): Source[] {
  return rootsOf(root, env).flatMap((folder) => [...projectSources(folder, list), ...sourcesIn(folder, list)])
}

export function survey(root: string, env: Environment): Survey {
  return { folders: rootsOf(root, env), unrelated: UNRELATED }
}

/** The sessions that have a transcript in today's form, in any project. */
export function transcribedIds(root: string): string[] {
  return projectSources(root, lister(), ['chats']).map(({ path }) => basename(path, '.jsonl'))
}

function rootsOf(root: string, env: Environment): string[] {
  return [...new Set([root, folderFrom(env, RUNTIME_VARIABLE) ?? root])]
}

function projectSources(root: string, list: Lister, folders = ['chats', 'subagents']): Source[] {
  return list(join(root, 'projects'))
    .filter(({ isFolder }) => isFolder)
    .flatMap(({ path }) => list(path).filter(({ name }) => folders.includes(name)))
    .flatMap(({ path }) => transcripts(filesBelow(list, path, 1)))
}

/** There is none before the first prompt. A session that has moved to a worktree is not filed under `cwd`. */
export function transcriptPath(folder: string, id: string, cwd: string | null): string | undefined {
  const projects = join(folder, 'projects')
  const within = (project: string): string => join(project, 'chats', `${id}.jsonl`)
  const usual = within(join(projects, cwd?.replace(/[^A-Za-z0-9]/g, '-') ?? ''))
  if (statOf(usual)) return usual
  return lister()(projects)
    .map(({ path }) => within(path))
    .find(statOf)
}

/** One session's transcript and its subagents'. */
export function sessionSources(transcript: string | undefined): Source[] {
  if (!transcript?.endsWith('.jsonl')) return []
  const subagents = join(dirname(dirname(transcript)), 'subagents', basename(transcript, '.jsonl'))
  return [{ path: transcript, format: 'transcript' }, ...transcripts(lister()(subagents))]
}

function transcripts(files: Listed[]): Source[] {
  return files.flatMap(({ name, path }) => (TRANSCRIPT.test(name) ? { path, format: 'transcript' } : []))
}
