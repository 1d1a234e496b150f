// A session's file: a header, then one entry a line. Messages are written whole, when they end.

import { join } from 'node:path'
import { type FragmentRef, NO_FRAGMENT, type Outcome, type SessionEvent } from '../../model/events.ts'
import type { FailureReport } from '../../model/failure.ts'
import { type Json, object, objects, string, time } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { storable } from '../../model/secrets.ts'
import type { LineParser } from '../client.ts'
import { textOf, unpromptedStart } from '../shared/records.ts'
import { parentOf, rootOf } from './sources.ts'
import { answersIn, nestedWork, questionsIn, typedCommand, type Work, workEnded, workOf, workStarted } from './tools.ts'
import { templateCommand, typedIn } from './typed.ts'

interface ParserState {
  session?: string | undefined
  /** Stands in for a header that is missing. */
  named: string | undefined
  /** For a subagent's file: the session that started it. */
  parent: string | undefined
  /** pi's folder and the project's, where its prompt templates are. */
  folders: string[]
  /** A fork begins with its parent's entries, which keep their times. */
  forkedAt?: number | undefined
  /** The commands and edits of the last reply. */
  calls: [call: string, work: Work][]
  /** The last entry, if it was an error. */
  failed?: string | undefined
  running?: boolean
  /** Who gave the session its work, once someone has. */
  begunBy?: 'person' | 'extension'
  /** The last that an extension said before that. */
  opening?: string
}

const NAMED = /\dZ_([^/\\]+)\.jsonl$/
const IGNORED = new Set(['model_change', 'thinking_level_change', 'compaction', 'branch_summary', 'custom', 'usage'])
const IGNORED_ROLES = new Set(['system', 'branchSummary', 'compactionSummary'])
/** How pi-subagents begins the task of a subagent that it forks, and marks the result of its `/run`. */
const DELEGATED = /^Task: You are a delegated subagent running from a fork.*\s*(?:Task:\s*)?/
const RUN_RESULT = 'subagent-slash-result'

export const transcript: LineParser<ParserState> = {
  start: (path, session, earlier) => ({
    calls: earlier?.calls ?? [],
    named: session ?? NAMED.exec(path)?.[1] ?? (parentOf(path) && earlier?.session),
    parent: parentOf(path),
    folders: [rootOf(path) ?? []].flat(),
  }),
  read(record, state, emit) {
    const at = time(record.timestamp)
    if (record.type === 'session' && !state.session) readHeader(record, state)
    const { session = state.named, parent, forkedAt } = state
    if (!session) return emit(NO_FRAGMENT, { type: 'unknown', name: 'entry/no-header', record })
    const fragment: FragmentRef = parent
      ? { session: parent, role: 'subagent', agent: session }
      : { session, role: 'transcript' }
    if (!(at && forkedAt && at < forkedAt))
      for (const event of eventsOf(record, state)) emit(fragment, { ...event, at })
    else if (object(record.message).role === 'user') {
      emit(fragment, { type: 'skipped', reason: 'a fork with no turn of its own' })
    }
  },
}

export function outcomeOf(stopReason: unknown): Outcome {
  return stopReason === 'aborted' ? 'interrupted' : stopReason === 'error' ? 'failed' : 'completed'
}

export function failureIn({ stopReason, errorMessage }: Json): FailureReport | undefined {
  return stopReason === 'error' ? { message: string(errorMessage) } : undefined
}

function readHeader({ id, cwd, timestamp, parentSession, branchedFrom }: Json, state: ParserState): void {
  state.session = string(id)
  if (parentSession ?? branchedFrom) state.forkedAt = time(timestamp)
  const folder = string(cwd)
  if (folder) state.folders.push(join(folder.slice(0, LIMITS.pathChars), '.pi'))
}

function eventsOf(record: Json, state: ParserState): SessionEvent[] {
  const type = string(record.type) ?? 'untyped'
  switch (type) {
    case 'message':
      return messageEvents(record, state)
    case 'session':
      return [{ type: 'context', cwd: string(record.cwd) }]
    case 'session_info':
      return [{ type: 'renamed', title: string(record.name) ?? '', byUser: true }]
    case 'custom_message':
      return extensionMessage(record, state)
    case 'label':
      return note(string(record.label))
    // pi takes an error out of the context before it tries again.
    case 'context_edit':
      return state.failed && record.targetId === state.failed ? beginTurn(state) : []
    default:
      return IGNORED.has(type) ? [] : [{ type: 'unknown', name: type, record }]
  }
}

