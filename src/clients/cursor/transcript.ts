// A transcript names neither its session nor its folder, and only a prompt may have a time, to the minute.
import { basename, dirname, extname, join } from 'node:path'
import type { FragmentRef, SessionEvent } from '../../model/events.ts'
import { type Json, object, string } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { readObject } from '../../system/files.ts'
import type { LineParser, Say } from '../client.ts'
import { inApp } from '../shared/in-app.ts'
import { ABSOLUTE, type Calls, endCalls, readMessage } from './messages.ts'
import { isOfEditor, projectOf } from './sources.ts'

interface ParserState extends Calls {
  part: FragmentRef
  /** The folder that was trusted for this project, until it has been emitted. */
  trusted: string | undefined
  /** The project's name, while its folder is not known. */
  project: string | undefined
}

/** Stopping a turn is recorded as an error too. */
const STOPPED = /^User aborted/

export function turnEnded({ status, error }: Json): SessionEvent {
  const message = string(error)
  if (status === 'aborted' || STOPPED.test(message ?? '')) return { type: 'turnEnded', outcome: 'interrupted' }
  return {
    type: 'turnEnded',
    ...(status === 'error' ? { outcome: 'failed', failure: { message } } : { outcome: 'completed' }),
  }
}

/** A project is named after its folder, with dashes. That cannot be undone, but a path inside the folder shows it. */
function folderNamed(project: string, path: string): string | undefined {
  if (path.length > LIMITS.pathChars || !ABSOLUTE.test(path)) return undefined
  let name = ''
  for (const { 0: step, index } of path.matchAll(/[^/\\]+/g)) {
    const words = step.toLowerCase().match(/[a-z\d]+/g)
    if (!words) continue
    name = [...(name ? [name] : []), ...words].join('-')
    if (name === project) return path.slice(0, index + step.length)
    if (!project.startsWith(name)) break
  }
  return undefined
}

const anyTranscript: LineParser<ParserState> = {
  untimed: true,
  start(path) {
    const [name, folder] = [basename(path, extname(path)), dirname(path)]
    const fragment: FragmentRef =
      basename(folder) === 'subagents'
        ? { session: basename(dirname(folder)), role: 'subagent', agent: name }
        : { session: name, role: 'transcript' }
    const project = projectOf(path)
    const trusted = string(readObject(join(project, '.workspace-trusted'))?.workspacePath)
    return { part: fragment, open: 0, trusted, project: trusted ? undefined : basename(project).toLowerCase() }
  },
  read(row, state, emit) {
    const { role, message, type } = row
    const catalog: FragmentRef = { session: state.part.session, role: 'catalog' }
    const say: Say = (event) => {
      emit(state.part, event)
      const cwd = event.type === 'toolStarted' && state.project && folderNamed(state.project, event.detail)
      if (!cwd) return
      emit(catalog, { type: 'context', cwd })
      state.project = undefined
    }
    if (role === 'user' && state.trusted) {
      // Two folders can share a project's name, so this yields to the folder that the chat's store names.
      emit(catalog, { type: 'context', cwd: state.trusted })
      state.trusted = undefined
    }
    if (role !== undefined) {
      readMessage({ role, content: object(message).content }, state, say)
    } else if (type === 'turn_ended') {
      endCalls(state, say)
      say(turnEnded(row))
    } else if (type !== 'metadata') {
      say({ type: 'unknown', name: string(type) ?? 'untyped', record: row })
    }
  },
}

export const transcript = inApp(anyTranscript, (path) =>
  isOfEditor(path) ? { kind: 'editor', name: 'Cursor' } : undefined,
)
