// A rollout is one thread's transcript: lines of `{timestamp, type, payload}`, the first of them its header.
import { basename } from 'node:path'
import type { SessionEvent } from '../../../core/events.ts'
import { type Json, object, string, time } from '../../../core/json.ts'
import type { Emit, LineFormat } from '../../client.ts'
import { createdAt, THREAD_ID } from '../ids.ts'
import { isReplayed } from './fork.ts'
import { handlerFor } from './handlers.ts'
import { isHelper, parentOf } from './header.ts'
import type { Reading } from './reading.ts'
import { skim } from './skim.ts'

export const rollout: LineFormat<Reading> = { kind: 'lines', start, read, skim }

/** The file's name stands in for a header that is damaged. */
function start(path: string, _?: string, earlier?: Reading): Reading {
  const thread = THREAD_ID.exec(basename(path))?.[0] ?? ''
  const { intents, recordsEffects = false } = earlier ?? {}
  return { thread, part: thread ? { session: thread, role: 'transcript' } : null, intents, recordsEffects }
}

function read(record: Json, reading: Reading, emit: Emit): void {
  const outer = object(record.payload)
  if (record.type === 'session_meta') {
    readHeader(outer, reading, time(record.timestamp), emit)
    return
  }
  const payload = outer.type === 'item_completed' ? object(outer.item) : outer
  const handler = handlerFor(record.type, payload.type)
  const { part, replay } = reading
  if (!handler || !part) return
  const at = time(record.timestamp)
  if (replay && isReplayed(replay, outer, at ?? replay.lastAt)) return
  reading.replay = undefined
  const say = (event: SessionEvent): void => {
    event.at = at
    emit(part, event)
  }
  handler(payload, reading, say, string(outer.turn_id))
}

function readHeader(header: Json, reading: Reading, at: number | undefined, emit: Emit): void {
  const id = string(header.id)
  if (!id) return
  const isFirst = !reading.hasHeader
  if (isFirst) {
    // The file is whole, so nothing of an earlier reading is needed.
    Object.assign(reading, { hasHeader: true, intents: undefined, recordsEffects: false })
    reading.thread = id
    reading.part = partOf(header, id)
  }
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

function partOf(header: Json, id: string): Reading['part'] {
  const parent = parentOf(header)
  if (!parent && !isHelper(header.source, header.thread_source)) return { session: id, role: 'transcript' }
  const root = header.session_id === id ? undefined : string(header.session_id)
  const session = root ?? parent
  return session ? { session, role: 'subagent', agent: id } : null
}
