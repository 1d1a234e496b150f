// What a call of a tool means, in every layout.

import type { SessionEvent, WaitReason } from '../../model/events.ts'
import { object, string } from '../../model/json.ts'
import { askedIn } from '../shared/asked.ts'
import { detailLine } from '../shared/records.ts'
import { EDIT_TOOLS, patchOf } from './edits.ts'

const SHELL_TOOLS = new Set(['bash', 'powershell', 'local_shell'])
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
  const asks = ASKING_TOOLS.get(name)
  return [
    { type: 'toolStarted', id, name, detail, asks },
    ...askedIn(asks, object(input)),
    ...commandRun(id, name, input),
  ]
}

export function commandRun(id: string, name: string, input: unknown, byUser?: true): SessionEvent[] {
  const command = commandOf(name, input)
  return command ? [{ type: 'commandRun', id: id || undefined, command, ...(byUser && { byUser }) }] : []
}

export function commandOf(name: string, input: unknown): string | undefined {
  return SHELL_TOOLS.has(name) ? string(object(input).command) : undefined
}

function detailOf(name: string, input: unknown): string {
  if (name === 'apply_patch') return PATCH_FILE.exec(patchOf(input))?.[1] ?? ''
  return detailLine(object(input), EDIT_TOOLS.has(name) ? ['path'] : DETAIL_KEYS)
}
