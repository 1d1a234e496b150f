// No row ends a turn. Its end shows in the last reply, a cancelled call or the telemetry of a request.
import { basename, dirname } from 'node:path'
import type { Outcome, PartRef } from '../../core/events.ts'
import { type Json, object, objects, string, time } from '../../core/json.ts'
import { LIMITS } from '../../core/limits.ts'
import type { LineFormat, Say } from '../client.ts'
import { callStarted, callSucceeded, targetOf, textsOf } from '../shared/gemini-calls.ts'

interface Reader {
  part: PartRef
  running?: boolean
  /** The last request to the model came to its end. */
  answered?: boolean
  /** The calls with no result yet, each with the file that it would write. */
  calls: { id: string; target: string | undefined; isFromEarlier?: true }[]
  /** A call of the last reply has run, so the turn outlives the refusal of another. */
  anyRan?: boolean
}

const INJECTED = /^\s*<(?:system-reminder|qwen:[\w-]+)>/
const ATTACHED = '--- Content from referenced files ---'
/** The client's side requests, for titles and the like, have other ids. */
const TURN_REQUEST = /^[\w-]+#{8}\d+$/

export const transcript: LineFormat<Reader> = {
  kind: 'lines',
  start(path, _, earlier) {
    const [name, folder] = [basename(path, '.jsonl'), dirname(path)]
    const isSubagent = basename(dirname(folder)) === 'subagents'
    const part: PartRef = isSubagent
      ? { session: basename(folder), role: 'subagent', agent: name }
      : { session: name, role: 'transcript' }
    return { part, calls: earlier?.calls.map((call) => ({ ...call, isFromEarlier: true })) ?? [] }
  },
  read(row, reader, emit) {
    const at = time(row.timestamp)
    const say: Say = (event) => emit(reader.part, { ...event, at })
    const parts = object(row.message).parts
    if (row.type === 'user' || row.type === 'assistant') {
      say({ type: 'context', cwd: string(row.cwd), branch: string(row.gitBranch) })
    }
    if (row.type === 'user') readUser(row, parts, reader, say)
    else if (row.type === 'assistant') readReply(row, parts, reader, say)
    else if (row.type === 'tool_result') readResults(object(row.toolCallResult), parts, reader, say)
    else if (row.type === 'system') readSystem(row.subtype, object(row.systemPayload), reader, say)
  },
}

function readUser(
  { subtype, provenance = 'real_user', systemPayload }: Json,
  parts: unknown,
  reader: Reader,
  say: Say,
): void {
  const joinsTurn = subtype === 'mid_turn_user_message'
  const isTyped = provenance === 'real_user' && (!subtype || joinsTurn) && reader.part.role === 'transcript'
  const own = textsOf(parts).filter((each) => !INJECTED.test(each))
  const text = string(object(systemPayload).displayText) ?? beforeAttachments(own.join(''))
  if (!joinsTurn) {
    // Esc before any output, or a crash, left the last turn with no end.
    end('interrupted', reader, say)
    say({ type: 'turnStarted' })
  }
  reader.running = true
  reader.answered = false
  if (isTyped) say({ type: 'prompt', text })
}

function readReply({ usageMetadata }: Json, parts: unknown, reader: Reader, say: Say): void {
  // A failed request may be tried again, and a hook may send the model on.
  if (!reader.running) say({ type: 'turnStarted' })
  reader.running = true
  reader.calls = reader.calls.filter(({ isFromEarlier }) => !isFromEarlier)
  say({ type: 'reply', text: textsOf(parts).join('') })
  for (const { functionCall } of objects(parts)) {
    const call = object(functionCall)
    const [name, args] = [string(call.name), object(call.args)]
    const id = callId(call)
    if (!name || !id) continue
    callStarted(id, name, args).forEach(say)
    if (reader.calls.push({ id, target: targetOf(name, args) }) > LIMITS.openTools) reader.calls.shift()
  }
  // What Esc cuts short is kept as a reply too, but its request never ended.
  const isWhole = usageMetadata || reader.answered || reader.part.role === 'subagent'
  if (reader.calls.length === 0) end(isWhole ? 'completed' : 'interrupted', reader, say)
  reader.answered = reader.anyRan = false
}

function readResults(result: Json, parts: unknown, reader: Reader, say: Say): void {
  for (const { functionResponse } of objects(parts)) {
    const id = callId(object(functionResponse))
    const call = reader.calls.find((each) => each.id === id)
    if (!call) continue
    reader.calls = reader.calls.filter((each) => each !== call)
    const { error } = object(object(functionResponse).response)
    const status = result.status ?? (error ? 'error' : 'success')
    say({ type: 'toolEnded', id: call.id, failed: status !== 'success' })
    if (status === 'success') callSucceeded(call.target, result.resultDisplay).forEach(say)
    if (status !== 'cancelled') reader.anyRan = true
    else if (reader.calls.length === 0 && !(reader.anyRan && string(error)?.includes('did not allow'))) {
      end('interrupted', reader, say)
    }
  }
}

function readSystem(subtype: unknown, payload: Json, reader: Reader, say: Say): void {
  const title = subtype === 'custom_title' && string(payload.customTitle)
  if (title) say({ type: 'renamed', title, byUser: payload.titleSource !== 'auto' })
  const event = object(payload.uiEvent)
  if (event.subagent_name || !TURN_REQUEST.test(string(event.prompt_id) ?? '')) return
  if (event['event.name'] === 'qwen-code.api_response') reader.answered = true
  if (event['event.name'] === 'qwen-code.api_error' && reader.calls.length === 0) end('failed', reader, say)
}

function callId({ id, name }: Json): string | undefined {
  return (string(id) ?? string(name))?.slice(0, LIMITS.idChars)
}

function end(outcome: Outcome, reader: Reader, say: Say): void {
  if (reader.running) say({ type: 'turnEnded', outcome })
  reader.running = false
  reader.calls = []
}

function beforeAttachments(text: string): string {
  const at = text.indexOf(ATTACHED)
  return at < 0 ? text : text.slice(0, at).trimEnd()
}
