// events.jsonl: a session's events, with those of its subagents among them.
import type { SessionEvent } from '../../model/events.ts'
import { type Json, object, string, time } from '../../model/json.ts'
import type { LineParser } from '../client.ts'
import { holdsRecord } from '../shared/records.ts'
import {
  HEADLESS,
  idOf,
  type ParserState,
  SESSION_HANDLERS,
  STOP_HOOK,
  SUBAGENT_ENDS,
  SUBAGENT_HANDLERS,
} from './handlers.ts'
import { isPassedOver } from './passed-over.ts'
import { sessionOf } from './sources.ts'

const HEAD_CHARS = 80
const READ = new Set(Object.keys({ ...SESSION_HANDLERS, ...SUBAGENT_HANDLERS }))
const READ_START = new RegExp(`^\\{"type":"(?:${[...READ].join('|')})"`)
/** Long and common types that mean something only with these words in them. */
const READ_IF = new Map([
  ['system.message', Buffer.from(HEADLESS)],
  ['hook.end', Buffer.from(STOP_HOOK)],
])

export const transcript: LineParser<ParserState> = {
  start: (path, _, earlier) => ({
    session: sessionOf(path),
    running: false,
    isLast: false,
    requests: [],
    calls: earlier?.calls ?? [],
  }),
  read(record, reader, emit) {
    const [{ session }, type] = [reader, string(record.type) ?? '']
    if (!READ.has(type)) {
      if (isPassedOver(type) || record.ephemeral === true) return
      return emit({ session, role: 'transcript' }, { type: 'unknown', name: type, record })
    }
    const [data, at] = [object(record.data), time(record.timestamp)]
    const tell = (event: SessionEvent): void => emit({ session, role: 'transcript' }, { at, ...event })
    if (type === 'session.start') reader.forkedAt = record.timestamp === data.startTime ? at : undefined
    // A fork begins with a new header and then its parent's events, which keep their times.
    else if (at && reader.forkedAt && at < reader.forkedAt) {
      return type === 'user.message' ? tell({ type: 'skipped', reason: 'a fork with no turn of its own' }) : undefined
    } else if (type === 'user.message') reader.forkedAt = undefined

    const agent = agentOf(type, record, data)
    const handlers = agent ? SUBAGENT_HANDLERS : SESSION_HANDLERS
    const say = agent ? (event: SessionEvent) => emit({ session, role: 'subagent', agent }, { at, ...event }) : tell
    handlers[type]?.(data, { reader, isSubagent: Boolean(agent), say, tell })
  },
  skim(line) {
    const type = /^\{"type":"([\w.]+)"/.exec(line.toString('latin1', 0, HEAD_CHARS))?.[1] ?? ''
    const words = READ_IF.get(type)
    const isRead = words ? line.includes(words) : !isPassedOver(type)
    return isRead || holdsRecord(line, READ_START) ? undefined : null
  },
}

/** Older versions know a subagent only by the call that started it. */
function agentOf(type: string, { agentId }: Json, { parentToolCallId, toolCallId }: Json): string {
  return idOf(agentId) || idOf(Object.hasOwn(SUBAGENT_ENDS, type) ? toolCallId : parentToolCallId)
}
