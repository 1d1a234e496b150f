import { basename, dirname, join } from 'node:path'
import { type Listed, type Lister, lister, readEnd } from '../../system/files.ts'
import type { Source, Survey } from '../client.ts'
import { isPlainId } from '../shared/records.ts'

/** `tmp` also holds the programs that the client downloads. */
const NOT_A_PROJECT = 'bin'

const HEADER_BYTES = 1024
export const PROMPT_LOG = 'logs.json'
/** For this long after a line of that log, its record may still appear in a transcript. */
export const SETTLED_MS = 5 * 60_000
/** Antigravity shares the folder. A checkpoint is a copy that `/chat save` or `/restore` made. */
const UNRELATED =
  /^(?:antigravity[^/]*|agents|commands|extensions|history|policies|skills|tmp\/bin|tmp\/[^/]+\/(?:checkpoints|checkpoint[^/]*\.json|logs|memory|tool-outputs|[^/]+\/(?:plans|tasks|tracker)))(?:\/|$)/

export function allSources(root: string, list: Lister): Source[] {
  return rootsOf(root).flatMap((folder) => sourcesIn(folder, list))
}

export function survey(root: string): Survey {
  return { folders: rootsOf(root), unrelated: UNRELATED }
}

/** In the sandbox of macOS, the client keeps its sessions in `.cache/.gemini`. */
function rootsOf(root: string): string[] {
  return basename(root) === '.gemini' ? [root, join(dirname(root), '.cache', '.gemini')] : [root]
}

export function isFromSandbox(source: string): boolean {
  return /[/\\]\.cache[/\\]\.gemini[/\\]tmp[/\\]/.test(source)
}

/** Changes once the log's last line has settled, so that the log is then read once more. */
export function promptLogSignature(_: string, modifiedAt: number): string {
  return Date.now() - modifiedAt < SETTLED_MS ? 'fresh' : ''
}

/** All that is filed in `tmp`. */
export function sourcesIn(root: string, list: Lister): Source[] {
  return list(join(root, 'tmp'))
    .filter(({ name, isFolder }) => isFolder && name !== NOT_A_PROJECT)
    .flatMap(({ path }) => list(path))
    .flatMap(({ name, path }) => {
      if (name === PROMPT_LOG) return { path, format: 'promptLog' }
      return name === 'chats' ? chatSources(path, list) : []
    })
}

function chatSources(chats: string, list: Lister): Source[] {
  return list(chats).flatMap((entry) =>
    entry.isFolder ? subagentSources(entry.path, list) : isSession(entry) ? sourceAt(entry.path) : [],
  )
}

/** Gives the fields that a session's file begins with, in either of its forms. */
export function headerOf(path: string): (field: string) => string | undefined {
  const header = readEnd(path, 'head', HEADER_BYTES)
  return (field) => new RegExp(`"${field}":\\s*"([^"]*)"`).exec(header)?.[1]
}

/** The start of the id, with which a session's file name ends. */
export function shortId(name: string): string | undefined {
  return /(.{8})\.jsonl?$/.exec(name)?.[1]
}

export function isSession({ name }: Listed): boolean {
  return /^session-.*\.jsonl?$/.test(name)
}

/** One session's transcript and its subagents'. */
export function sessionSources(id: string, transcript: string): Source[] {
  const subagents = isPlainId(id) ? subagentSources(join(dirname(transcript), id), lister()) : []
  return [sourceAt(transcript), ...subagents]
}

export function outputFolder(transcript: string, id: string): string | undefined {
  return isPlainId(id) ? join(dirname(dirname(transcript)), 'tool-outputs', `session-${id}`) : undefined
}

function subagentSources(folder: string, list: Lister): Source[] {
  return list(folder).flatMap(({ name, path }) => (/\.jsonl?$/.test(name) ? sourceAt(path) : []))
}

function sourceAt(path: string): Source {
  return { path, format: path.endsWith('.json') ? 'document' : 'transcript' }
}
