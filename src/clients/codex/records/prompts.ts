// The user's side of a turn: messages, the commands that leave records of their own, and speech.

import { type Json, number, object, objects, string } from '../../../model/json.ts'
import type { Say } from '../../client.ts'
import { unpromptedStart } from '../../shared/records.ts'
import { PLAN_APPROVED, readMessage, type Sent } from './message.ts'
import { sayAnswer } from './questions.ts'
import { type Handler, markOf, type ParserState } from './reading.ts'
import { outputText } from './tools.ts'
import { textOf } from './turns.ts'

const GOAL = '/goal '

export const userMessage: Handler = (payload, reading, say, turn) => {
  // Early versions sent their own instructions as user messages of other kinds.
  if ((payload.kind ?? 'plain') !== 'plain') return
  const isTyped = readUserText(textOf(payload), payload, reading, say)
  if (!isTyped && !reading.marksTurns) say({ type: 'turnStarted' })

  const { ended } = reading
  if (turn && ended?.turn === turn) say({ type: 'turnEnded', outcome: ended.outcome })
  else reading.ended = undefined
}

/** Whether it gave a prompt. */
function readUserText(text: string, payload: Json, reading: ParserState, say: Say): boolean {
  const { sender, goalIsNew, review } = reading
  reading.sender = reading.goalIsNew = reading.gaveFindings = undefined
  // A review's message is the expansion of its command, and some versions record it twice.
  if (review) {
    review.message ??= markOf(text)
    if (review.message === markOf(text)) return false
    reading.review = undefined
  }
  if (reading.part?.role !== 'transcript') {
    if (text) say({ type: 'note', text })
    return false
  }
  const isApproval = text !== PLAN_APPROVED || reading.hadPlan || !reading.hasBegun
  const message = isApproval ? readMessage(text, sender) : { typed: text }
  if ('answers' in message) for (const answer of message.answers) sayAnswer(answer, reading.options, say)
  if ('sent' in message) saySent(message, reading, say)
  if (!('typed' in message)) return false

  const typed = message.typed || standIn(text, payload)
  // An app may send a goal both as a goal and as a message.
  if (goalIsNew || typed.startsWith(GOAL)) {
    const goal = markOf(typed.startsWith(GOAL) ? typed.slice(GOAL.length) : typed)
    if (goalIsNew && goal === reading.goal) return false
    if (typed.startsWith(GOAL)) reading.goal = goal
  }
  if (typed) sayPrompt(typed, reading, say)
  return typed !== ''
}

/** For a message of attachments alone. */
function standIn(text: string, { content, images, local_images }: Json): string {
  const hasImage = objects(content).some(({ type }) => string(type)?.endsWith('image'))
  if (hasImage || [images, local_images].some((list) => Array.isArray(list) && list.length > 0)) return '[Image]'
  return text ? '[Attachment]' : ''
}

function sayPrompt(text: string, reading: ParserState, say: Say, inDialog?: true): void {
  if (reading.part?.role !== 'transcript') return
  reading.hasBegun = true
  say(inDialog ? { type: 'prompt', text, inDialog } : { type: 'prompt', text })
}

function saySent(message: Sent, reading: ParserState, say: Say): void {
  if (!reading.hasBegun && reading.part?.role === 'transcript') unpromptedStart(message.title).forEach(say)
  reading.hasBegun = true
  if (message.sent) say({ type: 'note', text: message.sent })
}

/** Newer apps hand over a schedule's or another agent's words as the result of a call that was never made. */
export const delivered: Handler = ({ name, output }, reading, say) => {
  if (name === 'goal_objective') return
  const message = readMessage(outputText(output), reading.sender === 'other' ? 'other' : undefined)
  if (!('sent' in message)) return
  reading.sender = undefined
  saySent(message, reading, say)
}

/** A subagent's task. What goes the other way is among its own replies. */
export const agentMessage: Handler = (payload, reading, say) => {
  const text = reading.part?.role === 'subagent' && (string(payload.content) ?? textOf(payload))
  if (text) say({ type: 'note', text })
}

export const reviewEntered: Handler = ({ target, prompt, user_facing_hint: hint }, reading, say) => {
  // Before there were targets, typed words were their own hint.
  const words = string(object(target).instructions) ?? (prompt === hint ? string(prompt) : undefined)
  reading.review = {}
  reading.ended = undefined
  sayPrompt(words ? `/review ${words}` : '/review', reading, say)
}

/** It is also written as a goal's count of tokens moves, and when the model sets one, which it does in a turn. */
export const goalUpdated: Handler = (payload, reading, say) => {
  const { objective, tokensUsed } = object(payload.goal)
  const text = string(objective)
  const earlier = reading.goal
  if (!text) return
  reading.goal = markOf(text)
  const isInherited = earlier === undefined && (number(tokensUsed) ?? 0) > 0
  if (reading.goal === earlier || isInherited || payload.turnId) return
  const message = readMessage(text)
  if ('sent' in message) saySent(message, reading, say)
  // A paused goal starts no turn, and any other's is recorded.
  if ('typed' in message) sayPrompt(GOAL + message.typed, reading, say, true)
  reading.goalIsNew = true
}

/** Speech goes on beside the turns. */
export const spoken: Handler = ({ role, text }, reading, say) => {
  const words = string(text)?.trim()
  if (words && role === 'user') sayPrompt(words, reading, say, true)
  else if (words) say({ type: 'reply', text: words })
}
