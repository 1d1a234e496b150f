// What a tool call means. An edit or a new task counts only once its result says that it worked.
import { todoStatus, type WaitReason } from '../../core/events.ts'
import { type Json, object, objects, string } from '../../core/json.ts'
import { LIMITS } from '../../core/limits.ts'
import { storable } from '../../core/storable.ts'
import type { Say } from '../client.ts'
import { tellingLine } from '../shared/records.ts'
import type { Effect, Reader } from './reader.ts'

export const WRITING_TOOLS = new Set(['Write', 'Edit', 'MultiEdit', 'NotebookEdit'])
export const SHELL_TOOLS = new Set(['Bash', 'PowerShell'])
const ASKING_TOOLS = new Map<string, WaitReason>([
  ['AskUserQuestion', 'question'],
  ['ExitPlanMode', 'plan'],
])
/** The inputs that say most about a call, best first. */
const TELLING_INPUTS = [
  'command',
  'file_path',
  'notebook_path',
  'pattern',
  'url',
  'query',
  'subject',
  'description',
  'skill',
  'plan',
  'path',
]

export function startCall(block: Json, reader: Reader, say: Say): void {
  const [id, name] = [string(block.id), string(block.name)]
  if (!id || !name) return
  const input = object(block.input)
  say({ type: 'toolStarted', id, name, detail: detailOf(input), asks: ASKING_TOOLS.get(name) })

  const command = SHELL_TOOLS.has(name) && string(input.command)
  if (command) say({ type: 'commandRun', command })
  else if (name === 'TodoWrite') readTodos(input, say)
  else if (name === 'TaskUpdate') readTaskUpdate(input, say)

  const effect = effectOf(name, input)
  if (!effect) return
  reader.effects = reader.effects.filter(([call]) => call !== id)
  if (reader.effects.push([id, effect]) > LIMITS.openTools) reader.effects.shift()
}

/** False when the row holds no result. */
export function readResults(row: Json, reader: Reader, say: Say): boolean {
  const results = objects(object(row.message).content).filter((block) => block.type === 'tool_result')
  for (const result of results) endCall(result, row, reader, say)
  return results.length > 0
}

function endCall(result: Json, row: Json, reader: Reader, say: Say): void {
  const id = string(result.tool_use_id)
  if (!id) return
  const failed = result.is_error === true
  say({ type: 'toolEnded', id, failed })

  const index = reader.effects.findIndex(([call]) => call === id)
  const effect = index < 0 ? undefined : reader.effects.splice(index, 1)[0]?.[1]
  if (!effect || failed) return
  if (effect.writes) say({ type: 'fileWritten', path: effect.writes })
  const task = effect.addsTask && string(object(object(row.toolUseResult).task).id)
  if (task) say({ type: 'todoChanged', id: task, content: effect.addsTask, status: 'pending' })
}

function effectOf(name: string, input: Json): Effect | undefined {
  if (name === 'TaskCreate') return { addsTask: storable(string(input.subject) ?? '', LIMITS.titleChars) }
  const path = WRITING_TOOLS.has(name) && string(input.file_path ?? input.notebook_path)
  return path && path.length <= LIMITS.pathChars ? { writes: path } : undefined
}

export function detailOf(input: Json): string {
  return tellingLine(input, TELLING_INPUTS)
}

function readTodos(input: Json, say: Say): void {
  const todos = objects(input.todos).flatMap((todo) => {
    const content = string(todo.content)
    return content ? { content, status: todoStatus(todo.status) } : []
  })
  say({ type: 'todos', todos })
}

function readTaskUpdate({ taskId, subject, status }: Json, say: Say): void {
  const id = string(taskId)
  const known = status === undefined || status === 'deleted' ? status : todoStatus(status)
  if (id) say({ type: 'todoChanged', id, content: string(subject), status: known })
}
