// What each type of event in a transcript means.

import type { Outcome, SessionEvent } from '../../model/events.ts'
import { type Json, object, objects, string } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { storable } from '../../model/storable.ts'
import type { Say } from '../client.ts'
import { unpromptedStart } from '../shared/records.ts'
import { type Form, formOf, wordsOfDecision, wordsOfRefusal, wordsOfResponse, wordsOfResult } from './dialogs.ts'
import { readTimeline, trustedFolder } from './timeline.ts'
import { commandRun, pathsOf, started } from './tools.ts'
import { typedIn } from './typed.ts'

export interface ParserState {
  session: string
  running: boolean
  /** The model's last message asked for no tool. `assistant.turn_end` follows every message, not only that one. */
  isLast: boolean
  /** The requests for permission that have no answer yet, oldest first. */
  requests: { id: string; tool: string | undefined; detail: string }[]
  /** The calls with no result yet that write, ask, or have had their answer in a record of its own. */
  calls: { id: string; paths?: string[]; form?: Form; isAnswered?: true }[]
  /** A person or another agent has said what the session is for. */
  hasTask?: boolean
  /** Another session launched it, so its first message is not a person's. */
  isSpawned?: boolean
  /** The start of what a stop hook told the model, which Copilot will queue like a typed prompt. */
  hookSaid?: string | undefined
  /** While a fork's copy of its parent is being read: when the fork was made. */
  forkedAt?: number | undefined
}

interface Context {
  reader: ParserState
  isSubagent: boolean
  /** To the part that the record belongs to. */
  say: Say
  /** To the session, whoever's record it is. */
  tell: Say
}

type Handler = (data: Json, context: Context) => void

/** Only the opening of the system prompt tells a run of `copilot -p` from any other. */
export const HEADLESS = 'You are running in non-interactive mode'
export const STOP_HOOK = 'agentStop'
const OPENING_CHARS = 400
/** The sources of messages that give the session work. */
const TASK_SOURCE = /^(?:agent|schedule)-/

const SHARED_HANDLERS: Record<string, Handler> = {
  'assistant.message'({ content, toolRequests }, { reader, isSubagent, say }) {
    say({ type: 'reply', text: string(content) ?? '' })
    if (!isSubagent) reader.isLast = objects(toolRequests).length === 0
  },
  'tool.execution_start'({ toolCallId, toolName, arguments: input }, context) {
    const [id, name] = [idOf(toolCallId), string(toolName)]
    if (!id || !name) return
    sayAll(started(id, name, input), context.say)
    const paths = pathsOf(name, input).map((path) => path.slice(0, LIMITS.pathChars))
    if (paths.length > 0) remember({ id, paths }, context)
    if (name === 'ask_user' || name === 'exit_plan_mode') {
      remember({ id, form: formOf(object(input).requestedSchema) }, context)
    }
    askOldest(context)
  },
  'tool.execution_complete'({ toolCallId, success, fileEdits, result, error }, context) {
    const [id, failed] = [idOf(toolCallId), success === false]
    const { paths = [], form, isAnswered } = takeCall(id, context) ?? {}
    context.say({ type: 'toolEnded', id, failed })
    // `fileEdits` is newer, and also has what a patch wrote before it failed.
    const written = Array.isArray(fileEdits) ? writtenIn(fileEdits) : failed ? [] : paths
    for (const path of written) context.say({ type: 'fileWritten', path })
    if (isAnswered) return
    if (failed) sayAll(wordsOfRefusal(string(object(error).message) ?? ''), context.tell)
    else if (form) sayAll(wordsOfResult(object(result), form), context.tell)
  },
  'permission.requested'({ requestId, permissionRequest, resolvedByHook }, context) {
    const { toolCallId, fullCommandText, fileName, path, url, toolName, intention } = object(permissionRequest)
    const { requests } = context.reader
    if (resolvedByHook === true || requests.length >= LIMITS.openTools) return
    const about = [intention, fullCommandText ?? fileName ?? path ?? url ?? toolName].filter(string).join(': ')
    requests.push({
      id: idOf(requestId),
      tool: idOf(toolCallId) || undefined,
      detail: storable(about, LIMITS.detailChars),
    })
    askOldest(context)
  },
  'permission.completed'(data, context) {
    const { reader, tell } = context
    reader.requests = reader.requests.filter(({ id }) => id !== idOf(data.requestId))
    tell({ type: 'answered' })
    if (object(data.result).feedback) hear(data, wordsOfDecision(data), context)
    askOldest(context)
  },
  'human_response.recorded': (data, context) => hear(data, wordsOfResponse(data), context),
}

