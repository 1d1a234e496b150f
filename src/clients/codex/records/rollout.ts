// A rollout is one thread's transcript: lines of `{timestamp, type, payload}`, the first of them its header.
import { basename } from 'node:path'
import { NO_FRAGMENT, type SessionEvent } from '../../../model/events.ts'
import { type Json, object, string, time } from '../../../model/json.ts'
import { readJsonFile } from '../../../system/files.ts'
import type { Emit, LineParser, SnapshotParser } from '../../client.ts'
import { createdAt, THREAD_ID } from '../ids.ts'
import { earlyMessage, linesOf } from './early.ts'
import { isReplayed } from './fork.ts'
import { handlerFor } from './handlers.ts'
import { isGuardian, isHelper, isUnprompted, parentOf } from './header.ts'
import type { ParserState } from './reading.ts'
import { skim } from './skim.ts'

export const rollout: LineParser<ParserState> = { start, read, skim }

/** The TypeScript CLI's, which it wrote anew at each message. */
export const document: SnapshotParser<null> = {
  start: () => null,
  read(path, _, emit) {
    const [content, reading] = [readJsonFile(path), start(path)]
    if (content && !Array.isArray(content.items))
      emit(NO_FRAGMENT, { type: 'unknown', name: 'document', record: content })
    else if (content) for (const record of linesOf(content)) read(record, reading, emit)
  },
}

/** The file's name stands in for a header that is damaged. */
function start(path: string, _?: string, earlier?: ParserState): ParserState {
  const thread = THREAD_ID.exec(basename(path))?.[0] ?? ''
  const { intents, records, asked, options } = earlier ?? {}
  return { thread, part: thread ? { session: thread, role: 'transcript' } : null, intents, records, asked, options }
}

function read(record: Json, reading: ParserState, emit: Emit): void {
  const isEarly = record.payload === undefined
  const outer = isEarly ? record : object(record.payload)
  if (record.type === 'session_meta' || (isEarly && record.type === undefined && record.id)) {
    readHeader(outer, reading, time(record.timestamp), emit)
    return
  }
  const { part, replay } = reading
  if (!part || record.record_type === 'state') return
  const payload = outer.type === 'item_completed' ? object(outer.item) : outer
  const isEarlyMessage = isEarly && record.type === 'message'
  const handler = isEarlyMessage ? earlyMessage : handlerFor(isEarly ? 'response_item' : record.type, payload.type)
  if (handler === undefined) {
    const name = [...new Set([record, outer, payload])].flatMap(({ type }) => string(type) ?? []).join('/')
    emit(part, { type: 'unknown', name: name || 'no type', record })
  }
  if (!handler) return
  const at = time(record.timestamp)
  // A turn's settings say nothing of where a copy ends, and are mostly not read.
  if (replay && record.type !== 'turn_context') {
    if (isReplayed(replay, outer, at ?? replay.lastAt)) return
    reading.replay = undefined
  }
  const say = (event: SessionEvent): void => {
    event.at = at
    emit(part, event)
  }
  handler(payload, reading, say, string(outer.turn_id))
}

function readHeader(header: Json, reading: ParserState, at: number | undefined, emit: Emit): void {
  const id = string(header.id)
  if (!id) return
  const isFirst = !reading.hasHeader
  if (isFirst) begin(header, id, reading, emit)
  // A newer fork points to its parent's records; an older one copies them, header and all.
  if (id !== reading.thread || (isFirst && header.forked_from_id && !header.history_base)) {
    reading.replay ??= { forkedAt: createdAt(reading.thread) ?? at ?? 0, lastAt: at ?? 0, proven: false }
  }
  if (id !== reading.thread || reading.part?.role !== 'transcript') return
  const cwd = string(header.cwd)
  const branch = string(object(header.git).branch)
  const headless = header.source === 'exec' || header.originator === 'codex_exec'
  emit(reading.part, { type: 'context', ...(cwd && { cwd }), ...(branch && { branch }), headless, at })
}

function begin(header: Json, id: string, reading: ParserState, emit: Emit): void {
  // The file is whole, so nothing of an earlier reading is needed.
  reading.intents = reading.records = reading.asked = reading.options = undefined
  reading.hasHeader = true
  reading.thread = id
  reading.part = partOf(header, id)
  reading.isPaginated = header.history_mode === 'paginated'
  // After a rewind the thread goes on in a new file, which points to the old one as a fork's does.
  if (header.history_base && !header.forked_from_id) reading.hasBegun = true
  if (header.history_base) reading.hadPlan = true
  else if (isUnprompted(header.thread_source) && !header.forked_from_id) reading.sender = 'other'

  const version = string(header.cli_version)
  if (version) emit(reading.part ?? NO_FRAGMENT, { type: 'writtenBy', version })
  if (!reading.part) emit(NO_FRAGMENT, { type: 'skipped', reason: 'a thread that Codex runs for itself' })
}

function partOf(header: Json, id: string): ParserState['part'] {
  const parent = parentOf(header)
  if (!parent && !isHelper(header.source, header.thread_source)) return { session: id, role: 'transcript' }
  const root = header.session_id === id ? undefined : string(header.session_id)
  const session = root ?? parent
  return session && !isGuardian(header) ? { session, role: 'subagent', agent: id } : null
}