function messageEvents(record: Json, state: ParserState): SessionEvent[] {
  const message = object(record.message)
  const role = string(message.role) ?? 'untyped'
  state.failed = message.stopReason === 'error' ? string(record.id) : undefined
  switch (role) {
    case 'user':
      return userMessage(textOf(message.content), state)
    case 'assistant':
      return answer(message, nameOf(record), state)
    case 'toolResult':
      return result(message, nameOf(record), state)
    case 'bashExecution':
      return typedCommand(nameOf(record), message)
    case 'custom':
    case 'hookMessage':
      return extensionMessage(message, state)
    default:
      return IGNORED_ROLES.has(role) ? [] : [{ type: 'unknown', name: `message/${role}`, record }]
  }
}

/** The first versions give an entry no id, and later ones add it to the file. */
const nameOf = ({ timestamp, id }: Json): string => String(time(timestamp) ?? string(id)?.slice(0, LIMITS.idChars))

function userMessage(text: string, state: ParserState): SessionEvent[] {
  if (state.forkedAt && DELEGATED.test(text)) {
    const task = text.replace(DELEGATED, '')
    return [...unprompted(task || 'Subagent', state), ...sent(task), ...beginTurn(state)]
  }
  const typed = typedIn(text)
  const prompt = templateCommand(typed, state.folders) ?? typed
  // The title that stood in for a prompt gives way to one.
  const renamed: SessionEvent[] = state.begunBy === 'extension' ? [{ type: 'renamed', title: prompt }] : []
  state.begunBy = 'person'
  state.running = true
  return [{ type: 'prompt', text: prompt }, ...renamed]
}

/** One that is not displayed is context for the model, and often comes with every prompt. */
function extensionMessage({ content, display, customType, details }: Json, state: ParserState): SessionEvent[] {
  const text = textOf(content)
  if (!state.begunBy && text) state.opening = storable(text, LIMITS.titleChars)
  const shown = display === false ? [] : sent(text)
  if (customType !== RUN_RESULT) return shown
  const [run] = objects(object(object(object(details).result).details).results)
  // Its other commands, such as its doctor, have no task and name no real agent.
  const title = string(run?.task) ?? (run?.agent === 'subagent' ? undefined : string(run?.agent))
  return [...unprompted(title, state), ...shown]
}

function unprompted(title: string | undefined, state: ParserState): SessionEvent[] {
  if (state.begunBy || !title) return []
  state.begunBy = 'extension'
  return unpromptedStart(title)
}

function beginTurn(state: ParserState): SessionEvent[] {
  state.running = true
  return [{ type: 'turnStarted' }]
}

function answer(message: Json, entry: string, state: ParserState): SessionEvent[] {
  // An extension can start a turn, and older versions try again after an error with no entry between.
  const events = state.running ? [] : [...unprompted(state.opening, state), ...beginTurn(state)]
  events.push({ type: 'reply', text: textOf(message.content) })
  const calls = objects(message.content).filter(({ type }) => type === 'toolCall')
  const outcome = outcomeOf(message.stopReason)
  state.calls = []
  state.running = calls.length > 0 && outcome === 'completed'
  if (state.running) for (const call of calls) events.push(...started(call, entry, state))
  else events.push({ type: 'turnEnded', outcome, failure: failureIn(message) })
  return events
}

function started(call: Json, entry: string, state: ParserState): SessionEvent[] {
  const [id, name, input] = [string(call.id) ?? '', string(call.name) ?? 'tool', object(call.arguments)]
  // Some models number their calls from 1 in each reply.
  const work = workOf(`${entry} ${id.slice(0, LIMITS.idChars)}`, call)
  if (work) state.calls.push([id, work])
  const detail = string(input.command) ?? string(input.pattern) ?? string(input.path) ?? string(input.question) ?? ''
  return [
    { type: 'toolStarted', id, name, detail },
    ...questionsIn(name, input),
    ...(work ? workStarted(work, input) : []),
  ]
}

function result(message: Json, entry: string, { calls }: ParserState): SessionEvent[] {
  const [id, failed, output] = [string(message.toolCallId) ?? '', message.isError === true, textOf(message.content)]
  const work = calls.find(([call]) => call === id)?.[1]
  return [
    { type: 'toolEnded', id, failed, output },
    ...(work ? workEnded(work, failed, output, object(message.details)) : []),
    ...nestedWork(`${entry} ${id}`, message),
    ...answersIn(message),
  ]
}

function sent(text: string): SessionEvent[] {
  return text ? [{ type: 'note', subkind: 'sent', text }] : []
}

function note(text: string | undefined): SessionEvent[] {
  return text ? [{ type: 'note', text }] : []
}
