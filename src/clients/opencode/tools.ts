// What a call means. Version 2 renamed some tools and their arguments, and its copies of older sessions have the old names.

import { type SessionEvent, todoStatus, type WaitReason } from '../../model/events.ts'
import { type Json, number, object, objects, string, time } from '../../model/json.ts'
import { needsOutput } from '../../model/work/fold.ts'
import { askedIn } from '../shared/asked.ts'
import { editEvents, type PatchedFile } from '../shared/changes.ts'
import { type CommandEnd, exited } from '../shared/commands.ts'
import { filesEdited } from './edits.ts'

const SHELLS = new Set<unknown>(['bash', 'shell'])

const REFUSAL =
  /^(?:Error: )?The user (?:rejected permission to use this specific tool call|declined this tool call|dismissed this question|(has specified a rule))( with the following feedback: )?/
/** Version 2 gives these the same type as the words of a refusal: a rule, a policy, or a run with nobody to ask. */
const NOT_THE_USERS =
  /^(Permission denied: |Permission \S+ needs approval, and nobody|Blocked by .{1,200} policy$|This non-interactive run cannot )/
const CUT_SHORT = /\b(?:aborted|interrupted|cancelled|timed out)\b/i
/** OpenCode's words to the model, after a command's output. */
const SHELL_NOTES = /\n\n<(?:bash|shell)_metadata>\n[^<]*<\/(?:bash|shell)_metadata>$/

/** Why a call did not run. A refusal with no words `stops` the turn. */
function refusalIn(error: unknown): Json | undefined {
  if (!error) return undefined
  const { type, message = error } = object(error)
  const text = string(message) ?? ''
  if (type === 'permission.rejected') return NOT_THE_USERS.test(text) ? {} : { words: text }
  const [start, byRule, hasWords] = REFUSAL.exec(text) ?? []
  if (!start) return undefined
  return hasWords ? { words: text.slice(start.length) } : { stops: !byRule }
}

export const endsTurn = ({ state }: Json): boolean => object(object(state).refusal).stops === true

/** All that this file reads of a call's state. `withOutput` keeps the output that perch itself has no use for. */
export function stateWithoutBulk(name: unknown, state: Json, withOutput: boolean | undefined): Json {
  const [input, metadata] = [object(state.input), object(state.metadata)]
  const { command, questions, filePath, path, workdir, pattern, url, description, todos } = input
  const refusal = refusalIn(state.error)
  const error = string(object(state.error).message ?? state.error)
  const end = SHELLS.has(name) && string(command) ? commandEnd(state, refusal, error) : undefined
  if (end?.result === 'ok' && !withOutput && !needsOutput(String(command))) end.output = undefined
  return {
    ...{ status: state.status, time: state.time, refusal, end },
    input: { command, questions, filePath, path, workdir, pattern, url, description, todos },
    metadata: state.metadata && { exit: metadata.exit, answers: metadata.answers },
    files: state.status === 'completed' ? filesEdited(name, input, metadata) : [],
    output: withOutput ? (string(state.output) ?? error) : undefined,
  }
}

/** A call is `completed` whatever its command's exit code. */
function commandEnd(state: Json, refusal: Json | undefined, error: string | undefined): CommandEnd {
  if (refusal) return { result: 'refused' }
  // Any other error is that of bad arguments or a missing folder.
  if (state.status === 'error') return { result: CUT_SHORT.test(error ?? '') ? 'unfinished' : 'refused' }
  if (state.status !== 'completed') return { result: 'unfinished' }
  return shellEnd(object(state.metadata), string(state.output))
}

/** From the fields that a call, a typed command and the notice of a background command have in common. */
export function shellEnd({ exit, signal, timeout, killed, status }: Json, text: string | undefined): CommandEnd {
  const output = text?.replace(SHELL_NOTES, '').replace(/^\(no output\)$/, '')
  const isCutShort =
    exit === null || signal || timeout === true || killed || /^(?:running|killed|timeout)$/.test(string(status) ?? '')
  if (isCutShort) return { result: 'unfinished', output }
  const code = number(exit)
  return code === undefined ? { result: undefined, output } : exited(code, output)
}

/** Some models number their calls from 1 in each reply. A message has the same time in each of OpenCode's stores. */
export const workIdOf = (call: unknown, messageAt: number | undefined): string => `${messageAt} ${string(call) ?? ''}`

export function toolEvents(part: Json, messageAt: number | undefined): SessionEvent[] {
  const state = object(part.state)
  // The model is still writing the call.
  if (state.status === 'pending') return []
  const [id, name, input] = [string(part.callID) ?? '', string(part.tool) ?? 'tool', object(state.input)]
  const at = time(object(state.time).start) ?? messageAt
  const workId = workIdOf(id, messageAt)
  const command = SHELLS.has(name) ? string(input.command) : undefined
  const asked = objects(input.questions)[0]?.question
  const detail = [command, asked, input.filePath, input.pattern, input.path, input.url, input.description].find(string)
  const asks = askedBy(name, state)

  const events: SessionEvent[] = [
    { type: 'toolStarted', id, name, detail: string(detail) ?? '', ...(asks && { asks }), at },
    ...askedIn(asks, input).map((event) => ({ ...event, at })),
  ]
  if (command && !asks) events.push({ type: 'commandRun', id: workId, command, cwd: string(input.workdir), at })
  if (state.status === 'running') return events
  const failed = state.status !== 'completed' || (Boolean(command) && Boolean(object(state.metadata).exit))
  const ended: SessionEvent[] = [{ type: 'toolEnded', id, failed, output: string(state.output) }]
  if (command) ended.push({ type: 'commandEnded', id: workId, ...(state.end as CommandEnd) })
  if (!failed) ended.push(...effects(name, state), ...editEvents(workId, state.files as PatchedFile[]))
  const words = string(object(state.refusal).words)
  if (words) ended.push({ type: 'prompt', text: words, inDialog: true })
  return [...events, ...ended.map((event) => ({ ...event, at: time(object(state.time).end) ?? at }))]
}

/** In version 1, a command gets its metadata when it starts, which is after any approval. */
function askedBy(name: string, { status, metadata }: Json): WaitReason | undefined {
  if (name === 'question') return 'question'
  if (name === 'plan_exit') return 'plan'
  return name === 'bash' && status === 'running' && !metadata ? 'permission' : undefined
}

function effects(name: string, state: Json): SessionEvent[] {
  const input = object(state.input)
  if (name === 'question') return answers(objects(input.questions), object(state.metadata).answers)
  if (name === 'todowrite') {
    const kept = objects(input.todos).filter(({ status }) => status !== 'cancelled')
    const todos = kept.map(({ content, status }) => ({ content: string(content) ?? '', status: todoStatus(status) }))
    return [{ type: 'todos', todos }]
  }
  return []
}

/** Each question has a list of answers. One that is not the label of an option was typed. */
function answers(questions: Json[], given: unknown): SessionEvent[] {
  return (Array.isArray(given) ? given : []).flatMap((list, index) => {
    const labels = objects(questions[index]?.options).map(({ label }) => label)
    return strings(list).map(
      (text): SessionEvent =>
        labels.includes(text) ? { type: 'note', subkind: 'choice', text } : { type: 'prompt', text, inDialog: true },
    )
  })
}

const strings = (list: unknown): string[] => (Array.isArray(list) ? list.flatMap((each) => string(each) ?? []) : [])
