// The tools of Gemini CLI, and of Qwen Code, which began as its fork.

import { type Change, type SessionEvent, type Todo, todoStatus, type WaitReason } from '../../model/events.ts'
import { type Json, object, objects, string } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { askedIn } from './asked.ts'
import { fromArguments, fromContent, fromUncut, rewritten } from './changes.ts'
import { type CallResult, shellEnd } from './gemini-shell.ts'
import { SHELL_TOOL, WRITING_TOOLS } from './gemini-status.ts'
import { callId, type DescribeCall } from './hook-events.ts'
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

/** A call with no result yet. It is stored between reads. */
export interface OpenCall {
  id: string
  /** Names its work. Some models number their calls from 1 in each reply. */
  workId: string
  isCommand: boolean
  /** The file that it would write. */
  target: string | undefined
}

export function openCall(id: string, workId: string, name: string, args: Json): OpenCall {
  return { id, workId, isCommand: name === SHELL_TOOL && Boolean(string(args.command)), target: targetOf(name, args) }
}

export function callStarted(call: OpenCall, name: string, args: Json): SessionEvent[] {
  const asked = askedIn(ASKING_TOOLS.get(name), args)
  return [{ type: 'toolStarted', id: call.id, name, ...describe(name, args) }, ...asked, ...intentOf(call, name, args)]
}

export function callEnded(call: OpenCall, result: CallResult): SessionEvent[] {
  const failed = result.status !== 'success'
  return [{ type: 'toolEnded', id: call.id, failed, output: result.text }, ...workOf(call, result)]
}

/** The whole text of the plan's file, after a call that wrote or edited it. */
export function planWritten({ target }: OpenCall, args: Json, { status, display }: CallResult): string | undefined {
  const { filePath, newContent } = object(display)
  const isPlan = status === 'success' && target && OWN_FILE.test(string(filePath) ?? target)
  return isPlan ? string(newContent ?? args.content) : undefined
}

/** What the model was sent, out of the `functionResponse` of a call. */
export function responseText(functionResponse: unknown): string | undefined {
  const { output, error, content } = object(object(functionResponse).response)
  return string(output) ?? string(error) ?? string(textsOf(content).join('\n'))
}

/** The file that a call is about to write. */
function targetOf(name: string, args: Json): string | undefined {
  const path = WRITING_TOOLS.has(name) ? string(args.file_path ?? args.notebook_path) : undefined
  return path && path.length <= LIMITS.pathChars ? path : undefined
}

function workOf({ workId: id, isCommand, target }: OpenCall, result: CallResult): SessionEvent[] {
  if (isCommand) return [{ type: 'commandEnded', id, ...shellEnd(result) }]
  // A call that was refused has a diff too. The result's own path is absolute, where it has one.
  const display = object(result.display)
  const path = result.status === 'success' && target && (string(display.filePath) ?? target)
  const isNew = display.isNewFile === true || display.originalContent === null || undefined
  return path && !OWN_FILE.test(path) ? [{ type: 'fileWritten', id, path, change: changeShown(display), isNew }] : []
}

/** The diff leaves out changes of white space. Qwen Code puts a stand-in in the place of one that is long. */
function changeShown(display: Json): Change | undefined {
  const { fileDiff, fileDiffTruncated, truncatedForSession, originalContent: before, newContent: after } = display
  const change = fileDiffTruncated === true ? undefined : fromUncut(string(fileDiff))
  const hasBoth = typeof before === 'string' && typeof after === 'string' && truncatedForSession !== true
  return change ?? (hasBoth ? rewritten(before, after) : undefined)
}

export const describeHookedCall: DescribeCall = (name, args, payload) => {
  const { llmContent, returnDisplay: display, error } = object(payload.tool_response)
  const id = callId(payload)
  const call = openCall(id, id, name, args)
  const text = string(textsOf(llmContent).join('\n')) ?? string(object(error).message) ?? string(payload.error)
  const ended = (status: string): SessionEvent[] => [
    ...intentOf(call, name, args),
    ...workOf(call, { status, text, display }),
  ]
  const failure = payload.is_interrupt === true ? 'cancelled' : 'error'
  return { ...describe(name, args), effects: ended('success'), whenFailed: call.isCommand ? ended(failure) : [] }
}

/** The texts of a message, which is a string or a list of parts, without the model's thoughts. */
export function textsOf(content: unknown): string[] {
  return [content]
    .flat()
    .flatMap((part) => string(part) ?? ((!object(part).thought && string(object(part).text)) || []))
}

function describe(name: string, args: Json): { detail: string; asks: WaitReason | undefined } {
  return { detail: detailLine(args, DETAIL_KEYS), asks: ASKING_TOOLS.get(name) }
}

function intentOf({ workId: id, isCommand, target }: OpenCall, name: string, args: Json): SessionEvent[] {
  const cwd = string(args.dir_path ?? args.directory)
  if (isCommand) return [{ type: 'commandRun', id, command: String(args.command), cwd }]
  const isProposal = target && !OWN_FILE.test(target)
  const change = isProposal && (fromContent(args.content) ?? fromArguments([args], 'old_string', 'new_string'))
  if (change) return [{ type: 'editProposed', id, path: target, change }]
  return TODO_TOOLS.has(name) ? [{ type: 'todos', todos: objects(args.todos).flatMap(todoOf) }] : []
}

function todoOf({ content, description, status }: Json): Todo | [] {
  const text = string(content ?? description)
  return text && status !== 'cancelled' ? { content: text, status: todoStatus(status) } : []
}
