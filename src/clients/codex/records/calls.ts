// Tool calls, and the commands and edits that come of them.

import { type Json, object, objects, parseObject, string } from '../../../model/json.ts'
import { LIMITS } from '../../../model/limits.ts'
import { absolute } from '../../../model/paths.ts'
import { storableCommand } from '../../../model/work/secret-files.ts'
import type { Say } from '../../client.ts'
import { askedIn } from '../../shared/asked.ts'
import { editEvent, fromPatch, fromUnified, type PatchedFile, replaced } from '../../shared/changes.ts'
import { commandOfCall, readResult, scriptOutput, startCommand, startPoll } from './commands.ts'
import { printedIn } from './outputs.ts'
import type { Handler, ParserState } from './state.ts'
import { keyOf } from './state.ts'
import { type Call, describeCall, folderEntered, loneCommand, outputText, scriptCommands } from './tools.ts'

const PATCH_APPLIED = 'Success. Updated the following files'
const APPLIES_PATCH = /\bapply_?patch\b/
/** Codex applies such a patch itself, and runs no shell. */
const PATCH_START = /^\s*(?:cd [^\n;&|]+(?:&&|;|\n)\s*)?apply_?patch\b/
const PATCH_END = /\*\*\* End Patch\s*["']?\w*\s*$/

export const callStarted: Handler = (payload, state, say) => {
  const id = string(payload.call_id)
  // A call that is written after its turn was interrupted must not start that turn again.
  if (!id || state.ended) return
  const call = describeCall(payload)
  const { name, detail, asks, todos } = call
  say({ type: 'toolStarted', id, name, detail, ...(asks && { asks }) })
  if (todos) say({ type: 'todos', todos })
  if (name.startsWith('request_user_input')) questionsAsked(id, payload, state, say)
  if (call.polls !== undefined) startPoll(id, call.polls, state)
  noteWork(id, call, state, say)
}

function noteWork(id: string, call: Call, state: ParserState, say: Say): void {
  const { patch, script } = call
  const hasEvents = state.records === 'all'
  // Its event comes only once it has ended, and never if a rule refuses it.
  const { command, workdir } = (script && hasEvents && loneCommand(script)) || call
  const folder = workdir ? absolute(state.cwd, workdir) : state.cwd
  const hasPatch = command !== undefined && APPLIES_PATCH.test(command)
  const isOnlyPatch =
    hasPatch && PATCH_START.test(command) && (PATCH_END.test(command) || !command.includes('*** End Patch'))
  if (command && !isOnlyPatch)
    startCommand({ id, command, cwd: folder, inScript: script ? true : undefined }, state, say)

  // Code mode came with records of patches.
  const text = hasPatch ? command : needsPatchText(state) && patch
  const entered = hasPatch && folderEntered(command)
  const patched = text ? patchedBelow(entered ? absolute(folder, entered) : folder, text) : []
  for (const { path, change } of patched) if (change) say({ type: 'editProposed', id, path, change })
  const files = patched.map(({ change, ...file }) => file)
  const scripted = script && !hasEvents ? scriptCommands(script) : []
  const commands = scripted.map((each) => storableCommand(each, LIMITS.commandChars))
  if (commands.length + files.length === 0) return
  const others = (state.intents ?? []).filter((each) => each.id !== id)
  state.intents = [...others, { id, commands, files }].slice(-LIMITS.openTools)
}

export const needsPatchText = ({ records }: ParserState): boolean => !records

export function patchedBelow(folder: string | undefined, patch: string): PatchedFile[] {
  return fromPatch(patch).map(({ path, movedFrom, ...file }) => ({
    ...file,
    path: absolute(folder, path),
    ...(movedFrom && { movedFrom: absolute(folder, movedFrom) }),
  }))
}

export const callEnded: Handler = (payload, state, say) => {
  const id = string(payload.call_id)
  if (!id) return
  questionsAnswered(id, payload.output, state, say)
  const text = outputText(payload.output)
  const intent = state.intents?.find((each) => each.id === id)
  if (intent) state.intents = state.intents?.filter((each) => each !== intent)
  if (intent && text.includes(PATCH_APPLIED)) for (const file of intent.files) say(editEvent(id, file))

  const command = commandOfCall(id, state)
  let output: string | undefined
  if (command) readResult(command, payload.output, state, say)
  else if (text.startsWith('Script ') || intent?.commands.length)
    output = readScript(id, intent?.commands ?? [], payload.output, state, say)
  else output = printedIn(text).output
  // In code mode a command does not bear its call's id, so a failure goes to the next result.
  say({ type: 'toolEnded', id, failed: state.toolFailed === true, output })
  state.toolFailed = false
}

/** Gives the output that no command's event has. `commands` are those that have no records of their own. */
function readScript(call: string, commands: string[], output: unknown, state: ParserState, say: Say): string {
  const { chunks, rest, stopped } = scriptOutput(output)
  // The script is not run here, so only a lone command can be matched with what was printed.
  const [command, end] = [commands[0], chunks[0] ?? stopped]
  // Pagination came with events, so one may yet tell of a command that has not ended. A migrated rollout has none.
  const isTold = end?.result && !(state.isPaginated && end.result === 'unfinished')
  if (command && commands.length === 1 && chunks.length <= 1 && isTold && end.result) {
    say({ type: 'commandRun', id: call, command })
    say({ type: 'commandEnded', id: call, result: end.result, exitCode: end.exitCode, output: end.output })
    return end === stopped ? '' : rest
  }
  if (!stopped && !state.isPaginated) for (const each of commands) say({ type: 'commandRun', command: each })
  const untold = chunks.filter(({ exitCode }) => state.records !== 'all' || exitCode === undefined)
  return [...untold.map((chunk) => chunk.output), rest].filter(Boolean).join('\n')
}

export const patchEnded: Handler = ({ changes, status, success, call_id, id }, state, say) => {
  state.records ??= 'patches'
  const call = string(call_id ?? id)
  // In code mode the event does not bear its call's id.
  const isNamed = state.intents?.some((each) => each.id === call)
  state.intents = state.intents?.filter((each) => (isNamed ? each.id !== call : each.files.length === 0))
  if (status !== 'completed' && success !== true) {
    state.toolFailed = true
    return
  }
  for (const [path, change] of Object.entries(object(changes))) say(editEvent(call, changedFile(path, object(change))))
}

function changedFile(path: string, { type, content, unified_diff, move_path }: Json): PatchedFile {
  const [isDeleted, movedTo] = [type === 'delete', string(move_path)]
  const text = typeof content === 'string' ? content : undefined
  const whole = text === undefined ? undefined : isDeleted ? replaced([[text, '']]) : { content: text }
  const change = whole ?? fromUnified(string(unified_diff)) ?? (typeof unified_diff === 'string' && { diff: '' })
  const isNew = type === 'add' || undefined
  return { path: movedTo ?? path, ...(movedTo && { movedFrom: path }), isDeleted, isNew, ...(change && { change }) }
}

/** A session can be resumed in another folder than its first. */
export const folderNamed: Handler = ({ cwd }, state) => {
  state.cwd = string(cwd)?.slice(0, LIMITS.pathChars)
}

// The model's questions. An option that was picked and words that were typed come back in the same list.

const NOTE = 'user_note: '
const OWN_OPTION = 'None of the above'

function questionsAsked(id: string, call: Json, state: ParserState, say: Say): void {
  const questions = objects(parseObject(string(call.arguments))?.questions)
  for (const event of askedIn('question', { questions })) say(event)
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
  say(
    !isNote && options?.includes(keyOf(text))
      ? { type: 'note', subkind: 'choice', text }
      : { type: 'prompt', text, inDialog: true },
  )
}
