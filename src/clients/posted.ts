// Reads a payload of POST /hook. It has Claude Code's shape whichever agent sent it, and any field may be absent.

import type { Posted, PostedEvent } from '../features/board/model/posted.ts'
import { changeTodo } from '../model/activity.ts'
import { type Todo, todoStatus } from '../model/events.ts'
import { type Json, object, objects, string } from '../model/json.ts'
import { LIMITS } from '../model/limits.ts'
import { storable } from '../model/secrets.ts'
import { clip, oneLine } from '../model/text.ts'

const AGENT_CHARS = 24
const DETAIL_CHARS = 90
const WRITING_TOOL = /write|edit|patch|replace|(create|delete|update).?file/i
const PLAIN_EVENTS = new Map<unknown, 'running' | 'stopped' | 'failed' | 'closed' | 'subagentStopped'>([
  ['UserPromptSubmit', 'running'],
  ['Stop', 'stopped'],
  ['StopFailure', 'failed'],
  ['SessionEnd', 'closed'],
  ['SubagentStop', 'subagentStopped'],
])

/** Masked first, since line ends tell where a value ends. */
const line = (text: string, length: number): string => clip(oneLine(storable(text, LIMITS.commandChars)), length)

/** `shown`: how a path is written on a card. */
export function readPosted(payload: Json, shown: (path: string) => string): Posted | undefined {
  const cwd = string(payload.cwd)
  if (!cwd || cwd.length > LIMITS.pathChars) return undefined
  return {
    cwd,
    session: string(payload.session_id)?.slice(0, LIMITS.idChars) ?? 'session',
    agent: string(payload.agent)?.toLowerCase().slice(0, AGENT_CHARS) ?? 'claude',
    event: eventOf(payload, shown),
  }
}

function eventOf(payload: Json, shown: (path: string) => string): PostedEvent {
  const input = object(payload.tool_input)
  const path = string(input.file_path ?? input.notebook_path)?.slice(0, LIMITS.pathChars)
  const telling = [input.command, path && shown(path), input.description, input.pattern, input.url, input.query]
  const tool = {
    name: line(string(payload.tool_name) ?? 'tool', DETAIL_CHARS),
    detail: line([...telling, input.prompt].map(string).find(Boolean) ?? '', DETAIL_CHARS),
    callId: string(payload.tool_use_id)?.slice(0, LIMITS.idChars),
  }
  switch (payload.hook_event_name) {
    case 'SessionStart':
      return { type: ['startup', 'resume', 'clear'].includes(string(payload.source) ?? '') ? 'opened' : 'running' }
    case 'PreToolUse': {
      const name = line(string(input.description) ?? string(input.subagent_type) ?? 'subagent', DETAIL_CHARS)
      return { type: 'toolStarted', tool, subagent: tool.name === 'Task' || tool.name === 'Agent' ? name : undefined }
    }
    case 'PostToolUse': {
      const writes = WRITING_TOOL.test(tool.name) ? path : undefined
      return { type: 'toolEnded', tool, failed: false, writes, todos: todosOf(tool.name, input, payload) }
    }
    case 'PostToolUseFailure':
      return { type: 'toolEnded', tool, failed: true }
    case 'PermissionRequest':
      return { type: 'waiting', reason: 'permission', asks: [tool.name, tool.detail].filter(Boolean).join(': ') }
    case 'Notification':
      if (payload.notification_type !== 'permission_prompt') return { type: 'other' }
      return { type: 'waiting', reason: 'permission', asks: null }
    default:
      return { type: PLAIN_EVENTS.get(payload.hook_event_name) ?? 'other' }
  }
}

function todosOf(tool: string, input: Json, payload: Json): ((before: Todo[]) => Todo[]) | undefined {
  const text = (value: unknown): string => line(string(value) ?? '', LIMITS.detailChars)
  if (tool === 'TodoWrite' && Array.isArray(input.todos)) {
    return () => objects(input.todos).map((todo) => ({ content: text(todo.content), status: todoStatus(todo.status) }))
  }
  const id = text(tool === 'TaskCreate' ? object(object(payload.tool_response).task).id : input.taskId)
  if (!id || (tool !== 'TaskCreate' && tool !== 'TaskUpdate')) return undefined
  const status = input.status === undefined || input.status === 'deleted' ? input.status : todoStatus(input.status)
  return (before) => changeTodo(before, { type: 'todoChanged', id, content: text(input.subject) || undefined, status })
}
