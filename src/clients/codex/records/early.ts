// Until September 2025 a rollout had no envelopes, events or times: only a header, and what went to and from the model.
// The TypeScript CLI before it kept the same as one JSON document.
import { type Json, objects, string } from '../../../model/json.ts'
import { userMessage } from './prompts.ts'
import type { Handler } from './reading.ts'
import { reply, textOf } from './turns.ts'
import { tagged } from './wrappers.ts'

const INJECTED = /^<(environment_context|user_instructions)>/

export const earlyMessage: Handler = (message, reading, say, turn) => {
  if (message.role === 'assistant') reply(message, reading, say, turn)
  if (message.role !== 'user') return
  const text = textOf(message).trimEnd()
  const tag = INJECTED.exec(text)?.[1]
  if (!tag || !text.endsWith(`</${tag}>`)) return userMessage(message, reading, say, turn)
  const cwd =
    tag === 'environment_context' && (tagged('cwd', text) ?? /^Current working directory: (.+)/m.exec(text)?.[1])
  if (cwd) say({ type: 'context', cwd })
}

/** A document's content as the lines of an early rollout. */
export function linesOf({ session, items }: Json): Json[] {
  return [
    ...objects([session]),
    ...objects(items).map((item) => (string(item.type) ? item : { ...item, type: 'message' })),
  ]
}
