// No row ends a turn. Its end shows in the last reply, a cancelled call or the telemetry of a request.
import { basename, dirname } from 'node:path'
import type { FragmentRef, Outcome, SessionEvent } from '../../model/events.ts'
import type { FailureReport } from '../../model/failure.ts'
import { type Json, number, object, objects, string, time } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { storable } from '../../model/secrets.ts'
import type { LineParser, Say } from '../client.ts'
import { callEnded, callStarted, type OpenCall, openCall, responseText, textsOf } from '../shared/gemini-calls.ts'
import type { Question } from '../shared/gemini-typed.ts'
import { answerEvents, questionsOf } from '../shared/gemini-typed.ts'
import { noteModel } from '../shared/records.ts'
import { type Job, jobEnded, jobStarted } from './background.ts'
import { type Input, readInput, readUserRow } from './typed.ts'

interface ParserState extends Input {
  part: FragmentRef
  version?: string
  model?: string
  running?: boolean
  /** The last request to the model came to its end. */
  answered?: boolean
  /** The calls with no result yet, each with any questions that it asks. */
  calls: (OpenCall & { questions?: Question[] | undefined; isFromEarlier?: true })[]
  jobs?: Job[]
  /** A call of the last reply has run, so the turn outlives the refusal of another. */
  anyRan?: boolean
}

/** The kinds of `system` row that say nothing new of the conversation. Words before a `rewind` stay. */
const IGNORED = new Set<unknown>(
  `agent_bootstrap agent_launch_prompt agent_retry agent_session_ready attribution_snapshot background_task_completed
  branch_checkpoint chat_compression file_history_snapshot goal_state goal_turn_end managed_session_commit_v1
  managed_session_event_v1 managed_session_header_v1 omni_recall rewind session_artifact_event session_artifact_snapshot
  session_model session_sources_snapshot turn_result user_text_elements`.split(/\s+/),
)
/** The client's side requests, for titles and the like, have other ids. */
const TURN_REQUEST = /^[\w-]+#{8}\d+$/

export const transcript: LineParser<ParserState> = {
  start(path, _, earlier) {
    const [name, folder] = [basename(path, '.jsonl'), dirname(path)]
    const isSubagent = basename(dirname(folder)) === 'subagents'
    const fragment: FragmentRef = isSubagent
      ? { session: basename(folder), role: 'subagent', agent: name }
      : { session: name, role: 'transcript' }
    return { part: fragment, calls: earlier?.calls.map((call) => ({ ...call, isFromEarlier: true })) ?? [] }
  },
  read(row, state, emit) {
    const at = time(row.timestamp)
    const copiedFrom = string(object(row.forkedFrom).sessionId)?.slice(0, LIMITS.idChars)
    const say: Say = (event) => emit(state.part, { ...event, at, copiedFrom })
    const parts = object(row.message).parts
    const version = string(row.version)?.slice(0, LIMITS.idChars)
    if (version && version !== state.version) {
      state.version = version
      if (version !== 'unknown') say({ type: 'writtenBy', version })
    }
    if (row.type === 'user' || row.type === 'assistant' || row.subtype === 'slash_command') {
      say({ type: 'context', cwd: string(row.cwd), branch: string(row.gitBranch) })
    }
    if (row.type === 'user') readUser(row, state, say)
    // What the voice model says goes on beside the turn.
    else if (row.subtype === 'realtime_message') say({ type: 'note', text: textsOf(parts).join('') })
    else if (row.type === 'assistant') readReply(row, parts, state, say)
    else if (row.type === 'tool_result') readResults(object(row.toolCallResult), parts, state, say)
    else if (row.type !== 'system' || !readSystem(row, state, say)) say(unknown(row))
  },
}

function unknown(row: Json): SessionEvent {
  const name = [string(row.type) ?? 'untyped', string(row.subtype) ?? []].flat().join('/')
  return { type: 'unknown', name, record: row }
}

function readUser(row: Json, state: ParserState, say: Say): void {
  const { turn, events } = readUserRow(row, state, state.part.role === 'subagent')
  if (turn === 'begins') {
    // Esc before any output, or a crash, left the last turn with no end.
    end('interrupted', state, say)
    say({ type: 'turnStarted' })
  }
  if (turn) {
    state.running = true
    state.answered = false
  }
  for (const event of events ?? [unknown(row)]) say(event)
  if (state.jobs && row.provenance !== 'real_user') {
    jobEnded(textsOf(object(row.message).parts).join('\n'), state.jobs).forEach(say)
  }
}

