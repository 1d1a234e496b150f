// The conversation: turns, prompts, replies and plans.
import type { Outcome } from '../../../core/events.ts'
import { type Json, objects, string } from '../../../core/json.ts'
import { LIMITS } from '../../../core/limits.ts'
import { storable } from '../../../core/storable.ts'
import { typedText } from './header.ts'
import type { Handler } from './reading.ts'

/** An item has its text in parts; the events that came before items have one `message`. */
function textOf({ message, content }: Json): string {
  const parts = objects(content).flatMap(({ text }) => string(text) ?? [])
  return string(message) ?? parts.join('\n')
}

export const turnStarted: Handler = (_, reading, say) => {
  reading.marksTurns = true
  reading.turnFailed = reading.toolFailed = false
  reading.ended = reading.plan = reading.intents = undefined
  say({ type: 'turnStarted' })
}

export const prompt: Handler = (payload, reading, say, turn) => {
  // Early versions sent their own instructions as user messages of other kinds.
  if ((payload.kind ?? 'plain') !== 'plain') return
  const text = typedText(textOf(payload))
  if (text && reading.part?.role === 'transcript') say({ type: 'prompt', text })
  else if (!reading.marksTurns) say({ type: 'turnStarted' })

  const { ended } = reading
  if (turn && ended?.turn === turn) say({ type: 'turnEnded', outcome: ended.outcome })
  else reading.ended = undefined
}

export const reply: Handler = (payload, reading, say) => {
  const text = textOf(payload)
  if (text) say({ type: 'reply', text, mayEndTurn: !reading.marksTurns })
}

export const planProposed: Handler = (payload, reading, say) => {
  const text = string(payload.text)
  if (!text) return
  reading.plan = storable(/[^#\s].*/.exec(text)?.[0] ?? '', LIMITS.detailChars)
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
  reading.plan = undefined
  reading.ended = { turn, outcome }
  say({ type: 'turnEnded', outcome })
}
