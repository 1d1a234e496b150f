import { basename, dirname, join } from 'node:path'
import type { Listed, Lister } from '../../system/files.ts'
import type { Source, Survey } from '../client.ts'

export const SESSIONS = 'session-state'
export const OPEN_SESSIONS = 'open-sessions-state.json'
export const TRANSCRIPT = 'events.jsonl'
export const WORKSPACE = 'workspace.yaml'
const TIMELINES = 'history-session-state'

const FORMATS = new Map([
  [TRANSCRIPT, 'transcript'],
  [WORKSPACE, 'workspace'],
  ['session.db', 'todos'],
])

/** Its own search index, programs and logs, and the folders in which a session keeps files for the agent. */
const UNRELATED =
  /^(?:session-store\.db|command-history-state|(?:pkg|logs|ide|skills|agents|extensions|installed-plugins|plugin-data|marketplace-cache|sidebar-sessions-state|(?:copilot-)?worktrees)(?:\/|$)|session-state\/[^/]+\/(?:files|checkpoints|research|rewind-[\w-]+|vscode\.[\w.]+)(?:\/|$))/

/** Copilot moves a session of an older layout only when it is resumed. */
export function allSources(root: string, list: Lister): Source[] {
  const sessions = list(join(root, SESSIONS)).flatMap(({ name, path, isFolder }) => {
    if (isFolder) return sourcesAmong(list(path))
    return name.endsWith('.jsonl') ? { path, format: 'transcript' } : []
  })
  const timelines = list(join(root, TIMELINES)).filter(({ name, isFolder }) => !isFolder && name.endsWith('.json'))
  return [...sessions, ...timelines.map(({ path }) => ({ path, format: 'timeline' }))]
}

export const survey = (root: string): Survey => ({ folders: [root], unrelated: UNRELATED })

/** Every launch leaves a folder, but only a prompt makes it a session. */
export function sourcesAmong(files: Listed[]): Source[] {
  if (!files.some(({ name }) => name === TRANSCRIPT)) return []
  return files.flatMap(({ name, path }) => {
    const format = FORMATS.get(name)
    return format ? { path, format } : []
  })
}

/** The name of the folder, or of a lone file, outranks the records: it is what `--resume` looks for. */
export function sessionOf(file: string): string {
  const folder = basename(dirname(file))
  return folder === SESSIONS ? basename(file, '.jsonl') : folder
}
