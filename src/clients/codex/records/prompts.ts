// The user's side of a turn: messages, the commands that leave records of their own, and speech.

import { type Json, number, object, objects, string } from '../../../model/json.ts'
import type { Say } from '../../client.ts'
import { unpromptedStart } from '../../shared/records.ts'
import { sayAnswer } from './calls.ts'
import { type Handler, keyOf, type ParserState } from './state.ts'
import { outputText } from './tools.ts'
import { textOf } from './turns.ts'
import { PLAN_APPROVED, readMessage, type Sent } from './typed.ts'

const GOAL = '/goal '

export const userMessage: Handler = (payload, state, say, turn) => {
  // Early versions sent their own instructions as user messages of other kinds.
  if ((payload.kind ?? 'plain') !== 'plain') return
  const isTyped = readUserText(textOf(payload), payload, state, say)
  if (!isTyped && !state.marksTurns) say({ type: 'turnStarted' })

  const { ended } = state
  if (turn && ended?.turn === turn) say({ type: 'turnEnded', outcome: ended.outcome })
  else state.ended = undefined
}

/** Whether it gave a prompt. */
function readUserText(text: string, payload: Json, state: ParserState, say: Say): boolean {
  const { sender, goalIsNew, review } = state
  state.sender = state.goalIsNew = state.gaveFindings = undefined
  // A review's message is the expansion of its command, and some versions record it twice.
  if (review) {
    review.message ??= keyOf(text)
    if (review.message === keyOf(text)) return false
    state.review = undefined
  }
  if (state.part?.role !== 'transcript') {
    if (text) say({ type: 'note', subkind: 'sent', text })
    return false
  }
  const isApproval = text !== PLAN_APPROVED || state.hadPlan || !state.hasBegun
  const message = isApproval ? readMessage(text, sender) : { typed: text }
  if ('answers' in message) for (const answer of message.answers) sayAnswer(answer, state.options, say)
  if ('sent' in message) saySent(message, state, say)
  if (!('typed' in message)) return false

  const typed = message.typed || standIn(text, payload)
  // An app may send a goal both as a goal and as a message.
  if (goalIsNew || typed.startsWith(GOAL)) {
    const goal = keyOf(typed.startsWith(GOAL) ? typed.slice(GOAL.length) : typed)
    if (goalIsNew && goal === state.goal) return false
    if (typed.startsWith(GOAL)) state.goal = goal
  }
  if (typed) sayPrompt(typed, state, say)
  return typed !== ''
}

/** For a message of only attachments. */
function standIn(text: string, { content, images, local_images }: Json): string {
  const hasImage = objects(content).some(({ type }) => string(type)?.endsWith('image'))
  if (hasImage || [images, local_images].some((list) => Array.isArray(list) && list.length > 0)) return '[Image]'
  return text ? '[Attachment]' : ''
}

function sayPrompt(text: string, state: ParserState, say: Say, inDialog?: true): void {
  if (state.part?.role !== 'transcript') return
  state.hasBegun = true
  say(inDialog ? { type: 'prompt', text, inDialog } : { type: 'prompt', text })
}

function saySent(message: Sent, state: ParserState, say: Say): void {
  if (!state.hasBegun && state.part?.role === 'transcript') unpromptedStart(message.title).forEach(say)
  state.hasBegun = true
  if (message.sent) say({ type: 'note', subkind: message.subkind ?? 'sent', text: message.sent })
}

/** Newer apps hand over a schedule's or another agent's words as the result of a call that was never made. */
export const delivered: Handler = ({ name, output }, state, say) => {
  if (name === 'goal_objective') return
  const message = readMessage(outputText(output), state.sender === 'other' ? 'other' : undefined)
  if (!('sent' in message)) return
  state.sender = undefined
  saySent(message, state, say)
}

/** A subagent's task. What goes the other way is among its own replies. */
export const agentMessage: Handler = (payload, state, say) => {
  const text = state.part?.role === 'subagent' && (string(payload.content) ?? textOf(payload))
  if (text) say({ type: 'note', subkind: 'sent', text })
}

export const reviewEntered: Handler = ({ target, prompt, user_facing_hint: hint }, state, say) => {
  // Before there were targets, typed words were their own hint.
  const words = string(object(target).instructions) ?? (prompt === hint ? string(prompt) : undefined)
  state.review = {}
  state.ended = undefined
  sayPrompt(words ? `/review ${words}` : '/review', state, say)
}

/** It is also written as a goal's count of tokens moves, and when the model sets one, which it does in a turn. */
export const goalUpdated: Handler = (payload, state, say) => {
  const { objective, tokensUsed } = object(payload.goal)
  const text = string(objective)
  const earlier = state.goal
  if (!text) return
  state.goal = keyOf(text)
  const isInherited = earlier === undefined && (number(tokensUsed) ?? 0) > 0
  if (state.goal === earlier || isInherited || payload.turnId) return
  const message = readMessage(text)
  if ('sent' in message) saySent(message, state, say)
  // A paused goal starts no turn, and any other's is recorded.
  if ('typed' in message) sayPrompt(GOAL + message.typed, state, say, true)
  state.goalIsNew = true
}

/** Speech goes on beside the turns. */
export const spoken: Handler = ({ role, text }, state, say) => {
  const words = string(text)?.trim()
  if (words && role === 'user') sayPrompt(words, state, say, true)
  else if (words) say({ type: 'reply', text: words })
}
