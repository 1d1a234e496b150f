// The conversation: turns, replies and plans.
import type { Outcome } from '../../../model/events.ts'
import { type Json, object, objects, string } from '../../../model/json.ts'
import { LIMITS } from '../../../model/limits.ts'
import { storable } from '../../../model/secrets.ts'
import { failureIn } from './failures.ts'
import type { Handler } from './state.ts'
import { headingOf, type Sender } from './typed.ts'

/** An item has its text in parts; the events that came before items have one `message`. */
export function textOf({ message, content }: Json): string {
  const parts = objects(content).flatMap(({ text }) => string(text) ?? [])
  return string(message) ?? parts.join('\n')
}

/** Apps name their triggers freely, so most do not identify the sender. */
function senderOf(trigger: unknown): Sender | undefined {
  if (trigger === 'user' || trigger === 'composer') return 'person'
  return /^(automation|app_tool)_/.test(string(trigger) ?? '') ? 'other' : undefined
}

export const turnStarted: Handler = (payload, state, say) => {
  state.marksTurns = true
  state.toolFailed = state.gaveFindings = false
  state.failure = state.ended = state.plan = state.intents = state.asked = undefined
  state.sender = senderOf(object(payload.turn_attribution).turn_trigger) ?? state.sender
  say({ type: 'turnStarted' })
}

export const reply: Handler = (payload, state, say) => {
  if (state.gaveFindings) return
  const text = textOf(payload)
  if (text) say({ type: 'reply', text, mayEndTurn: !state.marksTurns })
}

export const planProposed: Handler = (payload, state, say) => {
  const text = string(payload.text)
  if (!text) return
  state.plan = storable(headingOf(text), LIMITS.detailChars)
  say({ type: 'reply', subkind: 'plan', text })
}

export const turnEnded: Handler = (payload, state, say, turn) => {
  const failure = payload.error ? failureIn(payload.error, state) : state.failure
  let outcome: Outcome = failure ? 'failed' : 'completed'
  if (payload.type === 'turn_aborted') outcome = 'interrupted'
  // The terminal asks about a plan only once the turn is over.
  if (state.plan !== undefined && outcome === 'completed') {
    say({ type: 'waiting', reason: 'plan', detail: state.plan })
  }
  state.hadPlan = state.plan !== undefined
  state.plan = state.sender = undefined
  // A migrated rollout ends a turn between a review's command and its message.
  if (outcome !== 'completed') state.review = undefined
  state.ended = { turn, outcome }
  say({ type: 'turnEnded', outcome, ...(outcome === 'failed' && { failure }) })
}

/** Versions that mark turns all have the findings as a reply too, and so do some of the others. */
export const reviewExited: Handler = ({ review_output }, state, say) => {
  state.review = undefined
  if (state.marksTurns) return
  const { overall_explanation, findings } = object(review_output)
  const pieces = [overall_explanation, ...objects(findings).flatMap(({ title, body }) => [title, body])]
  const text = pieces.flatMap((piece) => string(piece) ?? []).join('\n\n')
  state.gaveFindings = text !== ''
  if (text) say({ type: 'reply', text, mayEndTurn: true })
}

/** The words before a rewind stay, but a plan that it took back is no longer asked about. */
export const rolledBack: Handler = (_, __, say) => say({ type: 'answered' })

export const named: Handler = ({ thread_name }, state, say) => {
  const title = state.part?.role === 'transcript' && string(thread_name)
  if (title) say({ type: 'renamed', title })
}
