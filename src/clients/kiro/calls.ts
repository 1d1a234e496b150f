// What a tool call or a reply means, in any engine. An edit counts once its result says that it worked.
import type { Change } from '../../model/events.ts'
import { type Json, number, object, string } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import type { Say } from '../client.ts'
import { fromArguments, fromContent, replaced } from '../shared/changes.ts'
import { detailLine } from '../shared/records.ts'
import { type CallResult, commandEnd, outputOf } from './results.ts'

/** The calls with no result yet. */
export type OpenCalls = { id: string; does?: 'run' | 'write' | 'delete'; path?: string; isFromEarlier?: true }[]

/** The IDE has spelled these in camel case too. */
const WRITING_TOOL = /^(?:write|fs_?write|fs_?append|str_?replace|edit_?code|semantic_?rename)$/i
const DELETING_TOOL = /^delete_?file$/i
const SHELL_TOOL = /^(?:shell|run_command|execute_?(?:bash|cmd|pwsh)|control_?(?:bash|pwsh)_?process)$/i
const TIMED_OUT = 'Response timed out - message took too long to generate'
/** What the client writes in the model's name when the user stops it. */
const INTERRUPTIONS = new Set([
  'Response was interrupted by the user',
  'Tool uses were interrupted, waiting for the next user prompt',
])

/** The open calls of a file that was cut short. Their results may come first in the new file. */
export function carriedOver(earlier: OpenCalls = []): OpenCalls {
  return earlier.map((call) => ({ ...call, isFromEarlier: true }))
}

/** `isEdit`: the record itself says that the tool edits. */
export function startCall(id: unknown, tool: unknown, input: Json, open: OpenCalls, say: Say, isEdit = false): void {
  const [call, name] = [string(id), string(tool)]
  const carried = open.findIndex((other) => other.id === call && other.isFromEarlier)
  if (carried >= 0) open.splice(carried, 1)
  if (!call || !name || open.some((other) => other.id === call)) return
  const command = SHELL_TOOL.test(name) && string(input.command)
  // For any other tool, `command` names an operation such as `create`.
  say({ type: 'toolStarted', id: call, name, detail: detailLine({ ...input, command }) })
  if (command) say({ type: 'commandRun', id: call, command, cwd: string(input.working_dir ?? input.cwd) })
  if (name === 'todo_list') readTodos(input, say)
  const does = DELETING_TOOL.test(name) ? 'delete' : (isEdit || WRITING_TOOL.test(name)) && 'write'
  const path = string(input.path ?? input.targetFile)
  const edit = does && path && path.length <= LIMITS.pathChars && ({ does, path } as const)
  const change = edit && does === 'write' && changeOf(name, input)
  if (change) say({ type: 'editProposed', id: call, path: edit.path, change })
  if (open.push({ id: call, ...(command ? { does: 'run' } : edit) }) > LIMITS.openTools) open.shift()
}

/** Each engine has its own names for the arguments. */
function changeOf(name: string, input: Json): Change | undefined {
  const pieces = fromArguments([input], 'old_str', 'new_str') ?? fromArguments([input], 'oldStr', 'newStr')
  if (pieces) return pieces
  const operation = string(input.command) ?? name
  const text = input.file_text ?? input.content ?? input.text ?? input.new_str
  if (/insert|append/i.test(operation)) return typeof text === 'string' ? replaced([['', text]]) : undefined
  return /create|write/i.test(operation) ? fromContent(text) : undefined
}

export function endCall(call: unknown, result: CallResult, open: OpenCalls, say: Say): void {
  const index = open.findIndex(({ id }) => id === call)
  const { id, does, path } = (index >= 0 && open.splice(index, 1)[0]) || {}
  if (!id) return
  const failed = result.failed || result.isDenied === true
  say({ type: 'toolEnded', id, failed, output: outputOf(result) })
  if (does === 'run') say({ type: 'commandEnded', id, ...commandEnd(result) })
  else if (path && !failed) say({ type: does === 'delete' ? 'fileDeleted' : 'fileWritten', id, path })
}

export function readPrompt(text: string, open: OpenCalls, say: Say): void {
  if (!text) return
  open.length = 0
  say({ type: 'prompt', text })
  say({ type: 'turnStarted' })
}

/** In v1 and v2, a reply that calls no tool ends the turn. */
export function readReply(text: string, isLast: boolean, say: Say): void {
  // The client asks again by itself.
  if (text === TIMED_OUT) return
  const isInterruption = INTERRUPTIONS.has(text.trim())
  if (text && !isInterruption) say({ type: 'reply', text })
  if (isLast) say({ type: 'turnEnded', outcome: isInterruption ? 'interrupted' : 'completed' })
}

/** Early versions have plain texts for tasks, and count them from 0. */
function readTodos({ command, tasks, completed_task_ids: ids, completed_indices: indices }: Json, say: Say): void {
  const completed = Array.isArray(indices) ? indices.map((index) => Number(index) + 1) : ids
  if (command === 'create' && Array.isArray(tasks)) {
    const todos = tasks.map((task: unknown, index) => ({
      id: String(index + 1),
      content: string(task) ?? string(object(task).task_description) ?? '',
      status: 'pending' as const,
    }))
    say({ type: 'todos', todos })
  } else if (command === 'complete' && Array.isArray(completed)) {
    for (const id of completed) say({ type: 'todoChanged', id: String(string(id) ?? number(id)), status: 'completed' })
  }
}
