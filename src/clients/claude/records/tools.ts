// What a tool call means. An edit or a new task counts only once its result says that it worked.

import { type SessionEvent, todoStatus, type WaitReason } from '../../../model/events.ts'
import { type Json, object, objects, string } from '../../../model/json.ts'
import { LIMITS } from '../../../model/limits.ts'
import { absolute } from '../../../model/paths.ts'
import { storable } from '../../../model/secrets.ts'
import { needsOutput } from '../../../model/work/fold.ts'
import type { Say } from '../../client.ts'
import { askedIn } from '../../shared/asked.ts'
import { detailLine, textOf } from '../../shared/records.ts'
import { endCommand, readPoll } from './commands.ts'
import { optionsOf, readAnswers, readApproval, readRefusal } from './dialogs.ts'
import { awaitsPatch, proposedChange, readShellEdits, recordedChange } from './edits.ts'
import type { Effect, ParserState } from './state.ts'

export const WRITING_TOOLS = new Set(['Write', 'Edit', 'MultiEdit', 'NotebookEdit'])
export const SHELL_TOOLS = new Set(['Bash', 'PowerShell'])
/** Zed puts tools of its own in the place of the client's. The last two are the MCP file system server's. */
const WRITING_MCP_TOOL = /^mcp__(?:acp__(?:write|edit|multi-edit)|\w*filesystem\w*__(?:write|edit)_file)$/i
/** Zed's and Cowork's. */
const SHELL_MCP_TOOLS = new Set(['mcp__acp__Bash', 'mcp__workspace__bash'])
const POLLING_TOOLS = new Set(['TaskOutput', 'BashOutput', 'BashOutputTool'])
/** Qoder's. */
const DELETING_TOOL = 'delete_file'
const ASKING_TOOLS = new Map<string, WaitReason>([
  ['mcp__conductor__AskUserQuestion', 'question'],
  ['AskUserQuestion', 'question'],
  ['ExitPlanMode', 'plan'],
])

export const writesFiles = (name: unknown): boolean =>
  typeof name === 'string' && (WRITING_TOOLS.has(name) || WRITING_MCP_TOOL.test(name))

export function startCall(block: Json, row: Json, state: ParserState, say: Say): void {
  const [id, name] = [string(block.id), string(block.name)]
  if (!id || !name) return
  const input = object(block.input)
  const asks = ASKING_TOOLS.get(name)
  say({ type: 'toolStarted', id, name, detail: detailLine(input), asks })
  for (const event of askedIn(asks, input)) say(event)

  const command = (SHELL_TOOLS.has(name) || SHELL_MCP_TOOLS.has(name)) && string(input.command)
  const effect = command
    ? startCommand({ type: 'commandRun', id, command, cwd: folderOf(input, row) }, say)
    : effectOf(name, input)
  if (name === 'TodoWrite') readTodos(input, say)
  else if (name === 'TaskUpdate') readTaskUpdate(input, say)

  if (!effect) return
  const change = effect.writes && !awaitsPatch(name, row, state) && proposedChange(input)
  if (change && effect.writes) say({ type: 'editProposed', id, path: effect.writes, change })
  state.effects = state.effects.filter(([call]) => call !== id)
  if (state.effects.push([id, effect]) > LIMITS.openTools) state.effects.shift()
}

function startCommand(run: Extract<SessionEvent, { type: 'commandRun' }>, say: Say): Effect {
  say(run)
  return { runs: (run.needsOutput ?? needsOutput(run.command)) ? 'forOutput' : 'forResult' }
}

/** A row's folder follows `cd`. Qoder's tool also takes one. */
function folderOf({ dir_path }: Json, { cwd }: Json): string | undefined {
  return string(dir_path) ? absolute(string(cwd), String(dir_path)) : string(cwd)
}

export function holdsResult({ type, message }: Json): boolean {
  return type === 'user' && objects(object(message).content).some((block) => block.type === 'tool_result')
}

export function readResults(row: Json, state: ParserState, say: Say): void {
  const blocks = objects(object(row.message).content)
  // A row's details cannot be told to belong to one of several results.
  const isShared = blocks.length > 1 && blocks.filter((block) => block.type === 'tool_result').length > 1
  for (const block of blocks) {
    if (block.type === 'tool_result') endCall(block, isShared ? { ...row, toolUseResult: undefined } : row, state, say)
    else if (block.type === 'text' && row.isMeta !== true) readApproval(block, say)
  }
}

function endCall(result: Json, row: Json, state: ParserState, say: Say): void {
  const id = string(result.tool_use_id)
  if (!id) return
  const failed = result.is_error === true
  const index = state.effects.findIndex(([call]) => call === id)
  const effect = index < 0 ? undefined : state.effects.splice(index, 1)[0]?.[1]
  const details = object(row.toolUseResult)
  if (!failed && !row.toolUseResult) state.lacksDetails = true

  const endsJob = effect?.polls && !failed && readPoll(result, row, state, say)
  say({ type: 'toolEnded', id, failed, output: effect?.runs || endsJob ? undefined : textOf(result.content) })
  if (effect?.runs) {
    readShellEdits(id, details, say)
    endCommand(id, result, row, state, say)
  }
  if (failed) readRefusal(result, row, effect?.offers, say)
  if (!effect || failed) return
  if (effect.offers) readAnswers(result, row, effect.offers, say)
  const isNew = details.type === 'create' || undefined
  if (effect.writes) say({ type: 'fileWritten', id, path: effect.writes, change: recordedChange(details), isNew })
  if (effect.deletes) say({ type: 'fileDeleted', id, path: effect.deletes })
  const task = effect.addsTask && string(object(details.task).id)
  if (task) say({ type: 'todoChanged', id: task, content: effect.addsTask, status: 'pending' })
}

function effectOf(name: string, input: Json): Effect | undefined {
  if (name === 'TaskCreate') return { addsTask: storable(string(input.subject) ?? '', LIMITS.titleChars) }
  if (ASKING_TOOLS.get(name) === 'question') return { offers: optionsOf(input) }
  if (POLLING_TOOLS.has(name)) return { polls: true }
  const writes = writesFiles(name) && input.dryRun !== true
  const path =
    (writes || name === DELETING_TOOL) && string(input.file_path ?? input.notebook_path ?? input.abs_path ?? input.path)
  if (!path || path.length > LIMITS.pathChars) return undefined
  return writes ? { writes: path } : { deletes: path }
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
