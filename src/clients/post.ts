// Reads a payload of POST /hook. It has Claude Code's shape whichever agent sent it. Unlike a client's own hooks, a
// program may post only some events and leave out any field, so each post is made to stand by itself.

import { createHash } from 'node:crypto'
import { type Activity, noActivity } from '../model/activity.ts'
import { type SessionEvent, todoStatus } from '../model/events.ts'
import type { FragmentSummary } from '../model/fragment.ts'
import type { ParsedHook } from '../model/hooks.ts'
import { type Json, object, objects, string } from '../model/json.ts'
import { LIMITS } from '../model/limits.ts'
import { isAbsolutePath, isWithin } from '../model/paths.ts'
import { inertLine, oneLine } from '../model/text.ts'
import { storableCommand } from '../model/work/secret-files.ts'
import { commandEnd } from './claude/records/commands.ts'
import { proposedChange, recordedChange } from './claude/records/edits.ts'
import { hookedFailure } from './shared/api-errors.ts'
import { callId } from './shared/hook-events.ts'

const AGENT_CHARS = 24
const DEFAULT_AGENT = 'claude'
const DEFAULT_SESSION = 'session'
/** Begins the id that perch gives to a call that was posted without one. */
const NO_ID = 'posted:'
const WRITING_TOOL = /write|edit|patch|replace|(create|delete|update).?file/i
const DETAIL_KEYS = ['command', 'file_path', 'notebook_path', 'description', 'pattern', 'url', 'query', 'prompt']
const OPENING_SOURCES: unknown[] = ['startup', 'resume', 'clear']

type Effect = Pick<ParsedHook, 'events' | 'phase' | 'mayRepeat' | 'dropsCalls' | 'subagent'>

/** Masked first, since line ends tell where a value ends. */
const line = (text: string): string => oneLine(storableCommand(text, LIMITS.detailChars))

/** The name of the client that a post's session belongs to. Undefined for a payload that tells of no session. */
export function postingClient({ agent, session_id, hook_event_name }: Json): string | undefined {
  if (![agent, session_id, hook_event_name].some(string)) return undefined
  const name = inertLine(line(string(agent) ?? '')).toLowerCase()
  return name.slice(0, AGENT_CHARS).toWellFormed().trim() || DEFAULT_AGENT
}

/** `summaryOf` gives what a session's earlier hooks said. `transcript_path` is ignored: a post names no file to read. */
export function readPost(payload: Json, summaryOf: (session: string) => FragmentSummary | undefined): ParsedHook {
  const folder = string(payload.cwd)
  const isFolder = folder && isAbsolutePath(folder) && folder.length <= LIMITS.pathChars && !folder.includes('\0')
  const cwd = isFolder ? folder : undefined
  const given = string(payload.session_id)?.slice(0, LIMITS.idChars).toWellFormed().replaceAll('\0', '')
  const session = given || defaultSession(cwd, summaryOf)
  return { session, cwd, ...effectOf(payload, summaryOf(session)) }
}

/** Posts with no id are one session for each folder, so that two projects do not share a record. */
function defaultSession(cwd: string | undefined, summaryOf: (session: string) => FragmentSummary | undefined): string {
  const first = summaryOf(DEFAULT_SESSION)?.cwd
  if (!cwd || !first || isWithin(first, cwd) || isWithin(cwd, first)) return DEFAULT_SESSION
  return `${DEFAULT_SESSION}-${createHash('sha256').update(cwd).digest('hex').slice(0, 8)}`
}

function effectOf(payload: Json, summary: FragmentSummary | undefined): Effect {
  const { activity = noActivity(), hooks } = summary ?? {}
  const isRunning = activity.turn === 'running' && !hooks?.closed
  const begin: SessionEvent[] = isRunning ? [] : [{ type: 'turnStarted' }]
  // An empty reply only tells that the turn is alive.
  const alive: SessionEvent[] = isRunning ? [{ type: 'reply', text: '' }] : hooks ? [] : begin
  const event = payload.hook_event_name
  switch (event) {
    case 'SessionStart':
      if (!OPENING_SOURCES.includes(payload.source)) return { events: [...begin, { type: 'answered' }] }
      return { phase: 'opened', events: isRunning ? [{ type: 'turnEnded', outcome: 'interrupted' }] : [] }
    case 'UserPromptSubmit': {
      const text = string(payload.prompt)
      return { events: [{ type: 'turnStarted' }, ...(text ? [{ type: 'prompt', text } as const] : [])] }
    }
    case 'PreToolUse':
    case 'PermissionRequest':
    case 'PostToolUse':
    case 'PostToolUseFailure': {
      const effect = toolEffect(event, payload, isRunning ? activity : { ...activity, openTools: [] })
      return { ...effect, events: [...begin, ...effect.events] }
    }
    case 'Notification': {
      // It repeats a PermissionRequest, which says more.
      if (payload.notification_type !== 'permission_prompt' || (isRunning && activity.waiting)) return { events: alive }
      const detail = isRunning && activity.openTools.length > 0 ? '' : (string(payload.message) ?? '')
      return { events: [...begin, { type: 'waiting', reason: 'permission', detail }] }
    }
    case 'Stop': {
      const text = string(payload.last_assistant_message) ?? ''
      return { events: [...begin, { type: 'reply', text }, { type: 'turnEnded', outcome: 'completed' }] }
    }
    case 'StopFailure':
      return { events: [...begin, { type: 'turnEnded', outcome: 'failed', failure: hookedFailure(payload) }] }
    case 'SubagentStop':
      return { events: alive, subagent: 'stopped', mayRepeat: !string(payload.agent_id) }
    case 'SessionEnd':
      return { phase: 'closed', events: [] }
    default:
      return { events: alive }
  }
}

