// The conversation: turns, replies and plans.
import type { Outcome } from '../../../model/events.ts'
import { type Json, object, objects, string } from '../../../model/json.ts'
import { LIMITS } from '../../../model/limits.ts'
import { storable } from '../../../model/storable.ts'
import { headingOf, type Sender } from './message.ts'
import type { Handler } from './reading.ts'

/** An item has its text in parts; the events that came before items have one `message`. */
export function textOf({ message, content }: Json): string {
  const parts = objects(content).flatMap(({ text }) => string(text) ?? [])
  return string(message) ?? parts.join('\n')
}

/** Apps name their triggers freely, so most tell nothing. */
function senderOf(trigger: unknown): Sender | undefined {
  if (trigger === 'user' || trigger === 'composer') return 'person'
  return /^(automation|app_tool)_/.test(string(trigger) ?? '') ? 'other' : undefined
}

export const turnStarted: Handler = (payload, reading, say) => {
  reading.marksTurns = true
  reading.turnFailed = reading.toolFailed = reading.gaveFindings = false
  reading.ended = reading.plan = reading.intents = reading.asked = undefined
  reading.sender = senderOf(object(payload.turn_attribution).turn_trigger) ?? reading.sender
  say({ type: 'turnStarted' })
}

export const reply: Handler = (payload, reading, say) => {
  if (reading.gaveFindings) return
  const text = textOf(payload)
  if (text) say({ type: 'reply', text, mayEndTurn: !reading.marksTurns })
}

export const planProposed: Handler = (payload, reading, say) => {
  const text = string(payload.text)
  if (!text) return
  reading.plan = storable(headingOf(text), LIMITS.detailChars)
  say({ type: 'reply', text })
}

export const errorMet: Handler = (_, reading) => {
  reading.turnFailed = true
}

export const turnEnded: Handler = (payload, reading, say, turn) => {
  let outcome: Outcome = payload.error || reading.turnFailed ? 'failed' : 'completed'
  if (payload.type === 'turn_aborted') outcome = 'interrupted'
  // The terminal asks about a plan only once the turn is over.
  if (reading.plan !== undefined && outcome === 'completed') {
    say({ type: 'waiting', reason: 'plan', detail: reading.plan })
  }
  reading.hadPlan = reading.plan !== undefined
  reading.plan = reading.sender = undefined
  // A migrated rollout ends a turn between a review's command and its message.
  if (outcome !== 'completed') reading.review = undefined
  reading.ended = { turn, outcome }
  say({ type: 'turnEnded', outcome })
}

/** Versions that mark turns all have the findings as a reply too, and so do some of the others. */
export const reviewExited: Handler = ({ review_output }, reading, say) => {
  reading.review = undefined
  if (reading.marksTurns) return
  const { overall_explanation, findings } = object(review_output)
  const pieces = [overall_explanation, ...objects(findings).flatMap(({ title, body }) => [title, body])]
  const text = pieces.flatMap((piece) => string(piece) ?? []).join('\n\n')
  reading.gaveFindings = text !== ''
  if (text) say({ type: 'reply', text, mayEndTurn: true })
}

/** The words before a rewind stay, but a plan that it took back is no longer asked about. */
export const rolledBack: Handler = (_, __, say) => say({ type: 'answered' })

export const named: Handler = ({ thread_name }, reading, say) => {
  const title = reading.part?.role === 'transcript' && string(thread_name)
  if (title) say({ type: 'renamed', title })
}
