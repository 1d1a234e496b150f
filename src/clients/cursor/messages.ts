// What a message means, in a transcript or in the chat store.

import { todoStatus, type WaitReason } from '../../model/events.ts'
import { type Json, object, objects, string } from '../../model/json.ts'
import type { Say } from '../client.ts'
import { askedIn } from '../shared/asked.ts'
import { editEvents, fromArguments, fromContent, fromPatch, type PatchedFile } from '../shared/changes.ts'
import { blocksOf, detailLine, textOf } from '../shared/records.ts'
import { type CallResult, commandEnd } from './results.ts'
import { sentByClient, userText } from './typed.ts'

export interface Calls {
  /** How many the last message made. They are over when another comes. */
  open: number
  /** The chat has a prompt, or is known to have begun without one. */
  begun?: boolean
  /** How many the chat has had. A transcript gives a call no id, so its number names its work. */
  count?: number
  /** In the chat store: what the open ones gave. */
  outputs?: (string | undefined)[] | undefined
}

type Results = Map<unknown, CallResult>

const ROLES = new Set<unknown>(['user', 'assistant', 'system', 'tool'])
const BLOCKS = new Set<unknown>(
  'text tool_use tool_result tool-call tool-result reasoning redacted-reasoning thinking image file'.split(' '),
)
const REDACTED = '[REDACTED]'
const OMITTED = '[Oversize transcript blob omitted: '

/** `results` are those of its calls, by their ids. A transcript has none. */
export function readMessage(message: Json, calls: Calls, say: Say, results?: Results): void {
  const { role, content } = message
  if (!ROLES.has(role)) say({ type: 'unknown', name: string(role) ?? 'untyped', record: message })
  if (role !== 'user' && role !== 'assistant') return
  const blocks = blocksOf(content)
  const odd = blocks.find(({ type }) => !BLOCKS.has(type))
  if (odd) say({ type: 'unknown', name: `${role}/${string(odd.type) ?? 'untyped'}`, record: message })
  endCalls(calls, say)
  if (role === 'user') readUser(textOf(content), calls, say)
  else for (const block of blocks) readBlock(block, calls, say, results)
}

export function endCalls(calls: Calls, say: Say): void {
  for (let call = 0; call < calls.open; call++) {
    say({ type: 'toolEnded', id: String(call), output: calls.outputs?.[call] })
  }
  calls.open = 0
  calls.outputs = undefined
}

function readUser(whole: string, calls: Calls, say: Say): void {
  const { text, at } = userText(whole)
  if (!text) return
  const sent = sentByClient(text)
  if (!sent) say({ type: 'prompt', text, at })
  else if (sent.name) say({ type: 'note', subkind: 'approvedPlan', text: sent.name, at })
  // A plan can be built in a chat of its own.
  if (sent && !calls.begun) say({ type: 'context', unprompted: true, at })
  if (sent?.name && !calls.begun) say({ type: 'renamed', title: sent.name.replace(/^#+ /, '') })
  calls.begun = true
  // The timestamp is only to the minute, so the turn's start is left to the file's time.
  say({ type: 'turnStarted' })
}

function readBlock(block: Json, calls: Calls, say: Say, results: Results | undefined): void {
  if (block.type === 'text') say({ type: 'reply', text: replyOf(block), mayEndTurn: calls.open === 0 })
  const name = (block.type === 'tool_use' || block.type === 'tool-call') && string(block.name ?? block.toolName)
  if (!name) return
  const input = block.input ?? block.args
  const [fields, files, result] = [object(input), filesOf(name, input), results?.get(block.toolCallId)]
  say({ type: 'toolStarted', id: String(calls.open++), name, detail: files[0]?.path ?? detailLine(fields) })
  if (results) calls.outputs = [...(calls.outputs ?? []), result?.text]
  calls.count = (calls.count ?? 0) + 1
  const id = `call ${calls.count}`
  const command = SHELL_TOOLS.has(name) && string(fields.command)
  if (command) say({ type: 'commandRun', id: results && id, command, cwd: string(fields.working_directory) })
  if (command && result) say({ type: 'commandEnded', id, ...commandEnd(result) })
  askedIn(ASKING_TOOLS.get(name), fields).forEach(say)
  if (TODO_TOOLS.has(name)) readTodos(fields, say)
  if (!result?.failed) editEvents(id, files).forEach(say)
}

/** Without the placeholders that stand for hidden reasoning and for a message too large to keep. */
function replyOf(block: Json): string {
  let text = string(block.text)?.trimEnd() ?? ''
  while (text.endsWith(REDACTED)) text = text.slice(0, -REDACTED.length).trimEnd()
  return text.startsWith(OMITTED) ? '' : text
}

// What a call means. The tools' names and inputs differ by version and by model.

const WRITING_TOOLS = new Set(
  'Write StrReplace MultiStrReplace Edit MultiEdit EditNotebook write search_replace edit_file edit_notebook'.split(
    ' ',
  ),
)
const PATCH_TOOLS = new Set(['ApplyPatch', 'apply_patch'])
const DELETING_TOOLS = new Set(['Delete', 'delete_file'])
const SHELL_TOOLS = new Set(['Shell', 'run_terminal_cmd'])
const ASKING_TOOLS = new Map<string, WaitReason>([
  ['AskQuestion', 'question'],
  ['ask_question', 'question'],
  ['CreatePlan', 'plan'],
  ['create_plan', 'plan'],
])
const TODO_TOOLS = new Set(['TodoWrite', 'todo_write'])
export const ABSOLUTE = /^(?:\/|[a-z]:[\\/])/i
export const PATH_KEYS = ['path', 'file_path', 'target_file', 'target_notebook']

/** A patch is a call's whole input, or one field of it. */
function filesOf(name: string, input: unknown): PatchedFile[] {
  const fields = object(input)
  const [path] = PATH_KEYS.flatMap((key) => string(fields[key]) ?? [])
  if (PATCH_TOOLS.has(name)) {
    const files = fromPatch(string(input) ?? string(fields.patch ?? fields.patch_content ?? fields.input) ?? '')
    return path ? [{ ...(files.length === 1 && files[0]), path }] : files
  }
  if (path && DELETING_TOOLS.has(name)) return [{ path, isDeleted: true }]
  if (!path || !WRITING_TOOLS.has(name)) return []
  const edits = Array.isArray(fields.edits) ? fields.edits : [fields]
  return [
    {
      path,
      change: fromContent(fields.contents ?? fields.content) ?? fromArguments(edits, 'old_string', 'new_string'),
    },
  ]
}

function readTodos({ todos, merge }: Json, say: Say): void {
  if (!Array.isArray(todos)) return
  if (merge !== true) say({ type: 'todos', todos: [] })
  for (const { id, content, status } of objects(todos)) {
    const known = status === 'cancelled' ? 'deleted' : todoStatus(status)
    if (string(id)) say({ type: 'todoChanged', id: String(id), content: string(content), status: known })
  }
}
