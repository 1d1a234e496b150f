// history.jsonl: everything typed, in every session. It outlasts the transcripts.
import { NO_FRAGMENT } from '../../../model/events.ts'
import { type Json, object, string, time } from '../../../model/json.ts'
import type { LineParser } from '../../client.ts'
import { APPROVED_PLAN, hasWordsForModel, isAside } from './typed.ts'

const PASTE = /\[(?:Pasted text|\.\.\.Truncated text) #(\d+)(?: \+\d+ lines)?\.*\]/g

export const history: LineParser<{ session?: string }> = {
  start: () => ({}),
  read(record, state, emit) {
    const session = string(record.sessionId)
    const text = string(record.display)
    if (record.display === '' || (text && (!hasWordsForModel(text) || text.startsWith(APPROVED_PLAN)))) return
    // The first versions named no session, and a prompt is kept only with one.
    if (!session || !text) return emit(NO_FRAGMENT, { type: 'unknown', name: 'history/no-session-or-text', record })
    const fragment = { session, role: 'history' } as const
    const at = time(record.timestamp)
    if (state.session !== session) emit(fragment, { type: 'context', cwd: string(record.project), at })
    state.session = session
    emit(fragment, {
      type: 'prompt',
      text: withPastes(text, object(record.pastedContents)),
      inDialog: isAside(text),
      at,
    })
  },
}

/** A long paste keeps its placeholder. Its text is in a cache, which is deleted when the transcript is. */
function withPastes(text: string, pastes: Json): string {
  return text.replace(PASTE, (placeholder, id: string) => string(object(pastes[id]).content) ?? placeholder)
}
