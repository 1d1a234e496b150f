// What a message means. Messages are read as they were appended: the client's later edits remove
// prompts and notices of interruption, but those still happened.

import type { Outcome } from '../../model/events.ts'
import type { FailureReport } from '../../model/failure.ts'
import { type Json, object, objects, string, time } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { storable } from '../../model/secrets.ts'
import type { Say } from '../client.ts'
import { planEvents } from '../shared/asked.ts'
import { callEnded, callStarted, openCall, planWritten, responseText, textsOf } from '../shared/gemini-calls.ts'
import { ownText } from '../shared/gemini-typed.ts'
import { noteModel } from '../shared/records.ts'
import { CONTEXT, dialogWords, NUDGE, OPENING, SUMMARY, shellLine, steeringWords } from './typed.ts'

export interface Conversation {
  /** As last written. The call that proposes it only names its file. */
  plan?: string | undefined
  /** Undefined before the first turn. */
  turn?: 'running' | 'over'
  /** The time of a reply that nothing has followed yet. */
  repliedAt?: number | undefined
  /** The conversation has had its first message. */
  opened?: boolean
  /** The time of the last message, while the client writes out again a conversation that it compressed or loaded. */
  replayedAt?: number | undefined
  /** The client has opened the file anew, as it does both to resume and to compress. */
  reopened?: boolean
  /** The first message after that, until the next line tells a prompt from a summary. */
  held?: { text: string; at: number | undefined } | undefined
  /** The model that replied last. */
  model?: string
  /** The length of the last prompt. */
  askedChars?: number
  /** A hook has refused the last reply. */
  blocked?: boolean
  /** The model's last messages. Each is written again whenever one of its calls moves on. */
  recent: Emitted[]
}

interface Emitted {
  id: string
  text: boolean
  started: string[]
  ended: string[]
}

const MESSAGES_KEPT = 3
const FINISHED = new Set<unknown>(['success', 'error', 'cancelled'])
const CANCELLED = /^(?:Request cancelled|User cancelled the request)\.$/
/** It can come at any time, and the turn goes on. */
const UPDATE_FAILED = 'Automatic update failed'
const BLOCKED = 'Agent execution blocked: '
/** A conversation is written out again in one go. */
const REPLAY_GAP_MS = 2000

/** False for a type of message that is not known. */
export function readMessage(message: Json, state: Conversation, say: Say): boolean {
  const at = time(message.timestamp)
  const timed: Say = (event) => say({ at, ...event })
  switch (message.type) {
    case 'user':
      releaseHeld(state, say)
      readUser(message, at, state, timed)
      return true
    case 'gemini':
    case 'qwen':
      readModel(message, state, timed)
      return true
    case 'info':
      if (CANCELLED.test(string(message.content) ?? '')) end('interrupted', state, timed)
      return true
    case 'warning':
      if (state.repliedAt && string(message.content)?.startsWith(BLOCKED)) state.blocked = true
      return true
    case 'error': {
      const text = textsOf(message.content).join('\n')
      if (text.startsWith(UPDATE_FAILED)) return true
      // After a reply, it is the error of a command.
      endRepliedTurn(state, timed)
      end('failed', state, timed, { message: text })
      return true
    }
    default:
      return false
  }
}

/** For a line that shows the held message to have been a prompt. */
export function releaseHeld(state: Conversation, say: Say): void {
  const { held } = state
  if (!held) return
  state.held = undefined
  beginTurn(held.text, state, (event) => say({ at: held.at, ...event }))
}

function readUser({ content, displayContent }: Json, at: number | undefined, state: Conversation, say: Say): void {
  const [sent, shown] = [ownText(content), ownText(displayContent)]
  const text = shown || sent
  if (!text) return
  const goesOn = state.replayedAt !== undefined && (at ?? 0) - state.replayedAt <= REPLAY_GAP_MS
  const opensAgain = OPENING.test(text) && state.opened
  const isReplay = displayContent === undefined && (goesOn || opensAgain || SUMMARY.test(text))
  state.replayedAt = isReplay ? (at ?? 0) : undefined
  state.opened = true
  if (isReplay || (!shown && (OPENING.test(text) || CONTEXT.test(text)))) return

  const [command, steering] = [shellLine(text), steeringWords(sent)]
  if (command) {
    endRepliedTurn(state, say)
    say({ type: 'commandRun', command, byUser: true })
  } else if (steering !== undefined) beginTurn(steering, state, say)
  else if (objects(content).some((part) => part.functionResponse)) return
  else if (isContinuation(sent, shown, content, displayContent, state)) {
    state.repliedAt = undefined
    beginTurn('', state, say)
  } else if (state.reopened && !shown) state.held = { text: storable(text, LIMITS.messageChars), at }
  else beginTurn(text, state, say)
  state.reopened = false
}

