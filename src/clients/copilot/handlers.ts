// What each type of event in a transcript means.

import type { Outcome, SessionEvent } from '../../model/events.ts'
import type { FailureKind, FailureReport } from '../../model/failure.ts'
import { type Json, number, object, objects, string } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { storable } from '../../model/secrets.ts'
import { storableCommand } from '../../model/work/secret-files.ts'
import type { Say } from '../client.ts'
import { editEvents, type PatchedFile } from '../shared/changes.ts'
import { type CommandEnd, exited } from '../shared/commands.ts'
import { unpromptedStart } from '../shared/records.ts'
import { type Form, formOf, wordsOfDecision, wordsOfRefusal, wordsOfResponse, wordsOfResult } from './dialogs.ts'
import { filesEdited, filesOf } from './edits.ts'
import { shellResult } from './shell.ts'
import { readTimeline, trustedFolder } from './timeline.ts'
import { commandOf, commandRun, started } from './tools.ts'
import { typedIn } from './typed.ts'

/** Stored between runs, so its keys must not change. */
export interface ParserState {
  session: string
  running: boolean
  /** The model's last message asked for no tool. `assistant.turn_end` follows every message, not only that one. */
  isLast: boolean
  /** The requests for permission that have no answer yet, oldest first. */
  requests: { id: string; tool: string | undefined; detail: string }[]
  /** The calls with no result yet that write, run a command or ask, or have had their answer in a record of its own. */
  calls: { id: string; files?: PatchedFile[]; shell?: 'runs' | 'reads'; form?: Form; isAnswered?: true }[]
  /** The commands that outlasted their calls, each with the subagent that began it. */
  jobs?: Job[]
  /** A person or another agent has said what the session is for. */
  hasTask?: boolean
  /** Another session launched it, so its first message is not a person's. */
  isSpawned?: boolean
  /** The start of what a stop hook told the model, which Copilot will queue like a typed prompt. */
  hookSaid?: string | undefined
  /** While a fork's copy of its parent is being read: when the fork was made. */
  forkedAt?: number | undefined
}

interface Job {
  shell: string
  id: string
  agent: string
}

interface Context {
  state: ParserState
  /** Empty for the session's own records. */
  agent: string
  /** To the fragment that the record belongs to. */
  say: Say
  /** To the session, whoever's record it is. */
  sayToSession: Say
  sayTo(agent: string, event: SessionEvent): void
}

type Handler = (data: Json, context: Context) => void

/** Only the opening of the system prompt tells a run of `copilot -p` from any other. */
export const HEADLESS = 'You are running in non-interactive mode'
/** Only the system prompt names the folders that `--add-dir` and `/add-dir` gave. */
export const FOLDERS = 'Additional directories available for file access:'
const OWN_FOLDER = 'Current working directory: '
const FOLDER_LIST = new RegExp(`^\\* ${OWN_FOLDER}.*\\n\\* ${FOLDERS}\\n((?: {2}- .+\\n)+)`, 'm')
export const STOP_HOOK = 'agentStop'
const OPENING_CHARS = 400
/** The sources of messages that give the session work. */
const TASK_SOURCE = /^(?:agent|schedule)-/

const SHELL_READER = /^(?:read|write|stop)_(?:bash|powershell)$/
const FAILURE_KINDS = new Map<unknown, FailureKind>([
  ['authentication', 'auth'],
  ['quota', 'usageLimit'],
  ['rate_limit', 'usageLimit'],
  ['context_limit', 'context'],
])

