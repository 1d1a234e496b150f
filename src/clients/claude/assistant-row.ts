import { type Json, object, string } from '../../model/json.ts'
import type { Say } from '../client.ts'
import { blocksOf } from '../shared/records.ts'
import type { ParserState } from './reader.ts'
import { startCall } from './tools.ts'
import { nameByReply } from './unprompted.ts'

/** What the client writes on a resume, to close a turn that had no reply. */
const PLACEHOLDER = 'No response requested.'

/** One reply is a row for each of its blocks, and each repeats the reply's `stop_reason` if that is known by then. */
export function readAssistant(row: Json, reader: ParserState, say: Say): void {
  if (row.isApiErrorMessage === true) {
    say({ type: 'turnEnded', outcome: 'failed' })
    return
  }
  const { content, model, stop_reason: stop } = object(row.message)
  const isMadeUp = model === '<synthetic>'
  // The part of a reply that had arrived when the user stopped it. A marker follows.
  const isCutShort = isMadeUp || row.isAbortedMidStream === true

  for (const block of blocksOf(content)) {
    if (block.type === 'tool_use') startCall(block, reader, say)
    const text = block.type === 'text' && string(block.text)
    if (text && reader.opening === 'wordless' && !isMadeUp && text.trim()) nameByReply(text, reader, say)
    if (text && !(isMadeUp && text === PLACEHOLDER)) say({ type: 'reply', text, mayEndTurn: !stop && !isCutShort })
  }
  if (isCutShort) return
  if (stop === 'end_turn' || stop === 'stop_sequence') say({ type: 'turnEnded', outcome: 'completed' })
  else if (stop === 'refusal') say({ type: 'turnEnded', outcome: 'failed' })
}
