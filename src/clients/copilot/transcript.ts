// events.jsonl: a session's events, with those of its subagents among them. Unknown types are passed over.
import type { Outcome, SessionEvent, WaitReason } from '../../core/events.ts'
import { type Json, object, objects, string, time } from '../../core/json.ts'
import { LIMITS } from '../../core/limits.ts'
import { storable } from '../../core/storable.ts'
import type { LineFormat } from '../client.ts'
import { holdsRecord, tellingLine } from '../shared/records.ts'
import { sessionOf } from './sources.ts'

interface Reader {
  session: string
  running: boolean
  /** The model's last message asked for no tool. `assistant.turn_end` follows every message, not only that one. */
  isLast: boolean
  /** The requests for permission that have no answer yet, oldest first. */
  requests: { id: string; tool: string | undefined; detail: string }[]
}

interface Context {
  reader: Reader
  isSubagent: boolean
  /** To the part that the record belongs to. */
  say(event: SessionEvent): void
  /** To the session, whoever's record it is. */
  tell(event: SessionEvent): void
}

type Handler = (data: Json, context: Context) => void

/** Only the opening of the system prompt tells a run of `copilot -p` from any other. */
const HEADLESS = 'You are running in non-interactive mode'
const HEAD_CHARS = 400
const SHELL_TOOLS = new Set(['bash', 'powershell', 'local_shell'])
const ASKING_TOOLS = new Map<string, WaitReason>([
  ['ask_user', 'question'],
  ['exit_plan_mode', 'plan'],
])
/** The arguments that say most about a call, best first. */
const TELLING = ['command', 'pattern', 'path', 'url', 'message', 'question', 'summary', 'description', 'query', 'skill']

const SHARED_HANDLERS: Record<string, Handler> = {
  'assistant.message'({ content, toolRequests }, { reader, isSubagent, say }) {
    say({ type: 'reply', text: string(content) ?? '' })
    if (!isSubagent) reader.isLast = objects(toolRequests).length === 0
  },
  'tool.execution_start'(data, context) {
    const [id, name] = [string(data.toolCallId), string(data.toolName)]
    if (!id || !name) return
    context.say({ type: 'toolStarted', id, name, detail: detailOf(data.arguments), asks: ASKING_TOOLS.get(name) })
    readCommand(data, context)
    askOldest(context)
  },
  'tool.execution_complete'({ toolCallId, success, fileEdits }, { say }) {
    say({ type: 'toolEnded', id: string(toolCallId) ?? '', failed: success === false })
    for (const edit of success === false ? [] : objects(fileEdits)) {
      const path = string(edit.path)
      if (path) say({ type: 'fileWritten', path })
    }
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
  'permission.completed'({ requestId }, context) {
    const { reader, tell } = context
    reader.requests = reader.requests.filter(({ id }) => id !== idOf(requestId))
    tell({ type: 'answered' })
    askOldest(context)
  },
}

const SESSION_HANDLERS: Record<string, Handler> = {
  ...SHARED_HANDLERS,
  'session.start': ({ context }, { say }) => say(placeOf(context)),
  'session.context_changed': (data, { say }) => say(placeOf(data)),
  'session.resume'(data, { reader, say }) {
    Object.assign(reader, { running: false, requests: [] })
    say(placeOf(data.context))
  },
  'user.message'({ content, source, isAutopilotContinuation }, context) {
    const text = string(content)
    beginTurn(context)
    if (text && (source ?? 'user') === 'user' && isAutopilotContinuation !== true) context.say({ type: 'prompt', text })
    askOldest(context)
  },
  'system.message'({ content }, { say }) {
    if (string(content)?.slice(0, HEAD_CHARS).includes(HEADLESS)) say({ type: 'context', headless: true })
  },
  'tool.user_requested': readCommand,
  'assistant.turn_start': (_, context) => beginTurn(context),
  'session.task_complete'({ summary, success }, { reader, say }) {
    say({ type: 'reply', text: string(summary) ?? '' })
    reader.isLast = success !== false
  },
  'assistant.turn_end': (_, context) => context.reader.isLast && endTurn('completed', context),
  abort: (_, context) => endTurn('interrupted', context),
  'session.error': (_, context) => endTurn('failed', context),
}

const SUBAGENT_HANDLERS: Record<string, Handler> = {
  ...SHARED_HANDLERS,
  'user.message': ({ content }, { say }) => say({ type: 'prompt', text: string(content) ?? '' }),
  'subagent.completed': (_, { say }) => say({ type: 'turnEnded', outcome: 'completed' }),
  'subagent.failed': (_, { say }) => say({ type: 'turnEnded', outcome: 'failed' }),
}

const READ_START = new RegExp(
  `^\\{"type":"(?:${Object.keys({ ...SESSION_HANDLERS, ...SUBAGENT_HANDLERS }).join('|')})"`,
)

export const transcript: LineFormat<Reader> = {
  kind: 'lines',
  start: (path) => ({ session: sessionOf(path), running: false, isLast: false, requests: [] }),
  read(record, reader, emit) {
    const [type, agent] = [string(record.type) ?? '', string(record.agentId)?.slice(0, LIMITS.idChars)]
    const handlers = agent ? SUBAGENT_HANDLERS : SESSION_HANDLERS
    if (!Object.hasOwn(handlers, type)) return
    const [{ session }, at] = [reader, time(record.timestamp)]
    const tell = (event: SessionEvent): void => emit({ session, role: 'transcript' }, { at, ...event })
    const say = agent ? (event: SessionEvent) => emit({ session, role: 'subagent', agent }, { at, ...event }) : tell
    handlers[type]?.(object(record.data), { reader, isSubagent: Boolean(agent), say, tell })
  },
  skim(line) {
    const head = line.toString('latin1', 0, HEAD_CHARS)
    const type = /^\{"type":"([\w.]+)"/.exec(head)?.[1]
    const isRead = type === 'system.message' ? head.includes(HEADLESS) : !type || READ_START.test(head)
    return isRead || holdsRecord(line, READ_START) ? undefined : null
  },
}

/** With no time: opening a session does not make it newer. */
function placeOf(context: unknown): SessionEvent {
  const { cwd, branch } = object(context)
  return { type: 'context', cwd: string(cwd), branch: string(branch), at: undefined }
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

function readCommand(data: Json, { say }: Context): void {
  const command = SHELL_TOOLS.has(string(data.toolName) ?? '') && string(object(data.arguments).command)
  if (command) say({ type: 'commandRun', command })
}

/** The arguments of `apply_patch` are the patch itself. */
function detailOf(input: unknown): string {
  if (typeof input === 'string') return /^\*\*\* \w+ File: (.+)/m.exec(input)?.[1] ?? ''
  return tellingLine(object(input), TELLING)
}

function idOf(value: unknown): string {
  return string(value)?.slice(0, LIMITS.idChars) ?? ''
}
