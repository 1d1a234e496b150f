// A chat can be in two places: a transcript under `projects`, and the CLI's own store under `chats`.
import { basename, dirname, extname, join, sep } from 'node:path'
import { type Environment, folderFrom } from '../../system/environment.ts'
import { filesBelow, type Listed, type Lister, lister, statOf } from '../../system/files.ts'
import { xdgConfigFolder } from '../../system/places.ts'
import type { Source, Survey } from '../client.ts'

export const ROOT_VARIABLE = 'CURSOR_CONFIG_DIR'
export const STORE = 'store.db'
export const META = 'meta.json'
const ACP = 'acp-sessions'
const TRANSCRIPTS = 'agent-transcripts'

export const defaultRoot = (env: Environment): string => join(env.home, '.cursor')
const ownRoot = (env: Environment): string => folderFrom(env, ROOT_VARIABLE) ?? defaultRoot(env)

/** Some Linux installs keep the chats with their configuration. */
export function chatFolders(root: string, env: Environment): string[] {
  const config = join(xdgConfigFolder(env), 'cursor')
  return [root, ...(root === defaultRoot(env) ? [config] : [])].map((folder) => join(folder, 'chats'))
}

/** Whether `projects` follows the root's variable, another or neither is not settled, so each place is looked in. */
export function projectFolders(root: string, env: Environment): string[] {
  const others = root === ownRoot(env) ? [folderFrom(env, 'CURSOR_DATA_DIR') ?? root, defaultRoot(env)] : []
  return [...new Set([root, ...others])].map((folder) => join(folder, 'projects'))
}

export function allSources(root: string, list: Lister, env: Environment): Source[] {
  const files = projectFolders(root, env)
    .flatMap((folder) => list(folder))
    .flatMap(({ path }) => filesBelow(list, transcriptFolder(path), 2))
  const transcripts = files.flatMap(asTranscript)
  const transcribed = new Set(transcripts.map(({ path }) => basename(path, '.jsonl')))
  const chats = [
    ...chatFolders(root, env)
      .flatMap((folder) => list(folder))
      .map(({ path }) => path),
    ...acpFolders(root, env),
  ].flatMap((folder) => list(folder))
  const stores = chats.flatMap(({ name, path }) => chatSources(path, transcribed.has(name), list))
  // Each form is written from the whole chat, so the oldest adds nothing to another.
  const stored = new Set(stores.flatMap(({ path, format }) => (format === 'chat' ? basename(dirname(path)) : [])))
  const texts = files.flatMap(({ name, path }) => {
    const id = basename(name, '.txt')
    return id === name || transcribed.has(id) || stored.has(id) ? [] : { path, format: 'text' }
  })
  return [...transcripts, ...texts, ...stores]
}

export function survey(root: string, env: Environment): Survey {
  const folders = [...projectFolders(root, env), ...chatFolders(root, env), ...acpFolders(root, env)]
  return { folders, unrelated: /^[^/]+\/(?:agent-tools|assets|canvases|mcps|rules|terminals|uploads)(?:\/|$)/ }
}

/** The chats that another editor has with `cursor-agent acp`. */
function acpFolders(root: string, env: Environment): string[] {
  return chatFolders(root, env).map((folder) => join(dirname(folder), ACP))
}

/** The chats that have no workspace lie beside the projects. */
function transcriptFolder(project: string): string {
  return basename(project) === TRANSCRIPTS ? project : project + sep + TRANSCRIPTS
}

function asTranscript({ path }: Listed): Source[] {
  return path.endsWith('.jsonl') ? [{ path, format: 'transcript' }] : []
}

/** A store can only be read whole, so its conversation is left alone when a transcript has it. */
export function chatSources(folder: string, isTranscribed: boolean, list: Lister): Source[] {
  return list(folder).flatMap(({ name, path }) => {
    if (name === META) return { path, format: 'meta' }
    return name === STORE ? { path, format: isTranscribed ? 'chatName' : 'chat' } : []
  })
}

/** One chat's transcript and its subagents', in whichever project has them. */
export function transcriptsOf(id: string, projects: string[]): Source[] {
  const list = lister()
  return projects
    .flatMap((folder) => list(folder))
    .flatMap(({ path: project }) => {
      const path = join(transcriptFolder(project), id)
      const flat = statOf(`${path}.jsonl`) ? [{ path: `${path}.jsonl`, format: 'transcript' }] : []
      return statOf(path) ? [...flat, ...filesBelow(list, path, 2).flatMap(asTranscript)] : flat
    })
}

function chatFolderOf(id: string, chats: string[]): string | undefined {
  return chats
    .flatMap((folder) => lister()(folder))
    .map(({ path }) => join(path, id))
    .find(statOf)
}

/** The folder of the project that holds a transcript. */
export function projectOf(transcript: string): string {
  return transcript.slice(0, transcript.lastIndexOf(sep + TRANSCRIPTS + sep))
}

export const isOfOtherEditor = (source: string): boolean => basename(dirname(dirname(source))) === ACP

/** The CLI writes a transcript from its own store of the chat, and the editor has none. */
export function isOfEditor(transcript: string): boolean {
  const [id, root] = [basename(transcript, extname(transcript)), dirname(dirname(projectOf(transcript)))]
  const folders = [root, join(dirname(root), '.config', 'cursor')]
  const chats = folders.map((folder) => join(folder, 'chats'))
  return !chatFolderOf(id, chats) && !folders.some((folder) => statOf(join(folder, ACP, id)))
}

/** The editor writes transcripts too, but the CLI can only resume a chat that is in its store. */
export function isResumable(id: string, source: string, env: Environment): boolean {
  if (basename(source) === STORE) return !isOfOtherEditor(source)
  const roots = new Set([dirname(dirname(projectOf(source))), ownRoot(env)])
  return (
    chatFolderOf(
      id,
      [...roots].flatMap((root) => chatFolders(root, env)),
    ) !== undefined
  )
}
