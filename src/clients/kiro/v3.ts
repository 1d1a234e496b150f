// The transcript of the v3 engine and of the IDE. It records a turn's start, its end and each wait for the user.
import { basename, dirname, join } from 'node:path'
import type { Outcome } from '../../core/events.ts'
import { isObject, type Json, object, string, time } from '../../core/json.ts'
import { LIMITS } from '../../core/limits.ts'
import { storable } from '../../core/storable.ts'
import { readObject } from '../../system/files.ts'
import type { LineFormat, Say } from '../client.ts'
import { carriedOver, endCall, type OpenCalls, readPrompt, startCall } from './calls.ts'
import { folderOf } from './facts.ts'
import { V3_FACTS } from './sources.ts'

interface Reader {
  folder: string
  cwd?: string | undefined
  open: OpenCalls
  /** The last call that ended, which may be recorded once more with its final status. */
  ended?: string | undefined
  asked: Ask[]
}

interface Ask {
  tool: string
  reason: 'permission' | 'question'
  detail: string
}

const OUTCOMES = new Map<unknown, Outcome>([
  ['cancelled', 'interrupted'],
  ['error', 'failed'],
  ['refusal', 'failed'],
])

export const v3: LineFormat<Reader> = {
  kind: 'lines',
  start: (path, _, earlier) => ({ folder: dirname(path), open: carriedOver(earlier?.open), asked: [] }),
  read(row, reader, emit) {
    const at = time(row.timestamp)
    const say: Say = (event) => emit({ session: basename(reader.folder), role: 'transcript' }, { ...event, at })
    // Early versions of the IDE write bare messages.
    const record: Json = isObject(row.payload) ? row.payload : { type: row.role, content: row.content, isBare: true }
    if (!reader.cwd && record.type === 'user') {
      reader.cwd = folderOf(readObject(join(reader.folder, V3_FACTS)))
      say({ type: 'context', cwd: reader.cwd })
    }
    if (!readRecord(record, reader, say)) return
    // Any step ends a wait, so one that is still unanswered is told again.
    const [ask] = reader.asked
    if (ask) say({ type: 'waiting', ...ask })
  },
}

/** False for a record that means nothing. */
function readRecord(record: Json, reader: Reader, say: Say): boolean {
  const id = string(record.toolCallId)
  const answer = (): void => {
    reader.asked = reader.asked.filter(({ tool }) => tool !== id)
  }
  switch (record.type) {
    case 'user':
      reader.asked = []
      readPrompt(record.content, reader.open, say)
      return true
    case 'turn_start':
      say({ type: 'turnStarted' })
      return true
    case 'assistant':
      if (record.operationType === 'Reasoning') return false
      say({ type: 'reply', text: string(record.content) ?? '', mayEndTurn: record.isBare === true })
      return true
    case 'tool_call':
      if (id !== reader.ended) startCall(id, record.toolName, object(record.args), reader.open, say)
      return true
    case 'tool_result':
      answer()
      reader.ended = id
      endCall(id, record.success === false, reader.open, say)
      return true
    case 'pending_interaction': {
      const reason = (record.interactionType ?? 'tool_approval') === 'tool_approval' ? 'permission' : 'question'
      const detail = storable(string(record.question) ?? '', LIMITS.detailChars)
      if (id && reader.asked.length < LIMITS.openTools) reader.asked.push({ tool: id, reason, detail })
      return true
    }
    case 'interaction_resolved':
      answer()
      say({ type: 'answered' })
      return true
    case 'turn_end':
      reader.asked = []
      say({ type: 'turnEnded', outcome: OUTCOMES.get(record.stopReason) ?? 'completed' })
      return true
    default:
      return false
  }
}
