// What a call means. The tools' names and inputs differ by version and by model.

import { todoStatus } from '../../model/events.ts'
import { type Json, object, objects, string } from '../../model/json.ts'
import type { Say } from '../client.ts'
import { patchedFiles } from '../shared/patch.ts'

const WRITING_TOOLS = new Set(
  'Write StrReplace MultiStrReplace Edit MultiEdit EditNotebook write search_replace edit_file edit_notebook'.split(
    ' ',
  ),
)
const PATCH_TOOLS = new Set(['ApplyPatch', 'apply_patch'])
const SHELL_TOOLS = new Set(['Shell', 'run_terminal_cmd'])
const TODO_TOOLS = new Set(['TodoWrite', 'todo_write'])
export const ABSOLUTE = /^(?:\/|[a-z]:[\\/])/i
export const PATH_KEYS = ['path', 'file_path', 'target_file', 'target_notebook']

/** A patch is a call's whole input, or one field of it. */
export function filesWrittenBy(name: string, input: unknown): string[] {
  if (!WRITING_TOOLS.has(name) && !PATCH_TOOLS.has(name)) return []
  const fields = object(input)
  const named = PATH_KEYS.flatMap((key) => string(fields[key]) ?? []).slice(0, 1)
  if (named.length > 0 || !PATCH_TOOLS.has(name)) return named
  const patch = string(input) ?? string(fields.patch ?? fields.input) ?? ''
  return patchedFiles(patch).map((path) => path.trim())
}

export function readInput(name: string, input: Json, say: Say): void {
  const command = SHELL_TOOLS.has(name) && string(input.command)
  if (command) say({ type: 'commandRun', command })
  if (TODO_TOOLS.has(name)) readTodos(input, say)
}

function readTodos({ todos, merge }: Json, say: Say): void {
  if (!Array.isArray(todos)) return
  if (merge !== true) say({ type: 'todos', todos: [] })
  for (const { id, content, status } of objects(todos)) {
    const state = status === 'cancelled' ? 'deleted' : todoStatus(status)
    if (string(id)) say({ type: 'todoChanged', id: String(id), content: string(content), status: state })
  }
}
