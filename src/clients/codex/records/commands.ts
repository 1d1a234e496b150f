// A command has up to three records: its call, the call's result and, in some versions, an event when it ends.
// The end is taken from whichever tells it first. In code mode only the event is a command's own.
import { fileURLToPath } from 'node:url'
import { type Json, number, object, objects, string } from '../../../model/json.ts'
import { LIMITS } from '../../../model/limits.ts'
import { storable } from '../../../model/secrets.ts'
import { needsOutput } from '../../../model/work/fold.ts'
import { shortDigest } from '../../../model/work/records.ts'
import type { Say } from '../../client.ts'
import { exited, type Printed, printedIn } from './outputs.ts'
import type { Handler, OpenCommand, ParserState } from './state.ts'
import { commandText } from './tools.ts'

const ENDED_KEPT = 8

export function startCommand(id: string, command: string, cwd: string | undefined, state: ParserState, say: Say): void {
  say({ type: 'commandRun', id, command, cwd })
  const others = (state.commands ?? []).filter((each) => each.id !== id).slice(1 - LIMITS.openTools)
  state.commands = [...others, { id, digest: shortDigest(command), needsOutput: needsOutput(command) || undefined }]
}

/** The call `id` of `write_stdin` will tell more of a command that runs on. */
export function startPoll(id: string, session: number, state: ParserState): void {
  const polled = state.commands?.findLast((each) => each.session === session)
  if (polled) polled.poll = id
}

/** The command that this call started or polls. */
export function commandOfCall(id: string, state: ParserState): OpenCommand | undefined {
  return state.commands?.find((each) => each.id === id || each.poll === id)
}

export function readResult(open: OpenCommand, text: string, state: ParserState, say: Say): void {
  if (open.endedBy === 'event') close(open, state)
  if (open.endedBy) return
  const { result, exitCode, output, session } = printedIn(text)
  // A poll that fails says nothing of its command.
  if (open.poll && exitCode === undefined && session === undefined) return
  const { id, printed = '' } = open
  if (session !== undefined) {
    open.session = session
    open.printed = (printed + storable(output, LIMITS.messageChars)).slice(-LIMITS.outputChars)
    say({ type: 'commandEnded', id, result: 'unfinished', output })
    return
  }
  // After Esc a command runs on, and an event may yet tell its end.
  if (result && (result !== 'unfinished' || exitCode !== undefined)) {
    Object.assign(open, { endedBy: 'result', printed: undefined, session: undefined })
    const ended = state.commands?.filter(({ endedBy }) => endedBy) ?? []
    if (ended[0] && ended.length > ENDED_KEPT) close(ended[0], state)
  }
  say({ type: 'commandEnded', id, result: result ?? 'unfinished', exitCode, output: printed + output })
}

function close(open: OpenCommand, state: ParserState): void {
  state.commands = state.commands?.filter((each) => each !== open)
}

/** The command whose end this event tells, if its call was seen. */
export function commandOfEvent(event: Json, text: string, { commands }: ParserState): OpenCommand | undefined {
  const id = event.call_id ?? event.id
  const named = commands?.find((each) => each.id === id)
  if (named || !commands?.length || event.source === 'user_shell') return named
  const digest = shortDigest(text)
  return commands.findLast((each) => each.digest === digest && !each.endedBy)
}

export const commandEnded: Handler = (event, state, say, _, at) => {
  const { status, source } = event
  // A line that the user ran with `!` is recorded also where the model's commands are not.
  if (source !== 'user_shell') {
    state.records = 'all'
    state.intents = state.intents?.filter(({ files }) => files.length > 0)
  }
  if (status === 'failed' || status === 'declined') state.toolFailed = true
  const command = commandText(event.command)
  // Some versions repeat a command's event for each poll.
  if (!command || source === 'unified_exec_interaction') return
  const open = commandOfEvent(event, command, state)
  const id = open?.id ?? string(event.call_id ?? event.id) ?? `${at}`
  if (!open) say({ type: 'commandRun', id, command, cwd: folderOf(event.cwd), at: startOf(event, at) })
  else if (open.endedBy === 'result') return close(open, state)
  else Object.assign(open, { endedBy: 'event', printed: undefined })
  const { result = 'unfinished', exitCode, output } = endOf(event)
  say({ type: 'commandEnded', id, result, exitCode, output })
}

function endOf({ status, exit_code, aggregated_output, stdout, stderr, formatted_output }: Json): Printed {
  const output = string(aggregated_output) ?? [stdout, stderr].filter(string).join('\n')
  if (status === 'declined') return { result: 'refused', output }
  const exitCode = number(exit_code)
  if (exitCode === undefined)
    return { result: status === 'completed' ? 'ok' : status === 'failed' ? 'failed' : 'unfinished', output }
  return { ...exited(exitCode, string(formatted_output) ?? output), output }
}

function startOf({ duration }: Json, at: number | undefined): number | undefined {
  const { secs, nanos } = object(duration)
  const elapsed = Math.round((number(secs) ?? 0) * 1000 + (number(nanos) ?? 0) / 1e6)
  return at && elapsed > 0 && elapsed < at ? at - elapsed : at
}

function folderOf(cwd: unknown): string | undefined {
  const folder = string(cwd)
  if (!folder?.startsWith('file://')) return folder
  try {
    return fileURLToPath(folder, { windows: /^file:\/\/(?:\/[a-z]:|[^/])/i.test(folder) })
  } catch {
    return undefined
  }
}

const SCRIPT_HEADER = /^Script \w+.*\nWall time .*\nOutput:\n/
const CHUNK = '{"chunk_id":'

/** What a script printed: the results of its commands that it passed on whole, and the rest. */
export function scriptOutput(output: unknown): { chunks: Printed[]; rest: string } {
  const parts = typeof output === 'string' ? [output] : objects(output).flatMap(({ text }) => string(text) ?? [])
  const texts = parts.map((part) => part.replace(SCRIPT_HEADER, ''))
  return {
    chunks: texts.filter((text) => text.startsWith(CHUNK)).map(printedIn),
    rest: texts.filter((text) => text && !text.startsWith(CHUNK)).join('\n'),
  }
}
