// Tells the rows that a fork copied from the session's own.
import { type Json, object, string } from '../../../model/json.ts'
import { LIMITS } from '../../../model/limits.ts'
import { SESSION_ID } from '../sources.ts'
import type { ParserState } from './state.ts'

const CLEARED = '<command-name>/clear<'

/**
 * The session that a row of the conversation was copied from. `session_id` names the session that the writing process
 * began with, which is also another one after `/clear`, `/resume` or `/branch`. So it marks a copy only before the
 * first sign of the file's own rows.
 */
export function originOf(row: Json, state: ParserState): string | undefined {
  const own = state.part?.session
  if (state.agent || !own) return undefined
  const other = (id: unknown): string | undefined => (id === own ? undefined : string(id)?.slice(0, LIMITS.idChars))
  const named = other(row.sessionId)
  const marked = other(object(row.forkedFrom).sessionId) ?? (named && SESSION_ID.test(own) ? named : undefined)
  if (marked || state.isPastCopies) {
    state.isPastCopies = true
    return marked
  }
  const writer = other(row.session_id)
  if (writer) return writer
  const { content, model } = object(row.message)
  const isOwn = row.type === 'assistant' ? model !== '<synthetic>' : !state.copiedFrom && beginsAnew(row, content)
  if (isOwn) state.isPastCopies = true
  return undefined
}

function beginsAnew({ planContent }: Json, content: unknown): boolean {
  return planContent !== undefined || string(content)?.startsWith(CLEARED) === true
}
