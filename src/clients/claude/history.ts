// history.jsonl: everything typed, in every session. It outlasts the transcripts.
import { type Json, object, string, time } from '../../core/json.ts'
import type { LineFormat } from '../client.ts'
import { hasWordsForModel, isAside } from './commands.ts'

/** Only between spaces: a transcript may put a paste on lines of its own, and the two would then be spelled apart. */
const PASTE = /(?<!\S)\[(?:Pasted text|\.\.\.Truncated text) #(\d+)(?: \+\d+ lines)?\.*\](?!\S)/g

export const history: LineFormat<{ session?: string }> = {
  kind: 'lines',
  shared: true,
  start: () => ({}),
  read(record, state, emit) {
    const session = string(record.sessionId)
    const text = string(record.display)
    if (!session || !text || !hasWordsForModel(text)) return
    const part = { session, role: 'history' } as const
    const at = time(record.timestamp)
    if (state.session !== session) emit(part, { type: 'context', cwd: string(record.project), at })
    state.session = session
    emit(part, { type: 'prompt', text: withPastes(text, object(record.pastedContents)), inDialog: isAside(text), at })
  },
}

/** A long paste keeps its placeholder. Its text is in a cache, which is deleted when the transcript is. */
function withPastes(text: string, pastes: Json): string {
  return text.replace(PASTE, (placeholder, id: string) => string(object(pastes[id]).content) ?? placeholder)
}