/** When the client or a hook sends the model on, the message shows the turn's last request once more. */
function isContinuation(sent: string, shown: string, content: unknown, display: unknown, state: Conversation): boolean {
  if (NUDGE.test(sent) || objects(display).some((part) => part.functionResponse)) return true
  // Versions that write a string have no `displayContent` to tell by.
  if (sent === 'Please continue.') return typeof content === 'string' || (shown !== '' && shown !== sent)
  return state.blocked === true && shown !== '' && shown !== sent && shown.length === state.askedChars
}

function beginTurn(typed: string, state: Conversation, say: Say): void {
  endRepliedTurn(state, say)
  state.turn = 'running'
  state.blocked = false
  if (typed) state.askedChars = typed.length
  say(typed ? { type: 'prompt', text: typed } : { type: 'turnStarted' })
}

function readModel(message: Json, state: Conversation, say: Say): void {
  const calls = objects(message.toolCalls)
  // The model's own messages are strings or name their model. The client makes up the others.
  if (typeof message.content !== 'string' && !message.model && calls.length === 0) {
    // It acknowledges a summary.
    if (state.held) state.replayedAt = state.held.at ?? 0
    state.held = undefined
    return
  }
  releaseHeld(state, say)
  state.replayedAt = undefined
  state.reopened = false
  noteModel(message.model, state, say)
  const emitted = emittedOf(string(message.id)?.slice(0, LIMITS.idChars) ?? '', state)
  const text = textsOf(message.content).join('')
  if (text.trim() && !emitted.text) {
    emitted.text = true
    state.repliedAt = time(message.timestamp)
    // Its calls, if it has any, come in a later line.
    say({ type: 'reply', text, mayEndTurn: true })
  }
  for (const call of calls) readCall(call, emitted, state, say)
}

function emittedOf(id: string, state: Conversation): Emitted {
  const known = id && state.recent.find((each) => each.id === id)
  if (known) return known
  const emitted: Emitted = { id, text: false, started: [], ended: [] }
  if (state.recent.push(emitted) > MESSAGES_KEPT) state.recent.shift()
  return emitted
}

function readCall(call: Json, emitted: Emitted, state: Conversation, say: Say): void {
  const [name, args, at] = [string(call.name), object(call.args), time(call.timestamp)]
  const id = (string(call.id) ?? name)?.slice(0, LIMITS.idChars)
  if (!id || !name || emitted.ended.includes(id)) return
  const timed: Say = (event) => say(at ? { ...event, at } : event)
  const open = openCall(id, call.id ? id : `${emitted.id} ${id}`, name, args)
  if (!emitted.started.includes(id)) {
    emitted.started.push(id)
    const events = callStarted(open, name, args)
    // A call that Esc cut short may be recorded only after the turn's end.
    if (state.turn === 'over' && call.status === 'cancelled') {
      events.filter(({ type }) => type === 'commandRun').forEach(timed)
    } else {
      state.turn = 'running'
      state.repliedAt = undefined
      events.forEach(timed)
    }
    if (name === 'exit_plan_mode') {
      planEvents(state.plan).forEach(timed)
      state.plan = undefined
    }
  }
  if (!FINISHED.has(call.status)) return
  emitted.ended.push(id)
  const text = responseText(objects([call.result].flat()).find((part) => part.functionResponse)?.functionResponse)
  const result = { status: call.status, text, display: call.resultDisplay }
  callEnded(open, result).forEach(timed)
  const plan = planWritten(open, args, result)
  if (plan) state.plan = storable(plan, LIMITS.messageChars)
  if (call.status === 'success') dialogWords(call).forEach(timed)
}

/** No record ends a successful turn, so the next record does. */
function endRepliedTurn(state: Conversation, say: Say): void {
  const at = state.repliedAt
  if (at) end('completed', state, (event) => say({ ...event, at }))
}

function end(outcome: Outcome, state: Conversation, say: Say, failure?: FailureReport): void {
  if (state.turn === 'running') say({ type: 'turnEnded', outcome, failure })
  state.turn = 'over'
  state.repliedAt = undefined
}