export const SESSION_HANDLERS: Record<string, Handler> = {
  ...SHARED_HANDLERS,
  'session.start'({ context, copilotVersion, detachedFromSpawningParentSessionId }, { reader, say }) {
    const version = string(copilotVersion)
    if (version && version !== 'unknown') say({ type: 'writtenBy', version })
    say(placeOf(context))
    if (!detachedFromSpawningParentSessionId) return
    reader.isSpawned = true
    say({ type: 'context', headless: true, at: undefined })
  },
  'session.context_changed': (data, { say }) => say(placeOf(data)),
  'session.resume'(data, { reader, say }) {
    Object.assign(reader, { running: false, requests: [], calls: [] })
    say(placeOf(data.context))
  },
  'session.info': ({ message }, { say }) => sayAll(trustedFolder(message), say),
  'session.title_changed': ({ title }, { say }) => say({ type: 'renamed', title: string(title) ?? '' }),
  'session.import_legacy'({ legacySession }, { reader, say }) {
    reader.hasTask = true
    readTimeline((visit) => objects(object(legacySession).timeline).forEach(visit), say)
  },
  'user.message'(data, context) {
    const { reader, say } = context
    const isGiven = TASK_SOURCE.test(string(data.source) ?? '') || (reader.isSpawned && !reader.hasTask)
    const text = isGiven ? string(data.content) : isFromHook(data, reader) ? undefined : typedIn(data)
    beginTurn(context)
    if (text) {
      sayAll(isGiven ? task(text, reader) : [{ type: 'prompt', text }], say)
      reader.hasTask = true
    }
    askOldest(context)
  },
  'hook.end'({ hookType, output }, { reader }) {
    const { decision, reason } = object(output)
    if (hookType === STOP_HOOK && decision === 'block') reader.hookSaid = openingOf(reason)
  },
  // The words of `/every`, `/after` and `/compact` are typed, but start no turn.
  'session.schedule_created'({ prompt, displayPrompt, origin }, { reader, say }) {
    const text = string(displayPrompt) ?? string(prompt)
    if (!text || origin !== 'user') return
    reader.hasTask = true
    say({ type: 'prompt', text, inDialog: true })
  },
  'session.compaction_complete'({ customInstructions }, { say }) {
    if (string(customInstructions)) say({ type: 'prompt', text: `/compact ${customInstructions}`, inDialog: true })
  },
  'system.message'({ content }, { say }) {
    if (string(content)?.slice(0, OPENING_CHARS).includes(HEADLESS)) say({ type: 'context', headless: true })
  },
  'tool.user_requested': (data, { say }) => sayAll(commandRun(string(data.toolName) ?? '', data.arguments), say),
  'assistant.turn_start': (_, context) => beginTurn(context),
  'session.task_complete'({ summary, success }, { reader, say }) {
    say({ type: 'reply', text: string(summary) ?? '' })
    reader.isLast = success !== false
  },
  'assistant.turn_end': (_, context) => context.reader.isLast && endTurn('completed', context),
  abort: (_, context) => endTurn('interrupted', context),
  'session.error': (_, context) => endTurn('failed', context),
}

const completed: Handler = (_, { say }) => say({ type: 'turnEnded', outcome: 'completed' })
const failed: Handler = (_, { say }) => say({ type: 'turnEnded', outcome: 'failed' })

export const SUBAGENT_ENDS: Record<string, Handler> = {
  'subagent.completed': completed,
  'subagent.failed': failed,
  'custom_agent.completed': completed,
  'custom_agent.failed': failed,
}

export const SUBAGENT_HANDLERS: Record<string, Handler> = {
  ...SHARED_HANDLERS,
  ...SUBAGENT_ENDS,
  'user.message': ({ content }, { say }) => say({ type: 'prompt', text: string(content) ?? '' }),
}

export function idOf(value: unknown): string {
  return string(value)?.slice(0, LIMITS.idChars) ?? ''
}

function sayAll(events: SessionEvent[], say: Say): void {
  for (const event of events) say(event)
}

/** With no time: opening a session does not make it newer. */
function placeOf(context: unknown): SessionEvent {
  const { cwd, branch } = object(context)
  return { type: 'context', cwd: string(cwd), branch: string(branch), at: undefined }
}

function isFromHook({ content }: Json, reader: ParserState): boolean {
  if (!reader.hookSaid || reader.hookSaid !== openingOf(content)) return false
  reader.hookSaid = undefined
  return true
}

function openingOf(text: unknown): string {
  return storable(string(text)?.trim() ?? '', LIMITS.detailChars)
}

function task(text: string, { hasTask }: ParserState): SessionEvent[] {
  const note: SessionEvent = { type: 'note', text }
  return hasTask ? [note] : [...unpromptedStart(text), note]
}

function beginTurn({ reader, say }: Context): void {
  if (!reader.running) say({ type: 'turnStarted' })
  Object.assign(reader, { running: true, isLast: false })
}

function endTurn(outcome: Outcome, { reader, say }: Context): void {
  say({ type: 'turnEnded', outcome })
  reader.running = false
  if (outcome !== 'completed') reader.requests = []
}

/** Calls run side by side, so a request stands whatever else happens, until its own answer. */
function askOldest({ reader: { requests }, tell }: Context): void {
  const [request] = requests
  if (request) tell({ type: 'waiting', reason: 'permission', detail: request.detail, tool: request.tool })
}

/** The call's result will repeat these words. Where no call is named, they are taken from there. */
function hear({ toolCallId }: Json, words: SessionEvent[], context: Context): void {
  const id = idOf(toolCallId)
  if (!id) return
  remember({ ...takeCall(id, context), id, isAnswered: true }, context)
  sayAll(words, context.tell)
}

/** A call that was interrupted never ends, so the oldest make room. */
function remember(call: ParserState['calls'][number], { reader: { calls } }: Context): void {
  if (calls.push(call) > LIMITS.openTools) calls.shift()
}

function takeCall(id: string, { reader: { calls } }: Context): ParserState['calls'][number] | undefined {
  const index = calls.findLastIndex((call) => call.id === id)
  return index < 0 ? undefined : calls.splice(index, 1)[0]
}

function writtenIn(fileEdits: unknown): string[] {
  return objects(fileEdits).flatMap(({ path, kind }) => (kind !== 'delete' && string(path)) || [])
}
