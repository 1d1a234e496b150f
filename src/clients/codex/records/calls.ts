// Tool calls, and the commands and edits that come of them.

import { string } from '../../../model/json.ts'
import { LIMITS } from '../../../model/limits.ts'
import { absolute } from '../../../model/paths.ts'
import { storable } from '../../../model/storable.ts'
import { patchedFiles } from '../../shared/patch.ts'
import { questionsAnswered, questionsAsked } from './questions.ts'
import type { Handler, ParserState } from './reading.ts'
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

export const callStarted: Handler = (payload, reading, say) => {
  const id = string(payload.call_id)
  // A call that is written after its turn was interrupted must not start that turn again.
  if (!id || reading.ended) return
  const call = describeCall(payload)
  const { name, detail, asks, todos } = call
  say({ type: 'toolStarted', id, name, detail, ...(asks && { asks }) })
  if (todos) say({ type: 'todos', todos })
  if (name.startsWith('request_user_input')) questionsAsked(id, payload, reading)
  if (reading.records !== 'all') noteIntent(id, call, reading)
}

function noteIntent(id: string, { command, patch = command, script, workdir }: Call, reading: ParserState): void {
  const patched = patchedFiles(patch ?? '')
  const folder = [workdir, command && folderEntered(command)].reduce(
    (from, to) => (to ? absolute(from, to) : from),
    reading.cwd,
  )
  const files = reading.records ? [] : patched.map((path) => absolute(folder, path))
  // Code mode came with records of patches, and pagination with records of commands.
  const scripted = script && !reading.isPaginated ? scriptCommands(script) : []
  const commands = (command && patched.length === 0 ? [command] : scripted).map((each) =>
    storable(each, LIMITS.commandChars),
  )
  if (commands.length + files.length === 0) return
  const others = (reading.intents ?? []).filter((each) => each.id !== id)
  reading.intents = [...others, { id, commands, files }].slice(-LIMITS.openTools)
}

export const callEnded: Handler = (payload, reading, say) => {
  const id = string(payload.call_id)
  if (!id) return
  questionsAnswered(id, payload.output, reading, say)
  const intent = reading.intents?.find((each) => each.id === id)
  if (intent) {
    reading.intents = reading.intents?.filter((each) => each !== intent)
    const output = outputText(payload.output)
    if (!NOT_RUN.test(output)) for (const command of intent.commands) say({ type: 'commandRun', command })
    if (output.includes(PATCH_APPLIED)) for (const path of intent.files) say({ type: 'fileWritten', path })
  }
  // In code mode a command does not bear its call's id, so a failure goes to the next result.
  say({ type: 'toolEnded', id, failed: reading.toolFailed === true })
  reading.toolFailed = false
}

export const commandEnded: Handler = ({ command, status, source }, reading, say) => {
  // A line that the user ran with `!` is recorded also where the model's commands are not.
  if (source !== 'user_shell') {
    reading.records = 'all'
    reading.intents = undefined
  }
  if (status === 'failed' || status === 'declined') reading.toolFailed = true
  const text = status !== 'declined' && commandText(command)
  if (text) say({ type: 'commandRun', command: text })
}

export const patchEnded: Handler = ({ changes, status, success }, reading, say) => {
  const isApplied = status === 'completed' || success === true
  reading.records ??= 'patches'
  reading.intents = reading.intents?.filter(({ files }) => files.length === 0)
  if (!isApplied) reading.toolFailed = true
  if (isApplied) for (const path of changedFiles(changes)) say({ type: 'fileWritten', path })
}

export const needsFolder = ({ records, isPaginated }: ParserState): boolean => !records && !isPaginated

/** A session can be resumed in another folder than its first. */
export const folderNamed: Handler = ({ cwd }, reading) => {
  if (needsFolder(reading)) reading.cwd = string(cwd)
}
