// The tools of Gemini CLI, and of Qwen Code, which began as its fork.

import { type SessionEvent, type Todo, todoStatus, type WaitReason } from '../../model/events.ts'
import { type Json, object, objects, string } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { SHELL_TOOL, WRITING_TOOLS } from './gemini-status.ts'
import type { DescribeCall } from './hook-events.ts'
import { detailLine } from './records.ts'

const TODO_TOOLS = new Set(['write_todos', 'todo_write'])
const ASKING_TOOLS = new Map<string, WaitReason>([
  ['ask_user', 'question'],
  ['ask_user_question', 'question'],
  ['exit_plan_mode', 'plan'],
])
/** The arguments that say most about a call, best first. */
const DETAIL_KEYS = [
  ...['command', 'file_path', 'notebook_path', 'absolute_path', 'pattern', 'url', 'query', 'plan', 'plan_filename'],
  ...['description', 'title', 'dir_path', 'path', 'prompt'],
]
/** Plan mode writes its plans with the same tools. */
const OWN_FILE = /[/\\]\.(?:gemini[/\\]tmp(?:[/\\][^/\\]+){1,2}|qwen)[/\\]plans[/\\]/

export function callStarted(id: string, name: string, args: Json): SessionEvent[] {
  return [{ type: 'toolStarted', id, name, ...describe(name, args) }, ...intentOf(name, args)]
}

/** The file that a call is about to write. */
export function targetOf(name: string, args: Json): string | undefined {
  const path = WRITING_TOOLS.has(name) ? string(args.file_path ?? args.notebook_path) : undefined
  return path && path.length <= LIMITS.pathChars ? path : undefined
}

/** What a call that succeeded has written. The result's own path is absolute, where it has one. */
export function callSucceeded(target: string | undefined, display: unknown): SessionEvent[] {
  const path = target && (string(object(display).filePath) ?? target)
  return path && !OWN_FILE.test(path) ? [{ type: 'fileWritten', path }] : []
}

export const describeHookedCall: DescribeCall = (name, args, { tool_response: response }) => ({
  ...describe(name, args),
  effects: [...intentOf(name, args), ...callSucceeded(targetOf(name, args), object(response).returnDisplay)],
})

/** The texts of a message, which is a string or a list of parts, without the model's thoughts. */
export function textsOf(content: unknown): string[] {
  return [content]
    .flat()
    .flatMap((part) => string(part) ?? ((!object(part).thought && string(object(part).text)) || []))
}

function describe(name: string, args: Json): { detail: string; asks: WaitReason | undefined } {
  return { detail: detailLine(args, DETAIL_KEYS), asks: ASKING_TOOLS.get(name) }
}

function intentOf(name: string, args: Json): SessionEvent[] {
  const command = name === SHELL_TOOL && string(args.command)
  if (command) return [{ type: 'commandRun', command }]
  return TODO_TOOLS.has(name) ? [{ type: 'todos', todos: objects(args.todos).flatMap(todoOf) }] : []
}

function todoOf({ content, description, status }: Json): Todo | [] {
  const text = string(content ?? description)
  return text && status !== 'cancelled' ? { content: text, status: todoStatus(status) } : []
}