function toolEffect(event: string, payload: Json, { openTools, lastEventAt }: Activity): Effect {
  const name = line(string(payload.tool_name) ?? '') || 'tool'
  const input = object(payload.tool_input)
  const detail = line(DETAIL_KEYS.map((key) => string(input[key])).find(Boolean) ?? '')
  const given = string(payload.tool_use_id)?.slice(0, LIMITS.idChars)

  const isLike = (tool: Activity['openTools'][number]): boolean =>
    tool.name === name && (!given || tool.id.startsWith(NO_ID)) && (!detail || tool.detail === detail)
  const open = openTools.find(({ id }) => id === given) ?? (event === 'PreToolUse' ? null : openTools.findLast(isLike))
  const id = open?.id ?? given ?? `${NO_ID}${lastEventAt}`
  // Nothing tells which result belongs to a call with no id, so it lasts only until the next call.
  const dropsCalls = openTools.flatMap((tool) => (tool.id.startsWith(NO_ID) && tool !== open ? tool.id : []))
  const started: SessionEvent[] = open ? [] : [{ type: 'toolStarted', id, name, detail }]
  const effect = (...more: SessionEvent[]): Effect => ({ events: [...started, ...more], dropsCalls, mayRepeat: !given })

  if (event === 'PermissionRequest') {
    const asks = [name, detail].filter(Boolean).join(': ')
    return effect({ type: 'waiting', reason: 'permission', detail: asks, tool: id })
  }
  if (event === 'PostToolUse') return effect({ type: 'toolEnded', id }, ...resultsOf(name, input, payload))
  if (event === 'PostToolUseFailure')
    return effect({ type: 'toolEnded', id, failed: true }, ...commandEvents(input, payload))
  if (open || (name !== 'Task' && name !== 'Agent')) return effect()
  const subagent = line(string(input.description) ?? string(input.subagent_type) ?? 'subagent')
  return { ...effect(), subagent: { name: subagent, callId: given } }
}

/** What a call has done once it has succeeded. */
function resultsOf(tool: string, input: Json, payload: Json): SessionEvent[] {
  const path = string(input.file_path) ?? string(input.notebook_path)
  if (path && WRITING_TOOL.test(tool)) {
    const change = recordedChange(object(payload.tool_response)) ?? proposedChange(input)
    return [{ type: 'fileWritten', id: callId(payload), path, change }]
  }
  if (string(input.command)) return commandEvents(input, payload)
  if (tool === 'TodoWrite' && Array.isArray(input.todos)) {
    const todos = objects(input.todos).slice(0, LIMITS.todos)
    return [
      {
        type: 'todos',
        todos: todos.map(({ content, status }) => ({ content: string(content) ?? '', status: todoStatus(status) })),
      },
    ]
  }
  const id = string(tool === 'TaskCreate' ? object(object(payload.tool_response).task).id : input.taskId)
  if (!id || (tool !== 'TaskCreate' && tool !== 'TaskUpdate')) return []
  const status = input.status === undefined || input.status === 'deleted' ? input.status : todoStatus(input.status)
  return [{ type: 'todoChanged', id: line(id), content: string(input.subject), status }]
}

/** Some programs post `PostToolUse` for every command, so it tells a result only with a response in Claude Code's shape. */
function commandEvents(input: Json, payload: Json): SessionEvent[] {
  const [command, id, response] = [string(input.command), callId(payload), object(payload.tool_response)]
  if (!command) return []
  const failed = payload.hook_event_name === 'PostToolUseFailure'
  if (!failed && typeof response.interrupted !== 'boolean' && typeof response.exitCode !== 'number')
    return [{ type: 'commandRun', command }]
  const row = { toolUseResult: response, toolCallEnded: payload.is_interrupt === true && 'stopped_during_run' }
  const end = commandEnd(failed, string(payload.error) ?? '', row)
  return [
    { type: 'commandRun', id, command },
    { type: 'commandEnded', id, ...end },
  ]
}

/** The payload as JSON that fits in a spool file. One that is too large or too deep keeps what `readPost` uses. */
export function postText(payload: Json): string {
  try {
    const whole = JSON.stringify(payload)
    if (Buffer.byteLength(whole) < LIMITS.hookBytes) return whole
  } catch {
    // It nests too deeply to be written again.
  }
  const pick = (from: unknown, keys: string[], chars: number): Json =>
    Object.fromEntries(keys.map((key) => [key, string(object(from)[key])?.slice(0, chars)]))
  const { todos } = object(payload.tool_input)
  const names = ['session_id', 'hook_event_name', 'source', 'notification_type', 'tool_name', 'tool_use_id', 'agent_id']
  // A character takes at most six bytes, so these lengths add up to less than the limit.
  return JSON.stringify({
    ...pick(payload, names, 2 * LIMITS.idChars),
    ...pick(payload, ['cwd', 'message'], LIMITS.pathChars + 1),
    ...pick(payload, ['prompt', 'last_assistant_message'], LIMITS.hookBytes / 32),
    tool_response: { task: pick(object(payload.tool_response).task, ['id'], LIMITS.idChars) },
    tool_input: {
      ...pick(payload.tool_input, DETAIL_KEYS, LIMITS.commandChars),
      ...pick(payload.tool_input, ['subagent_type', 'taskId', 'subject', 'status'], 3 * LIMITS.detailChars),
      todos:
        Array.isArray(todos) &&
        todos.slice(0, LIMITS.todos).map((todo) => pick(todo, ['content', 'status'], 1.5 * LIMITS.detailChars)),
    },
  })
}
