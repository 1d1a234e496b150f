// A command has up to three records: its call, the call's result and, in some versions, an event when it ends.
// The end is taken from whichever tells it first. In code mode a call is a script, and may run any number.
import { fileURLToPath } from 'node:url'
import type { SessionEvent } from '../../../model/events.ts'
import { type Json, number, object, objects, string } from '../../../model/json.ts'
import { LIMITS } from '../../../model/limits.ts'
import { storable } from '../../../model/secrets.ts'
import { needsOutput } from '../../../model/work/fold.ts'
import type { Say } from '../../client.ts'
import { exited, type Printed, printedIn } from './outputs.ts'
import { type Handler, keyOf, type OpenCommand, type ParserState } from './state.ts'
import { commandText, outputText } from './tools.ts'

const ENDED_KEPT = 8

interface Started {
  id: string
  command: string
  cwd: string | undefined
  inScript: true | undefined
}

export function startCommand({ id, command, cwd, inScript }: Started, state: ParserState, say: Say): void {
  const run: SessionEvent = { type: 'commandRun', id, command, cwd }
  say(run)
  const others = (state.commands ?? []).filter((each) => each.id !== id).slice(1 - LIMITS.openTools)
  others.push({
    id,
    key: keyOf(command),
    inScript,
    needsOutput: (run.needsOutput ?? needsOutput(command)) || undefined,
  })
  state.commands = others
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

export function readResult(open: OpenCommand, given: unknown, state: ParserState, say: Say): void {
  if (open.endedBy === 'event') close(open, state)
  if (open.endedBy) return
  const { result, exitCode, output, session } = open.inScript ? printedByScript(given) : printedIn(outputText(given))
  // A poll that fails says nothing of its command.
  if (open.poll && exitCode === undefined && session === undefined) return
  const { id, printed = '' } = open
  const goesOn = open.session !== undefined
  if (session !== undefined) {
    open.session = session
    open.printed = (printed + storable(output, LIMITS.messageChars)).slice(-LIMITS.outputChars)
    say({ type: 'commandEnded', id, result: 'unfinished', output, repeats: goesOn ? 0 : undefined })
    return
  }
  // After Esc a command runs on, and an event may yet tell its end.
  if (result && (result !== 'unfinished' || exitCode !== undefined)) markEnded(open, 'result', state)
  const repeats = goesOn ? printed.length : undefined
  say({ type: 'commandEnded', id, result: result ?? 'unfinished', exitCode, output: printed + output, repeats })
}

/** It is kept for a while, so that its other record is not taken for a second command. */
function markEnded(open: OpenCommand, by: 'result' | 'event', state: ParserState): void {
  open.endedBy = by
  open.printed = undefined
  const ended = state.commands?.filter(({ endedBy }) => endedBy) ?? []
  if (ended[0] && ended.length > ENDED_KEPT) close(ended[0], state)
}

function close(open: OpenCommand, state: ParserState): void {
  state.commands = state.commands?.filter((each) => each !== open)
}

/** The command whose end this event tells, if its call was seen. */
export function commandOfEvent(event: Json, text: string, { commands }: ParserState): OpenCommand | undefined {
  const id = event.call_id ?? event.id
  const named = commands?.find((each) => each.id === id)
  if (named || !commands?.length || event.source === 'user_shell') return named
  const key = keyOf(text)
  const isItsProcess = ({ session }: OpenCommand): boolean =>
    !session || `${session}` === (event.process_id ?? `${session}`)
  return commands.findLast((each) => each.key === key && isItsProcess(each) && !each.endedBy)
}

export const commandEnded: Handler = (event, state, say, _, at) => {
  const { status, source } = event
  // A line that the user ran with `!` is recorded also where the model's commands are not.
  const byUser = source === 'user_shell'
  if (!byUser) {
    state.records = 'all'
    state.intents = state.intents?.filter(({ files }) => files.length > 0)
  }
  if (status === 'failed' || status === 'declined') state.toolFailed = true
  const command = commandText(event.command)
  // Some versions repeat a command's event for each poll.
  if (!command || source === 'unified_exec_interaction') return
  const open = commandOfEvent(event, command, state)
  const id = open?.id ?? string(event.call_id ?? event.id) ?? `${at}`
  if (!open) say({ type: 'commandRun', id, command, cwd: folderOf(event.cwd), byUser, at: startOf(event, at) })
  else if (open.endedBy === 'result') return close(open, state)
  else markEnded(open, 'event', state)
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

/** Where commands have events, a script's result matters only if its command did not start, or runs on. */
function printedByScript(output: unknown): Printed {
  const { chunks, rest, stopped } = scriptOutput(output)
  const [chunk] = chunks
  return stopped ?? (chunk?.session === undefined ? { output: rest } : chunk)
}

interface ScriptOutput {
  /** The results of its commands that it passed on whole. */
  chunks: Printed[]
  rest: string
  /** It was cut short, or a command of it did not start. */
  stopped: Printed | undefined
}

export function scriptOutput(output: unknown): ScriptOutput {
  const parts = typeof output === 'string' ? [output] : objects(output).flatMap(({ text }) => string(text) ?? [])
  const texts = parts.map((part) => part.replace(SCRIPT_HEADER, ''))
  const rest = texts.filter((text) => text && !text.startsWith(CHUNK)).join('\n')
  const error = SCRIPT_HEADER.test(parts[0] ?? '') ? /^Script error:\n(.*)/ms.exec(rest)?.[1] : rest
  const stopped = error ? printedIn(error) : undefined
  const chunks = texts.filter((text) => text.startsWith(CHUNK)).map(printedIn)
  return { chunks, rest, stopped: stopped?.result && stopped }
}
