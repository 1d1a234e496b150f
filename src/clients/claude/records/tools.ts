// What a tool call means. An edit or a new task counts only once its result says that it worked.
import { todoStatus, type WaitReason } from '../../../model/events.ts'
import { type Json, object, objects, string } from '../../../model/json.ts'
import { LIMITS } from '../../../model/limits.ts'
import { storable } from '../../../model/secrets.ts'
import type { Say } from '../../client.ts'
import { detailLine } from '../../shared/records.ts'
import { optionsOf, readAnswers, readApproval, readRefusal } from './dialogs.ts'
import type { Effect, ParserState } from './state.ts'

export const WRITING_TOOLS = new Set(['Write', 'Edit', 'MultiEdit', 'NotebookEdit'])
export const SHELL_TOOLS = new Set(['Bash', 'PowerShell'])
/** Zed puts tools of its own in the place of the client's. The last two are the MCP file system server's. */
const WRITING_MCP_TOOL = /^mcp__(?:acp__(?:write|edit|multi-edit)|\w*filesystem\w*__(?:write|edit)_file)$/i
const SHELL_MCP_TOOL = 'mcp__acp__Bash'
const ASKING_TOOLS = new Map<string, WaitReason>([
  ['mcp__conductor__AskUserQuestion', 'question'],
  ['AskUserQuestion', 'question'],
  ['ExitPlanMode', 'plan'],
])
export function startCall(block: Json, state: ParserState, say: Say): void {
  const [id, name] = [string(block.id), string(block.name)]
  if (!id || !name) return
  const input = object(block.input)
  say({ type: 'toolStarted', id, name, detail: detailLine(input), asks: ASKING_TOOLS.get(name) })

  const command = (SHELL_TOOLS.has(name) || name === SHELL_MCP_TOOL) && string(input.command)
  if (command) say({ type: 'commandRun', command })
  else if (name === 'TodoWrite') readTodos(input, say)
  else if (name === 'TaskUpdate') readTaskUpdate(input, say)

  const effect = effectOf(name, input)
  if (!effect) return
  state.effects = state.effects.filter(([call]) => call !== id)
  if (state.effects.push([id, effect]) > LIMITS.openTools) state.effects.shift()
}

/** False when the row holds no result. */
export function readResults(row: Json, state: ParserState, say: Say): boolean {
  const blocks = objects(object(row.message).content)
  if (!blocks.some((block) => block.type === 'tool_result')) return false
  for (const block of blocks) {
    if (block.type === 'tool_result') endCall(block, row, state, say)
    else if (block.type === 'text' && row.isMeta !== true) readApproval(block, say)
  }
  readShellEdits(object(object(row.toolUseResult).bashEditDiff), say)
  return true
}

/** What the client saw change during a command. `shared` says that something else was at work there too. */
function readShellEdits({ changedFiles, files, shared }: Json, say: Say): void {
  if (shared === true || !(changedFiles ?? files)) return
  const paths: unknown[] = Array.isArray(changedFiles) ? changedFiles : objects(files).map(({ filePath }) => filePath)
  for (const path of paths) if (string(path)) say({ type: 'fileWritten', path: String(path) })
}

function endCall(result: Json, row: Json, state: ParserState, say: Say): void {
  const id = string(result.tool_use_id)
  if (!id) return
  const failed = result.is_error === true
  say({ type: 'toolEnded', id, failed })

  const index = state.effects.findIndex(([call]) => call === id)
  const effect = index < 0 ? undefined : state.effects.splice(index, 1)[0]?.[1]
  if (failed) readRefusal(result, row, effect?.offers, say)
  if (!effect || failed) return
  if (effect.offers) readAnswers(result, row, effect.offers, say)
  if (effect.writes) say({ type: 'fileWritten', path: effect.writes })
  const task = effect.addsTask && string(object(object(row.toolUseResult).task).id)
  if (task) say({ type: 'todoChanged', id: task, content: effect.addsTask, status: 'pending' })
}

function effectOf(name: string, input: Json): Effect | undefined {
  if (name === 'TaskCreate') return { addsTask: storable(string(input.subject) ?? '', LIMITS.titleChars) }
  if (ASKING_TOOLS.get(name) === 'question') return { offers: optionsOf(input) }
  const writes = WRITING_TOOLS.has(name) || (WRITING_MCP_TOOL.test(name) && input.dryRun !== true)
  const path = writes && string(input.file_path ?? input.notebook_path ?? input.abs_path ?? input.path)
  return path && path.length <= LIMITS.pathChars ? { writes: path } : undefined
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
