// Tool calls, and the commands and edits that come of them.

import { type Json, object, objects, parseObject, string } from '../../../model/json.ts'
import { LIMITS } from '../../../model/limits.ts'
import { absolute } from '../../../model/paths.ts'
import { storable } from '../../../model/secrets.ts'
import type { Say } from '../../client.ts'
import { patchedFiles } from '../../shared/records.ts'
import type { Handler, ParserState } from './state.ts'
import { keyOf } from './state.ts'
import {
  type Call,
  changedFiles,
  commandText,
  describeCall,
  folderEntered,
  outputText,
  scriptCommands,
} from './tools.ts'

const PATCH_APPLIED = 'Success. Updated the following files'
const NOT_RUN = /^(aborted|.{0,40}rejected by user)/i

export const callStarted: Handler = (payload, state, say) => {
  const id = string(payload.call_id)
  // A call that is written after its turn was interrupted must not start that turn again.
  if (!id || state.ended) return
  const call = describeCall(payload)
  const { name, detail, asks, todos } = call
  say({ type: 'toolStarted', id, name, detail, ...(asks && { asks }) })
  if (todos) say({ type: 'todos', todos })
  if (name.startsWith('request_user_input')) questionsAsked(id, payload, state)
  if (state.records !== 'all') noteIntent(id, call, state)
}

function noteIntent(id: string, { command, patch = command, script, workdir }: Call, state: ParserState): void {
  const patched = patchedFiles(patch ?? '')
  const folder = [workdir, command && folderEntered(command)].reduce(
    (from, to) => (to ? absolute(from, to) : from),
    state.cwd,
  )
  const files = state.records ? [] : patched.map((path) => absolute(folder, path))
  // Code mode came with records of patches, and pagination with records of commands.
  const scripted = script && !state.isPaginated ? scriptCommands(script) : []
  const commands = (command && patched.length === 0 ? [command] : scripted).map((each) =>
    storable(each, LIMITS.commandChars),
  )
  if (commands.length + files.length === 0) return
  const others = (state.intents ?? []).filter((each) => each.id !== id)
  state.intents = [...others, { id, commands, files }].slice(-LIMITS.openTools)
}

export const callEnded: Handler = (payload, state, say) => {
  const id = string(payload.call_id)
  if (!id) return
  questionsAnswered(id, payload.output, state, say)
  const intent = state.intents?.find((each) => each.id === id)
  if (intent) {
    state.intents = state.intents?.filter((each) => each !== intent)
    const output = outputText(payload.output)
    if (!NOT_RUN.test(output)) for (const command of intent.commands) say({ type: 'commandRun', command })
    if (output.includes(PATCH_APPLIED)) for (const path of intent.files) say({ type: 'fileWritten', path })
  }
  // In code mode a command does not bear its call's id, so a failure goes to the next result.
  say({ type: 'toolEnded', id, failed: state.toolFailed === true })
  state.toolFailed = false
}

export const commandEnded: Handler = ({ command, status, source }, state, say) => {
  // A line that the user ran with `!` is recorded also where the model's commands are not.
  if (source !== 'user_shell') {
    state.records = 'all'
    state.intents = undefined
  }
  if (status === 'failed' || status === 'declined') state.toolFailed = true
  const text = status !== 'declined' && commandText(command)
  if (text) say({ type: 'commandRun', command: text })
}

export const patchEnded: Handler = ({ changes, status, success }, state, say) => {
  const isApplied = status === 'completed' || success === true
  state.records ??= 'patches'
  state.intents = state.intents?.filter(({ files }) => files.length === 0)
  if (!isApplied) state.toolFailed = true
  if (isApplied) for (const path of changedFiles(changes)) say({ type: 'fileWritten', path })
}

export const needsFolder = ({ records, isPaginated }: ParserState): boolean => !records && !isPaginated

/** A session can be resumed in another folder than its first. */
export const folderNamed: Handler = ({ cwd }, state) => {
  if (needsFolder(state)) state.cwd = string(cwd)
}

// The model's questions. An option that was picked and words that were typed come back in the same list.

const NOTE = 'user_note: '
const OWN_OPTION = 'None of the above'

function questionsAsked(id: string, call: Json, state: ParserState): void {
  const questions = objects(parseObject(string(call.arguments))?.questions)
  const labels = questions
    .flatMap(({ options }) => (Array.isArray(options) ? options : []))
    .flatMap((option) => string(object(option).label ?? option) ?? [])
  state.options = [...(state.options ?? []), ...labels.slice(-LIMITS.todos).map(keyOf)].slice(-LIMITS.todos)
  if (call.name !== 'request_user_input') return
  const secret = questions.flatMap(({ id: name, isSecret }) => (isSecret === true && string(name)) || [])
  state.asked = [...(state.asked ?? []), { id, secret }].slice(-LIMITS.openTools)
}

function questionsAnswered(id: string, output: unknown, state: ParserState, say: Say): void {
  const asked = state.asked?.find((each) => each.id === id)
  if (!asked) return
  state.asked = state.asked?.filter((each) => each !== asked)
  for (const [name, given] of Object.entries(object(parseObject(outputText(output))?.answers))) {
    const { answers } = object(given)
    if (!Array.isArray(answers) || asked.secret.includes(name)) continue
    for (const answer of answers) if (typeof answer === 'string') sayAnswer(answer, state.options, say)
  }
}

export function sayAnswer(answer: string, options: string[] | undefined, say: Say): void {
  const isNote = answer.startsWith(NOTE)
  const text = (isNote ? answer.slice(NOTE.length) : answer).trim()
  if (!text || answer === OWN_OPTION) return
  say(!isNote && options?.includes(keyOf(text)) ? { type: 'note', text } : { type: 'prompt', text, inDialog: true })
}
