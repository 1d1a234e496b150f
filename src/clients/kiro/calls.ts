// What a tool call or a reply means, in any engine. An edit counts once its result says that it worked.
import { type Json, number, object, string } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import type { Say } from '../client.ts'
import { detailLine } from '../shared/records.ts'

/** The calls with no result yet, and the file that each writes. */
export type OpenCalls = [id: string, writes: string | null, isFromEarlier?: true][]

/** The IDE has spelled these in camel case too. */
const WRITING_TOOL = /^(?:write|fs_?write|fs_?append|str_?replace|edit_?code|semantic_?rename)$/i
const SHELL_TOOL = /^(?:shell|run_command|execute_?(?:bash|cmd|pwsh)|control_?(?:bash|pwsh)_?process)$/i
const TIMED_OUT = 'Response timed out - message took too long to generate'
/** What the client writes in the model's name when the user stops it. */
const INTERRUPTIONS = new Set([
  'Response was interrupted by the user',
  'Tool uses were interrupted, waiting for the next user prompt',
])

/** The open calls of a file that was cut short. Their results may come first in the new file. */
export function carriedOver(earlier: OpenCalls = []): OpenCalls {
  return earlier.map(([id, writes]) => [id, writes, true])
}

/** `isEdit`: the record itself says that the tool edits. */
export function startCall(id: unknown, tool: unknown, input: Json, open: OpenCalls, say: Say, isEdit = false): void {
  const [call, name] = [string(id), string(tool)]
  const carried = open.findIndex(([other, , isFromEarlier]) => other === call && isFromEarlier)
  if (carried >= 0) open.splice(carried, 1)
  if (!call || !name || open.some(([other]) => other === call)) return
  const command = SHELL_TOOL.test(name) && string(input.command)
  // For any other tool, `command` names an operation such as `create`.
  say({ type: 'toolStarted', id: call, name, detail: detailLine({ ...input, command }) })
  if (command) say({ type: 'commandRun', command })
  if (name === 'todo_list') readTodos(input, say)
  const path = (isEdit || WRITING_TOOL.test(name)) && string(input.path)
  if (open.push([call, path && path.length <= LIMITS.pathChars ? path : null]) > LIMITS.openTools) open.shift()
}

export function endCall(id: unknown, failed: boolean, open: OpenCalls, say: Say): void {
  const index = open.findIndex(([call]) => call === id)
  const [call, path] = (index >= 0 && open.splice(index, 1)[0]) || []
  if (call) say({ type: 'toolEnded', id: call, failed })
  if (path && !failed) say({ type: 'fileWritten', path })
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
