// history.jsonl: everything typed, in every session. It outlasts the transcripts.
import { string, time } from '../../core/json.ts'
import type { LineFormat } from '../client.ts'
import { isForModel } from '../shared/records.ts'

/** The built-in commands that take arguments, and are no prompt in a transcript. */
const OWN_COMMANDS = new Set(
  `add-dir advisor agents autocompact background bg branch btw bug cd clear color compact config context continue copy
  effort exit export fast feedback fork goal help hooks ide import login logout mcp memory model new output-style
  permissions plan plugin plugins quit rc reload-plugins remote-control rename reset resume rewind sandbox settings share
  status tag teleport theme tui usage voice`.split(/\s+/),
)

export const history: LineFormat<{ session?: string }> = {
  kind: 'lines',
  shared: true,
  start: () => ({}),
  read(record, state, emit) {
    const session = string(record.sessionId)
    const text = string(record.display)
    if (!session || !text || !isForModel(text, OWN_COMMANDS)) return
    const part = { session, role: 'history' } as const
    const at = time(record.timestamp)
    if (state.session !== session) emit(part, { type: 'context', cwd: string(record.project), at })
    state.session = session
    emit(part, { type: 'prompt', text, at })
  },
}
