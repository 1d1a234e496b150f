// What a session's messages mean. The database and the older files hold the same objects.
import type { Outcome, PartRef, SessionEvent } from '../../core/events.ts'
import { type Json, object, objects, string, time } from '../../core/json.ts'
import type { Emit } from '../client.ts'
import { isRefused, stateWithoutBulk, toolEvents } from './tools.ts'

export interface Session {
  id: string
  /** The session that the user sees: this one, or the one whose subagent it is. */
  top: string
  directory: string | undefined
  title: string | undefined
  /** Its own permission rules. */
  rules: unknown
  createdAt: number | undefined
  updatedAt: number | undefined
}

export interface Message {
  info: Json
  parts: Json[]
}

const UNTITLED = /^(New|Child) session - \d{4}-\d\d-\d\dT/
const TYPED_COMMAND = 'The following tool was executed by the user'
/** The model is called again after these. */
const GOES_ON = ['tool-calls', 'unknown']

export const createdAt = ({ info }: Pick<Message, 'info'>): number => time(object(info.time).created) ?? 0

/** A message's fields that are read. The others can hold whole files, as diffs. */
export function infoOf({ role, time, error, finish, summary }: Json): Json {
  return { role, time, finish, error: error && { name: object(error).name }, summary: summary === true }
}

/** Takes `count` parts, each without its bulk. */
export function takeParts(parts: Iterator<Json, undefined>, count: number): Json[] {
  return Array.from({ length: count }, () => {
    const { type, text, synthetic, ignored, auto, time, callID, tool, state } = parts.next().value ?? {}
    if (type === 'tool') return { type, callID, tool, state: stateWithoutBulk(object(state)) }
    const isRead = type === 'text' && !ignored && (!synthetic || text === TYPED_COMMAND)
    return { type, text: isRead ? text : undefined, synthetic, ignored, auto, time }
  })
}

export function readConversation(session: Session, messages: Iterable<Message>, emit: Emit): void {
  const { id, top, directory, title } = session
  const isSubagent = top !== id
  const part: PartRef = isSubagent ? { session: top, role: 'subagent', agent: id } : { session: id, role: 'transcript' }
  emit(part, { type: 'context', ...(directory && { cwd: directory }), at: session.createdAt })
  // `opencode run` has nobody to ask, and says so in the rules of a session that it begins.
  const isHeadless = objects(session.rules).some(
    ({ permission, action }) => permission === 'question' && action === 'deny',
  )
  if (isHeadless) emit(part, { type: 'context', headless: true })
  if (title && !isSubagent && !UNTITLED.test(title)) emit(part, { type: 'renamed', title })

  let request: Message | undefined
  let isRunning = false
  const tell = (event: SessionEvent): void => {
    if (event.type === 'prompt' || event.type === 'turnStarted') isRunning = true
    if (event.type === 'turnEnded') isRunning = false
    emit(part, event)
  }
  for (const message of messages) {
    const at = createdAt(message) || undefined
    // A fork begins with its parent's messages, which keep their times.
    if (at && at < (session.createdAt ?? 0)) continue
    if (message.info.role === 'user') {
      request = message
      const typed = textParts(message)
      const text = typed.map((each) => each.text).join('\n')
      const isPrompt = typed.length > 0 || message.parts.some(({ type }) => type === 'file')
      if (isPrompt) tell(isSubagent ? { type: 'turnStarted', at } : { type: 'prompt', text, at })
    } else if (message.info.role === 'assistant') {
      const isTypedCommand = request?.parts.some(({ text, synthetic }) => synthetic && text === TYPED_COMMAND)
      if (!isRunning && !isTypedCommand) tell({ type: 'turnStarted', at })
      for (const event of answer(message, request)) if (!isTypedCommand || event.type === 'commandRun') tell(event)
    }
  }
  // Of a session in both formats, the copy that was touched last then counts.
  emit(part, { type: 'context', at: session.updatedAt })
}

/** How a turn that stops at this assistant message ended. Undefined when it did not end by itself. */
export function outcomeOf({ error, finish, time: times }: Json): Outcome | undefined {
  if (error) return object(error).name === 'MessageAbortedError' ? 'interrupted' : 'failed'
  return object(times).completed && !GOES_ON.includes(string(finish) ?? '') ? 'completed' : undefined
}

function answer(message: Message, request: Message | undefined): SessionEvent[] {
  const { info, parts } = message
  const at = createdAt(message) || undefined
  const replies = info.summary === true ? [] : textParts(message)
  // The model was called, so the turn is alive.
  const events: SessionEvent[] = [{ type: 'reply', text: '', at }]
  for (const part of parts) {
    const spokenAt = time(object(part.time).start) ?? at
    if (part.type === 'tool') events.push(...toolEvents(part, at))
    else if (replies.includes(part)) events.push({ type: 'reply', text: String(part.text), at: spokenAt })
  }
  const endedAt = time(object(info.time).completed)
  const outcome = outcomeOf(info) ?? (endedAt && parts.some(isRefused) ? 'interrupted' : undefined)
  const compactsToGoOn = request?.parts.some(({ type, auto }) => type === 'compaction' && auto === true)
  if (outcome && !(compactsToGoOn && outcome === 'completed')) events.push({ type: 'turnEnded', outcome, at: endedAt })
  return events
}

/** Synthetic parts hold the contents of files that a prompt mentions, and OpenCode's own words to the model. */
function textParts({ parts }: Message): Json[] {
  return parts.filter(({ type, text, synthetic, ignored }) => type === 'text' && string(text) && !synthetic && !ignored)
}
