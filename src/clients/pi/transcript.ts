// A session's file: a header, then one entry a line. Messages are written whole, when they end.
import type { Outcome, SessionEvent } from '../../core/events.ts'
import { type Json, object, objects, string, time } from '../../core/json.ts'
import { LIMITS } from '../../core/limits.ts'
import type { LineFormat } from '../client.ts'
import { textOf } from '../shared/records.ts'

interface State {
  session?: string | undefined
  /** Stands in for a header that is missing. */
  named: string | undefined
  /** A fork begins with its parent's entries, which keep their times. */
  forkedAt?: number | undefined
  /** Edits with no result yet. */
  edits: [call: string, path: string][]
  /** The last entry, if it was an error. */
  failed?: string | undefined
}

const NAMED = /\dZ_([^/\\]+)\.jsonl$/

export const transcript: LineFormat<State> = {
  kind: 'lines',
  start: (path, session, earlier) => ({ edits: earlier?.edits ?? [], named: session ?? NAMED.exec(path)?.[1] }),
  read(record, state, emit) {
    const at = time(record.timestamp)
    if (record.type === 'session' && !state.session) {
      state.session = string(record.id)
      if (record.parentSession) state.forkedAt = at
    }
    const { session = state.named, forkedAt } = state
    if (!session || (at && forkedAt && at < forkedAt)) return
    for (const event of eventsOf(record, state)) emit({ session, role: 'transcript' }, { ...event, at })
  },
}

export function outcomeOf(stopReason: unknown): Outcome {
  return stopReason === 'aborted' ? 'interrupted' : stopReason === 'error' ? 'failed' : 'completed'
}

function eventsOf(record: Json, state: State): SessionEvent[] {
  const [cwd, title] = [string(record.cwd), string(record.name)]
  if (record.type === 'session') return cwd ? [{ type: 'context', cwd }] : []
  if (record.type === 'session_info') return title ? [{ type: 'renamed', title, byUser: true }] : []
  // pi takes an error out of the context before it tries again.
  if (record.type === 'context_edit') {
    return state.failed && record.targetId === state.failed ? [{ type: 'turnStarted' }] : []
  }
  if (record.type !== 'message') return []

  const message = object(record.message)
  state.failed = message.stopReason === 'error' ? string(record.id) : undefined
  switch (message.role) {
    case 'user':
      return [{ type: 'prompt', text: typed(textOf(message.content)) }]
    case 'assistant':
      return answer(message, state)
    case 'toolResult':
      return result(message, state)
    case 'bashExecution':
      return commandRun(message.command)
    default:
      return []
  }
}

function answer(message: Json, state: State): SessionEvent[] {
  const reply: SessionEvent = { type: 'reply', text: textOf(message.content) }
  const calls = objects(message.content).filter(({ type }) => type === 'toolCall')
  const outcome = outcomeOf(message.stopReason)
  state.edits = []
  if (calls.length === 0 || outcome !== 'completed') return [reply, { type: 'turnEnded', outcome }]
  return [reply, ...calls.flatMap((call) => started(call, state))]
}

function started(call: Json, state: State): SessionEvent[] {
  const [id, name, input] = [string(call.id) ?? '', string(call.name) ?? 'tool', object(call.arguments)]
  const path = string(input.path)
  if (path && (name === 'edit' || name === 'write')) state.edits.push([id, path.slice(0, LIMITS.pathChars)])
  const detail = string(input.command) ?? string(input.pattern) ?? path ?? string(input.question) ?? ''
  return [{ type: 'toolStarted', id, name, detail }, ...(name === 'bash' ? commandRun(input.command) : [])]
}

function result(message: Json, { edits }: State): SessionEvent[] {
  const [id, failed] = [string(message.toolCallId) ?? '', message.isError === true]
  const ended: SessionEvent = { type: 'toolEnded', id, failed }
  const path = edits.find(([call]) => call === id)?.[1]
  if (!path || failed) return [ended]
  // pi drops a leading @ and expands ~.
  const home = process.env.HOME ?? process.env.USERPROFILE ?? '~'
  return [ended, { type: 'fileWritten', path: path.replace(/^@/, '').replace(/^~(?=[/\\])/, () => home) }]
}

function commandRun(value: unknown): SessionEvent[] {
  const command = string(value)
  return command ? [{ type: 'commandRun', command }] : []
}

/** `/skill:name words` is stored with the whole skill in its place. */
function typed(text: string): string {
  const skill = /^<skill name="([^"]+)"[^>]*>.*?<\/skill>\s*/s.exec(text)
  return skill ? `/skill:${skill[1]} ${text.slice(skill[0].length)}`.trimEnd() : text
}