const SHARED_HANDLERS: Record<string, Handler> = {
  'assistant.message'({ content, toolRequests }, { state, agent, say }) {
    say({ type: 'reply', text: string(content) ?? '' })
    if (!agent) state.isLast = objects(toolRequests).length === 0
  },
  'tool.execution_start'({ toolCallId, toolName, arguments: input }, context) {
    const [id, name] = [idOf(toolCallId), string(toolName)]
    if (!id || !name) return
    sayAll(started(id, name, input), context.say)
    startWork(id, name, input, context)
    if (name === 'ask_user' || name === 'exit_plan_mode') {
      remember({ id, form: formOf(object(input).requestedSchema) }, context)
    }
    askOldest(context)
  },
  'tool.execution_complete'(data, context) {
    const { toolCallId, success, result, error } = data
    const [id, failed] = [idOf(toolCallId), success === false]
    const { files = [], shell, form, isAnswered } = takeCall(id, context) ?? {}
    context.say({ type: 'toolEnded', id, failed, output: string(object(result).content ?? object(error).message) })
    sayAll(editEvents(id, filesEdited(files, data)), context.say)
    if (shell) endCommand(shell === 'runs' ? id : undefined, data, context)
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
      detail: storableCommand(about, LIMITS.detailChars),
    })
    askOldest(context)
  },
  'permission.completed'(data, context) {
    const { state, sayToSession } = context
    state.requests = state.requests.filter(({ id }) => id !== idOf(data.requestId))
    sayToSession({ type: 'answered' })
    // Esc at an approval leaves the call with no result.
    const call = object(data.result).kind === 'cancelled' && state.calls.find(({ id }) => id === idOf(data.toolCallId))
    if (call && call.shell === 'runs') context.say({ type: 'commandEnded', id: call.id, result: 'refused' })
    if (object(data.result).feedback) recordAnswer(data, wordsOfDecision(data), context)
    askOldest(context)
  },
  'system.notification'({ kind }, context) {
    const { type, shellId, exitCode } = object(kind)
    const code = type === 'shell_completed' ? number(exitCode) : undefined
    if (code !== undefined) endJob(idOf(shellId), exited(code, undefined), context)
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
    Object.assign(state, { running: false, requests: [], calls: [], jobs: [] })
    say(placeOf(data.context))
  },
  'session.permissions_changed': ({ allowAllPermissions }, { say }) =>
    say({ type: 'options', options: { permissions: allowAllPermissions === true ? ['all'] : [] } }),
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
    const text = string(content) ?? ''
    if (text.slice(0, OPENING_CHARS).includes(HEADLESS)) say({ type: 'context', headless: true })
    // With a second such line, one is from the project's instructions.
    const list = text.indexOf(OWN_FOLDER) === text.lastIndexOf(OWN_FOLDER) && FOLDER_LIST.exec(text)?.[1]
    if (list) say({ type: 'options', options: { folders: list.match(/(?<=^ {2}- `).+(?=`$)/gm) ?? [] } })
  },
  'tool.user_requested'({ toolCallId, toolName, arguments: input }, context) {
    const [id, name] = [idOf(toolCallId), string(toolName) ?? '']
    sayAll(commandRun(id, name, input, true), context.say)
    if (id) startWork(id, name, input, context)
  },
  'assistant.turn_start': (_, context) => beginTurn(context),
  'session.task_complete'({ summary, success }, { state, say }) {
    say({ type: 'reply', text: string(summary) ?? '' })
    state.isLast = success !== false
  },
  'assistant.turn_end': (_, context) => context.state.isLast && endTurn('completed', context),
  abort: (_, context) => endTurn('interrupted', context),
  'session.error'({ message, statusCode, errorType }, context) {
    const failure = { message: string(message), status: number(statusCode), kind: FAILURE_KINDS.get(errorType) }
    endTurn('failed', context, failure)
  },
}

const completed: Handler = (_, { say }) => say({ type: 'turnEnded', outcome: 'completed' })
const failed: Handler = ({ error }, { say }) =>
  say({ type: 'turnEnded', outcome: 'failed', failure: { message: string(error) } })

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
  const note: SessionEvent = { type: 'note', subkind: 'sent', text }
  return hasTask ? [note] : [...unpromptedStart(text), note]
}

function beginTurn({ state, say }: Context): void {
  if (!state.running) say({ type: 'turnStarted' })
  Object.assign(state, { running: true, isLast: false })
}

function endTurn(outcome: Outcome, { state, say }: Context, failure?: FailureReport): void {
  say({ type: 'turnEnded', outcome, failure })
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

function startWork(id: string, name: string, input: unknown, context: Context): void {
  const short = (path: string): string => path.slice(0, LIMITS.pathChars)
  const files = filesOf(name, input).map(({ path, movedFrom, isDeleted = false, isNew, change }) => {
    if (change) context.say({ type: 'editProposed', id, path, change })
    return { path: short(path), movedFrom: movedFrom && short(movedFrom), isDeleted, isNew }
  })
  if (files.length > 0) remember({ id, files }, context)
  else if (SHELL_READER.test(name)) remember({ id, shell: 'reads' }, context)
  else if (commandOf(name, input)) {
    remember({ id, shell: 'runs' }, context)
    // A shell that is used again no longer speaks of its earlier command.
    takeJob(idOf(object(input).shellId ?? object(input).sessionId), context)
  }
}

/** `id` is undefined for a call that reads from a shell, whose result is that of an earlier call's command. */
function endCommand(id: string | undefined, data: Json, context: Context): void {
  const { end, shell } = shellResult(data)
  if (id) context.say({ type: 'commandEnded', id, ...end })
  if (!shell) return
  if (!id) {
    if (end.exitCode !== undefined) endJob(idOf(shell), end, context)
    return
  }
  takeJob(idOf(shell), context)
  if (end.exitCode !== undefined) return
  const { state, agent } = context
  state.jobs = [...(state.jobs ?? []).slice(1 - LIMITS.openTools), { shell: idOf(shell), id, agent }]
}

function endJob(shell: string, end: CommandEnd, context: Context): void {
  const job = takeJob(shell, context)
  if (job) context.sayTo(job.agent, { type: 'commandEnded', id: job.id, ...end })
}

function takeJob(shell: string, { state: { jobs = [] } }: Context): Job | undefined {
  const index = jobs.findIndex((job) => job.shell === shell)
  return index < 0 ? undefined : jobs.splice(index, 1)[0]
}