function readReply({ uuid, usageMetadata, model }: Json, parts: unknown, state: ParserState, say: Say): void {
  noteModel(model, state, say)
  state.typed = undefined
  // A failed request may be tried again, and a hook may send the model on.
  if (!state.running) say({ type: 'turnStarted' })
  state.running = true
  state.calls = state.calls.filter(({ isFromEarlier }) => !isFromEarlier)
  say({ type: 'reply', text: textsOf(parts).join('') })
  for (const { functionCall } of objects(parts)) {
    const call = object(functionCall)
    // Tools that are loaded on demand are called through another.
    const inner = call.name === 'tool_call' && string(object(call.args).name) ? object(call.args) : undefined
    const [name, args] = [string((inner ?? call).name), object(inner ? inner.arguments : call.args)]
    const id = callId(call)
    if (!name || !id) continue
    const open = openCall(id, `${string(uuid)?.slice(0, LIMITS.idChars) ?? ''} ${id}`, name, args)
    callStarted(open, name, args).forEach(say)
    const questions = name === 'ask_user_question' ? keptQuestions(args) : undefined
    if (state.calls.push({ ...open, questions }) > LIMITS.openTools) state.calls.shift()
  }
  // What Esc cuts short is kept as a reply too, but its request never ended.
  const isWhole = usageMetadata || state.answered || state.part.role === 'subagent'
  if (state.calls.length === 0) end(isWhole ? 'completed' : 'interrupted', state, say)
  state.answered = state.anyRan = false
}

function readResults(result: Json, parts: unknown, state: ParserState, say: Say): void {
  for (const { functionResponse } of objects(parts)) {
    const id = callId(object(functionResponse))
    const call = state.calls.find((each) => each.id === id)
    if (!call) continue
    state.calls = state.calls.filter((each) => each !== call)
    const { error } = object(object(functionResponse).response)
    const status = result.status ?? (error ? 'error' : 'success')
    const text = responseText(functionResponse)
    callEnded(call, { status, text, display: result.resultDisplay }).forEach(say)
    const job = call.isCommand && jobStarted(call.workId, text ?? '')
    if (job) state.jobs = [...(state.jobs ?? []).slice(1 - LIMITS.openTools), job]
    if (call.questions) answersIn(result.resultDisplay, call.questions).forEach(say)
    if (status !== 'cancelled') state.anyRan = true
    else if (state.calls.length === 0 && !(state.anyRan && string(error)?.includes('did not allow'))) {
      end('interrupted', state, say)
    }
  }
}

/** False for a kind of row that is not known. */
function readSystem(row: Json, state: ParserState, say: Say): boolean {
  const payload = object(row.systemPayload)
  if (row.subtype === 'ui_telemetry') readTelemetry(object(payload.uiEvent), state, say)
  else if (row.subtype === 'custom_title') {
    say({ type: 'renamed', title: string(payload.customTitle) ?? '', byUser: payload.titleSource !== 'auto' })
  } else return readInput(row, state, say) || IGNORED.has(row.subtype)
  return true
}

function readTelemetry(event: Json, state: ParserState, say: Say): void {
  if (event.subagent_name || !TURN_REQUEST.test(string(event.prompt_id) ?? '')) return
  if (event['event.name'] === 'qwen-code.api_response') state.answered = true
  if (event['event.name'] !== 'qwen-code.api_error' || state.calls.length > 0) return
  const failure = { message: string(event.error_message ?? event.error), status: number(event.status_code) }
  if (event.error_type === 'APIUserAbortError') end('interrupted', state, say)
  else end('failed', state, say, failure)
}

function callId({ id, name }: Json): string | undefined {
  return (string(id) ?? string(name))?.slice(0, LIMITS.idChars)
}

function end(outcome: Outcome, state: ParserState, say: Say, failure?: FailureReport): void {
  if (state.running) say({ type: 'turnEnded', outcome, failure })
  state.running = false
  state.calls = []
}

// The answers to `ask_user_question`, which come in a later row than the questions.

const ANSWERED = 'User has provided the following answers:'
/** The client allows four questions, each with four short options. */
const MOST = 8
const LABEL_CHARS = 500

function keptQuestions(args: Json): Question[] {
  const kept = (text: string): string => storable(text, LABEL_CHARS)
  return questionsOf(args)
    .slice(0, MOST)
    .map(({ header, labels, multiple }) => ({
      header: kept(header),
      labels: labels.slice(0, MOST).map(kept),
      multiple,
    }))
}

/** Each answer begins a line with its question's header, and one that was skipped has no line. */
function answersIn(display: unknown, questions: Question[]): SessionEvent[] {
  const text = string(display) ?? string(object(display).text)
  if (!text?.startsWith(ANSWERED)) return []
  let from = 0
  const found = questions.flatMap((question, index) => {
    const mark = `\n**${question.header || `Question ${index + 1}`}**: `
    const at = text.indexOf(mark, from)
    if (at < 0) return []
    from = at + mark.length
    return { question, at, from }
  })
  return found.flatMap(({ question, from }, index) => answerEvents(question, text.slice(from, found[index + 1]?.at)))
}
