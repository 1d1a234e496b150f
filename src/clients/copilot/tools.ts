// What a call of a tool means, in every layout.

import type { SessionEvent, WaitReason } from '../../model/events.ts'
import { object, string } from '../../model/json.ts'
import { detailLine, patchedFiles } from '../shared/records.ts'

const SHELL_TOOLS = new Set(['bash', 'powershell', 'local_shell'])
/** `str_replace_editor` was once all of the others, and `view` too. */
const EDIT_TOOLS = new Set(['edit', 'create', 'str_replace', 'insert', 'undo_edit', 'str_replace_editor'])
const ASKING_TOOLS = new Map<string, WaitReason>([
  ['ask_user', 'question'],
  ['exit_plan_mode', 'plan'],
])
/** The arguments that say most about a call, best first. */
const DETAIL_KEYS = [
  'command',
  'pattern',
  'path',
  'url',
  'message',
  'question',
  'summary',
  'description',
  'query',
  'skill',
]
const PATCH_FILE = /^\*\*\* \w+ File: (.+)/m

export function started(id: string, name: string, input: unknown): SessionEvent[] {
  const detail = detailOf(name, input)
  return [{ type: 'toolStarted', id, name, detail, asks: ASKING_TOOLS.get(name) }, ...commandRun(name, input)]
}

export function commandRun(name: string, input: unknown): SessionEvent[] {
  const command = SHELL_TOOLS.has(name) && string(object(input).command)
  return command ? [{ type: 'commandRun', command }] : []
}

/** The files that the call writes if it succeeds. */
export function pathsOf(name: string, input: unknown): string[] {
  if (name === 'apply_patch') return patchedFiles(patchOf(input)).map((path) => path.trim())
  const { command, path } = object(input)
  const written = EDIT_TOOLS.has(name) && command !== 'view' && string(path)
  return written ? [written] : []
}

function detailOf(name: string, input: unknown): string {
  if (name === 'apply_patch') return PATCH_FILE.exec(patchOf(input))?.[1] ?? ''
  return detailLine(object(input), EDIT_TOOLS.has(name) ? ['path'] : DETAIL_KEYS)
}

/** The patch is the arguments, or one of them where the model cannot send free text. */
function patchOf(input: unknown): string {
  return string(input) ?? string(object(input).input) ?? string(object(input).patch) ?? ''
}
