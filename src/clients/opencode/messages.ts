// What the messages of versions 0 and 1 mean. Their database and their files hold the same objects.
import type { Outcome, SessionEvent } from '../../model/events.ts'
import type { FailureKind, FailureReport } from '../../model/failure.ts'
import { type Json, number, object, string, time } from '../../model/json.ts'
import { isHeadless, type Session, type Step } from './conversation.ts'
import { commandOf } from './templates.ts'
import { endsTurn, stateWithoutBulk, toolEvents } from './tools.ts'
import { requestEvents, unquoted } from './typed.ts'

export interface Message {
  info: Json
  parts: Json[]
}

const TYPED_COMMAND = 'The following tool was executed by the user'
/** Stands for an image in a prompt that is sent again after it overflowed the context. */
const LEFT_OUT = /^\[Attached [\w.+-]+\/[\w.+-]+: .*\]$/
/** The model is called again after these. */
const GOES_ON = ['tool-calls', 'unknown']
/** These say nothing that perch keeps. A `patch` lists what changed during a step, whoever changed it. */
const IGNORED = new Set<unknown>('reasoning step-start step-finish snapshot patch agent retry file'.split(' '))
const FAILURE_KINDS = new Map<unknown, FailureKind>([
  ['ProviderAuthError', 'auth'],
  ['ContextOverflowError', 'context'],
])
const READ = new Set<unknown>(['text', 'tool', 'compaction', 'subtask'])

export const createdAt = ({ info }: Pick<Message, 'info'>): number => time(object(info.time).created) ?? 0

/** A message's fields that are read. The others can hold whole files, as diffs. */
export function infoOf({ role, time, error, finish, summary }: Json): Json {
  const { name, data } = object(error)
  const { message, statusCode, responseHeaders } = object(data)
  return {
    role,
    time,
    finish,
    error: error && { name, data: { message, statusCode, responseHeaders } },
    summary: summary === true,
  }
}

/** Takes `count` parts, each without its bulk. */
export function takeParts(parts: Iterator<Json, undefined>, count: number, withOutput: boolean | undefined): Json[] {
  return Array.from({ length: count }, () => {
    const part = parts.next().value ?? {}
    const { type, text, synthetic, ignored, auto, overflow, time, callID, tool, state } = part
    if (type === 'tool') return { type, callID, tool, state: stateWithoutBulk(tool, object(state), withOutput) }
    if (type !== 'text') return IGNORED.has(type) ? { type } : type === 'compaction' ? { type, auto, overflow } : part
    const isRead = !ignored && (!synthetic || text === TYPED_COMMAND)
    // The desktop and web apps send a comment on a file's lines as a synthetic part.
    const comment = synthetic ? string(object(object(part.metadata).opencodeComment).comment) : undefined
    return { type, text: isRead ? text : undefined, synthetic, comment, time }
  })
}

export function* stepsOf(session: Session, messages: Iterable<Message>): Generator<Step> {
  let request: Message | undefined
  let lastText: string | undefined
  for (const message of messages) {
    const { info, parts } = message
    const at = createdAt(message)
    const events = unknownIn(message)
    if (info.role === 'user') {
      const texts = textParts(message).map(({ text }) => String(text))
      const isSentAgain =
        request?.parts.some(({ type, overflow }) => type === 'compaction' && overflow === true) &&
        texts.filter((text) => !LEFT_OUT.test(text)).join('\n') === lastText
      if (!isSentAgain) events.push(...asked(session, message, texts))
      if (!parts.some(({ type }) => type === 'compaction')) lastText = texts.join('\n')
      request = message
    } else if (info.role === 'assistant') {
      const isTypedCommand = request?.parts.some(({ text, synthetic }) => synthetic && text === TYPED_COMMAND)
      for (const event of answer(message, request))
        if (isTypedCommand && event.type === 'commandRun') events.push({ ...event, byUser: true })
        else if (!isTypedCommand || event.type === 'commandEnded') events.push(event)
    }
    // A queued prompt comes after the answer that is still being written.
    const isAnswered = info.role === 'assistant' && Boolean(object(info.time).completed)
    yield { at, events, isOpen: !isAnswered || parts.some(({ state }) => object(state).status === 'running') }
  }
}

/** A row that is damaged has no type, and is no new kind of record. */
function unknownIn({ info, parts }: Message): SessionEvent[] {
  const events: SessionEvent[] = []
  if (string(info.role) && info.role !== 'user' && info.role !== 'assistant') {
    events.push({ type: 'unknown', name: `message/${info.role}`, record: info })
  }
  for (const part of parts) {
    const isKnown = READ.has(part.type) || IGNORED.has(part.type)
    if (!isKnown && string(part.type)) events.push({ type: 'unknown', name: `part/${part.type}`, record: part })
  }
  return events
}

function asked(session: Session, message: Message, texts: string[]): SessionEvent[] {
  const { parts } = message
  const at = createdAt(message) || undefined
  return requestEvents(session, {
    at,
    texts: isHeadless(session) ? texts.map(unquoted) : texts,
    comments: parts.flatMap(({ comment }) => string(comment) ?? []),
    hasFiles: parts.some(({ type }) => type === 'file'),
  }).concat(parts.flatMap((part) => (part.type === 'subtask' ? delegated(session, part, at) : [])))
}

/** A command that runs in a subagent. The words after its name are only in its expansion. */
function delegated(session: Session, { command, prompt }: Json, at: number | undefined): SessionEvent[] {
  const expansion = string(prompt) ?? ''
  const typed = commandOf(session, expansion, string(command))
  if (typed) return [{ type: 'prompt', text: typed, at }]
  const start: SessionEvent = string(command)
    ? { type: 'prompt', text: `/${command}`, at }
    : { type: 'turnStarted', at }
  return expansion ? [start, { type: 'note', subkind: 'sent', text: expansion, at }] : [start]
}

/** How a turn that stops at this assistant message ended. Undefined when it did not end by itself. */
export function outcomeOf({ error, finish, time: times }: Json): Outcome | undefined {
  if (error) {
    const { name, type } = object(error)
    return name === 'MessageAbortedError' || type === 'aborted' ? 'interrupted' : 'failed'
  }
  return object(times).completed && !GOES_ON.includes(string(finish) ?? '') ? 'completed' : undefined
}

/** From a message that has an error. Version 1 has its fields under `data`. */
export function failureIn({ error, time: times }: Json): FailureReport | undefined {
  if (outcomeOf({ error }) !== 'failed') return undefined
  const { name, data = error } = object(error)
  const { message, statusCode, status = statusCode, responseHeaders } = object(data)
  const seconds = Number(string(object(responseHeaders)['retry-after']))
  const at = time(object(times).completed ?? object(times).created)
  return {
    ...{ message: string(message) ?? string(name), status: number(status), kind: FAILURE_KINDS.get(name) },
    resetsAt: status === 429 && at ? time(at + seconds * 1000) : undefined,
  }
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
  const outcome = outcomeOf(info) ?? (endedAt && parts.some(endsTurn) ? 'interrupted' : undefined)
  const compactsToGoOn = request?.parts.some(({ type, auto }) => type === 'compaction' && auto === true)
  if (outcome && !(compactsToGoOn && outcome === 'completed')) {
    events.push({ type: 'turnEnded', outcome, failure: failureIn(info), at: endedAt })
  }
  return events
}

/** Synthetic parts hold the contents of files that a prompt mentions, and OpenCode's own words to the model. */
function textParts({ parts }: Message): Json[] {
  return parts.filter(({ type, text, synthetic }) => type === 'text' && string(text) && !synthetic)
}
