// What each type of event in a transcript means.

import type { Outcome, SessionEvent } from '../../model/events.ts'
import { type Json, object, objects, string } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { storable } from '../../model/secrets.ts'
import type { Say } from '../client.ts'
import { unpromptedStart } from '../shared/records.ts'
import { type Form, formOf, wordsOfDecision, wordsOfRefusal, wordsOfResponse, wordsOfResult } from './dialogs.ts'
import { readTimeline, trustedFolder } from './timeline.ts'
import { commandRun, pathsOf, started } from './tools.ts'
import { typedIn } from './typed.ts'

/** Stored between runs, so its keys must not change. */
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
  state: ParserState
  isSubagent: boolean
  /** To the fragment that the record belongs to. */
  say: Say
  /** To the session, whoever's record it is. */
  sayToSession: Say
}

type Handler = (data: Json, context: Context) => void

/** Only the opening of the system prompt tells a run of `copilot -p` from any other. */
export const HEADLESS = 'You are running in non-interactive mode'
export const STOP_HOOK = 'agentStop'
const OPENING_CHARS = 400
/** The sources of messages that give the session work. */
const TASK_SOURCE = /^(?:agent|schedule)-/

const SHARED_HANDLERS: Record<string, Handler> = {
  'assistant.message'({ content, toolRequests }, { state, isSubagent, say }) {
    say({ type: 'reply', text: string(content) ?? '' })
    if (!isSubagent) state.isLast = objects(toolRequests).length === 0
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
    if (failed) sayAll(wordsOfRefusal(string(object(error).message) ?? ''), context.sayToSession)
    else if (form) sayAll(wordsOfResult(object(result), form), context.sayToSession)
  },
  'permission.requested'({ requestId, permissionRequest, resolvedByHook }, context) {
    const { toolCallId, fullCommandText, fileName, path, url, toolName, intention } = object(permissionRequest)
    const { requests } = context.state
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
    const { state, sayToSession } = context
    state.requests = state.requests.filter(({ id }) => id !== idOf(data.requestId))
    sayToSession({ type: 'answered' })
    if (object(data.result).feedback) recordAnswer(data, wordsOfDecision(data), context)
    askOldest(context)
  },
  'human_response.recorded': (data, context) => recordAnswer(data, wordsOfResponse(data), context),
}

export const SESSION_HANDLERS: Record<string, Handler> = {
  ...SHARED_HANDLERS,
  'session.start'({ context, copilotVersion, detachedFromSpawningParentSessionId }, { state, say }) {
    const version = string(copilotVersion)
    if (version && version !== 'unknown') say({ type: 'writtenBy', version })
    say(placeOf(context))
    if (!detachedFromSpawningParentSessionId) return
    state.isSpawned = true
    say({ type: 'context', headless: true, at: undefined })
  },
  'session.context_changed': (data, { say }) => say(placeOf(data)),
  'session.resume'(data, { state, say }) {
    Object.assign(state, { running: false, requests: [], calls: [] })
    say(placeOf(data.context))
  },
  'session.info': ({ message }, { say }) => sayAll(trustedFolder(message), say),
  'session.title_changed': ({ title }, { say }) => say({ type: 'renamed', title: string(title) ?? '' }),
  'session.import_legacy'({ legacySession }, { state, say }) {
    state.hasTask = true
    readTimeline((visit) => objects(object(legacySession).timeline).forEach(visit), say)
  },
  'user.message'(data, context) {
    const { state, say } = context
    const isGiven = TASK_SOURCE.test(string(data.source) ?? '') || (state.isSpawned && !state.hasTask)
    const text = isGiven ? string(data.content) : isFromHook(data, state) ? undefined : typedIn(data)
    beginTurn(context)
    if (text) {
      sayAll(isGiven ? task(text, state) : [{ type: 'prompt', text }], say)
      state.hasTask = true
    }
    askOldest(context)
  },
  'hook.end'({ hookType, output }, { state }) {
    const { decision, reason } = object(output)
    if (hookType === STOP_HOOK && decision === 'block') state.hookSaid = openingOf(reason)
  },
  // The words of `/every`, `/after` and `/compact` are typed, but start no turn.
  'session.schedule_created'({ prompt, displayPrompt, origin }, { state, say }) {
    const text = string(displayPrompt) ?? string(prompt)
    if (!text || origin !== 'user') return
    state.hasTask = true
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
  'session.task_complete'({ summary, success }, { state, say }) {
    say({ type: 'reply', text: string(summary) ?? '' })
    state.isLast = success !== false
  },
  'assistant.turn_end': (_, context) => context.state.isLast && endTurn('completed', context),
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

function isFromHook({ content }: Json, state: ParserState): boolean {
  if (!state.hookSaid || state.hookSaid !== openingOf(content)) return false
  state.hookSaid = undefined
  return true
}

function openingOf(text: unknown): string {
  return storable(string(text)?.trim() ?? '', LIMITS.detailChars)
}

function task(text: string, { hasTask }: ParserState): SessionEvent[] {
  const note: SessionEvent = { type: 'note', text }
  return hasTask ? [note] : [...unpromptedStart(text), note]
}

function beginTurn({ state, say }: Context): void {
  if (!state.running) say({ type: 'turnStarted' })
  Object.assign(state, { running: true, isLast: false })
}

function endTurn(outcome: Outcome, { state, say }: Context): void {
  say({ type: 'turnEnded', outcome })
  state.running = false
  if (outcome !== 'completed') state.requests = []
}

/** Calls run side by side, so a request stands whatever else happens, until its own answer. */
function askOldest({ state: { requests }, sayToSession }: Context): void {
  const [request] = requests
  if (request) sayToSession({ type: 'waiting', reason: 'permission', detail: request.detail, tool: request.tool })
}

/** The call's result will repeat these words. Where no call is named, they are taken from there. */
function recordAnswer({ toolCallId }: Json, words: SessionEvent[], context: Context): void {
  const id = idOf(toolCallId)
  if (!id) return
  remember({ ...takeCall(id, context), id, isAnswered: true }, context)
  sayAll(words, context.sayToSession)
}

/** A call that was interrupted never ends, so the oldest make room. */
function remember(call: ParserState['calls'][number], { state: { calls } }: Context): void {
  if (calls.push(call) > LIMITS.openTools) calls.shift()
}

function takeCall(id: string, { state: { calls } }: Context): ParserState['calls'][number] | undefined {
  const index = calls.findLastIndex((call) => call.id === id)
  return index < 0 ? undefined : calls.splice(index, 1)[0]
}

function writtenIn(fileEdits: unknown): string[] {
  return objects(fileEdits).flatMap(({ path, kind }) => (kind !== 'delete' && string(path)) || [])
}
