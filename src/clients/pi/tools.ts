// What calls of tools mean. pi's own never ask: questions come from extensions, which put the answer in `details`.

import type { Change, SessionEvent } from '../../model/events.ts'
import { type Json, number, object, objects, string } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { askedIn } from '../shared/asked.ts'
import { fromArguments, fromContent, fromUnified } from '../shared/changes.ts'
import { type CommandEnd, exited } from '../shared/commands.ts'

const ASKING_TOOL = /(?:^|_)ask(?:_|$)|question/i

/** The last line of a command's error. Any other error is that of an extension that blocked it, or of bad arguments. */
const STATUS =
  /^(?:Error: )?(?:Command exited with code (-?\d+)|(?:Command|Operation) (?:aborted|timed out|terminated).*)$/
/** A line of `details.diff`: a sign, a line's number, and its text. */
const NUMBERED = /^([-+ ]) *\d+(?: |$)/

/** A call that runs a command, or else writes `path`. `workId` names its work. */
export interface Work {
  workId: string
  path?: string
}

export function workOf(workId: string, { name, arguments: input }: Json): Work | undefined {
  if (name === 'bash' || name === 'powershell') return string(object(input).command) ? { workId } : undefined
  const path = name === 'edit' || name === 'write' ? string(object(input).path) : undefined
  return path ? { workId, path: path.slice(0, LIMITS.pathChars) } : undefined
}

export function workStarted({ workId: id, path }: Work, input: Json): SessionEvent[] {
  if (!path) return [{ type: 'commandRun', id, command: String(input.command) }]
  const edits = Array.isArray(input.edits) ? input.edits : [input]
  const change = fromContent(input.content) ?? fromArguments(edits, 'oldText', 'newText')
  return change ? [{ type: 'editProposed', id, path: expanded(path), change }] : []
}

export function workEnded({ workId: id, path }: Work, failed: boolean, text: string, details: Json): SessionEvent[] {
  if (!path) return [{ type: 'commandEnded', id, ...(failed ? failureIn(text) : exited(0, printed(text))) }]
  const change = fromUnified(string(details.patch)) ?? fromNumbered(string(details.diff))
  return failed ? [] : [{ type: 'fileWritten', id, path: expanded(path), change }]
}

function failureIn(text: string): CommandEnd {
  const start = text.lastIndexOf('\n') + 1
  const [status, code] = STATUS.exec(text.slice(start)) ?? []
  const output = printed(text.slice(0, start).trimEnd())
  if (code) return exited(Number(code), output)
  return status ? { result: 'unfinished', output } : { result: 'refused' }
}

const printed = (text: string): string => (text === '(no output)' ? '' : text)

/** Older versions have only the diff that the screen shows, with `...` for the lines between hunks. */
function fromNumbered(shown: string | undefined): Change | undefined {
  const lines = shown?.split(/\r?\n/).map((line) => (NUMBERED.test(line) ? line.replace(NUMBERED, '$1') : '@@')) ?? []
  const hunks = ['@@', ...lines].filter((line, at, all) => line !== '@@' || (all[at + 1] ?? '@@') !== '@@')
  return hunks.length > 0 ? { diff: hunks.join('\n') } : undefined
}

/** pi drops a leading @ and expands ~. */
function expanded(path: string): string {
  const home = process.env.HOME ?? process.env.USERPROFILE ?? '~'
  return path.replace(/^@/, '').replace(/^~(?=[/\\])/, () => home)
}

/** A `!command` of the user's. It is written once it has ended. */
export function typedCommand(id: string, { command, output, exitCode, cancelled }: Json): SessionEvent[] {
  if (!string(command)) return []
  const code = cancelled === true ? undefined : number(exitCode)
  const end = code === undefined ? ({ result: 'unfinished' } as const) : exited(code, undefined)
  return [
    { type: 'commandRun', id, command: String(command), byUser: true },
    { type: 'commandEnded', id, ...end, output: string(output) },
  ]
}

/** A tool such as `codemode` calls others, and only its result lists them, with no output and any error cut short. */
export function nestedWork(id: string, { nestedCalls }: Json): SessionEvent[] {
  return objects(object(nestedCalls).calls).flatMap((call, index) => {
    const work = workOf(`${id} ${index}`, call)
    if (!work) return []
    const started = workStarted(work, object(call.arguments))
    if (call.status === 'ok') return [...started, ...workEnded(work, false, '', {})]
    if (work.path) return []
    if (call.status !== 'error') return started
    const end = failureIn(string(call.error) ?? '')
    return [
      ...started,
      { type: 'commandEnded', id: work.workId, ...(end.result === 'refused' ? { result: undefined } : end) },
    ]
  })
}

/** A tool with such a name may ask another model, so only one that offers options is taken to ask the user. */
export function questionsIn(name: string, input: Json): SessionEvent[] {
  const hasOptions = [input, ...objects(input.questions)].some(({ options }) => Array.isArray(options))
  return hasOptions && ASKING_TOOL.test(name) ? askedIn('question', input) : []
}

export function answersIn({ toolName, details }: Json): SessionEvent[] {
  if (!details || !ASKING_TOOL.test(string(toolName) ?? '')) return []
  const { answers, response } = object(details)
  return [object(details), object(response), ...objects(answers)].flatMap(wordsOf)
}

/** pi's examples mark a typed answer with `wasCustom`, and the packages with a `kind`. */
function wordsOf(each: Json): SessionEvent[] {
  const answer = each.answer ?? each.text ?? each.label
  const isTyped = each.wasCustom === true || each.kind === 'custom' || each.kind === 'freeform'
  const picked = [isTyped ? [] : answer, each.selections, each.selected].flat().flatMap((text) => string(text) ?? [])
  const typed = [isTyped && answer, each.comment, each.notes].flatMap((text) => string(text) ?? [])
  return [
    ...picked.map((text): SessionEvent => ({ type: 'note', subkind: 'choice', text })),
    ...typed.map((text): SessionEvent => ({ type: 'prompt', text, inDialog: true })),
  ]
}
