// A rollout is one thread's transcript: lines of `{timestamp, type, payload}`, the first of them its header.

import { basename } from 'node:path'
import { NO_FRAGMENT, type SessionEvent } from '../../../model/events.ts'
import { type Json, object, objects, string, time } from '../../../model/json.ts'
import { readJsonFile } from '../../../system/files.ts'
import type { Emit, LineParser, SnapshotParser } from '../../client.ts'
import { appNamed, isHeadless } from '../apps.ts'
import { createdAt, isGuardian, isHelper, isUnprompted, parentOf, THREAD_ID } from '../thread.ts'
import { handlerFor } from './handlers.ts'
import { settingsApplied } from './options.ts'
import { userMessage } from './prompts.ts'
import { skim } from './skim.ts'
import type { Handler, ParserState, Replay } from './state.ts'
import { reply, textOf } from './turns.ts'
import { tagged } from './typed.ts'

export const rollout: LineParser<ParserState> = { start, read, skim }

/** The TypeScript CLI's, which it wrote anew at each message. */
export const document: SnapshotParser<null> = {
  start: () => null,
  read(path, _, emit) {
    const [content, state] = [readJsonFile(path), start(path)]
    if (content && !Array.isArray(content.items))
      emit(NO_FRAGMENT, { type: 'unknown', name: 'document', record: content })
    else if (content) for (const record of linesOf(content)) read(record, state, emit)
  },
}

/** The file's name stands in for a header that is damaged. */
function start(path: string, _?: string, earlier?: ParserState): ParserState {
  const thread = THREAD_ID.exec(basename(path))?.[0] ?? ''
  const { intents, commands, records, asked, options, isPaginated } = earlier ?? {}
  return {
    thread,
    part: thread ? { session: thread, role: 'transcript' } : null,
    intents,
    commands,
    records,
    asked,
    options,
    ...(isPaginated && { isPaginated }),
  }
}

function read(record: Json, state: ParserState, emit: Emit): void {
  const isEarly = record.payload === undefined
  const outer = isEarly ? record : object(record.payload)
  if (record.type === 'session_meta' || (isEarly && record.type === undefined && record.id)) {
    readHeader(outer, state, time(record.timestamp), emit)
    return
  }
  const { part: fragment, replay } = state
  if (!fragment || record.record_type === 'state') return
  const payload = outer.type === 'item_completed' ? object(outer.item) : outer
  const isEarlyMessage = isEarly && record.type === 'message'
  const handler = isEarlyMessage ? earlyMessage : handlerFor(isEarly ? 'response_item' : record.type, payload.type)
  if (handler === undefined) {
    const name = [...new Set([record, outer, payload])].flatMap(({ type }) => string(type) ?? []).join('/')
    emit(fragment, { type: 'unknown', name: name || 'untyped', record })
  }
  if (!handler) return
  const at = time(record.timestamp)
  // These are no part of the conversation, so they do not decide where a fork's copy ends.
  if (replay && record.type !== 'turn_context' && payload.type !== 'token_count' && handler !== settingsApplied) {
    if (isReplayed(replay, outer, at ?? replay.lastAt)) return
    state.replay = undefined
  }
  const say = (event: SessionEvent): void => {
    event.at ??= at
    emit(fragment, event)
  }
  handler(payload, state, say, string(outer.turn_id), at)
}

function readHeader(header: Json, state: ParserState, at: number | undefined, emit: Emit): void {
  const id = string(header.id)
  if (!id) return
  const isFirst = !state.hasHeader
  if (isFirst) begin(header, id, state, emit)
  // A newer fork points to its parent's records; an older one copies them, header and all.
  if (id !== state.thread || (isFirst && header.forked_from_id && !header.history_base)) {
    state.replay ??= { forkedAt: createdAt(state.thread) ?? at ?? 0, lastAt: at ?? 0, proven: false }
  }
  if (id !== state.thread || state.part?.role !== 'transcript') return
  const cwd = string(header.cwd)
  const branch = string(object(header.git).branch)
  const headless = isHeadless(header.source, header.originator)
  const app = headless ? undefined : appNamed(header.originator)
  emit(state.part, {
    type: 'context',
    ...(cwd && { cwd }),
    ...(branch && { branch }),
    ...(app && { app }),
    headless,
    at,
  })
}

function begin(header: Json, id: string, state: ParserState, emit: Emit): void {
  // The file is whole, so nothing from the earlier state is needed.
  state.intents = state.commands = state.records = state.asked = state.options = undefined
  state.hasHeader = true
  state.thread = id
  state.part = fragmentOf(header, id)
  state.isPaginated = header.history_mode === 'paginated'
  // After a rewind the thread goes on in a new file, which points to the old one as a fork's does.
  if (header.history_base && !header.forked_from_id) state.hasBegun = true
  if (header.history_base) state.hadPlan = true
  else if (isUnprompted(header.thread_source) && !header.forked_from_id) state.sender = 'other'

  const version = string(header.cli_version)
  if (version) emit(state.part ?? NO_FRAGMENT, { type: 'writtenBy', version })
  if (!state.part) emit(NO_FRAGMENT, { type: 'skipped', reason: 'a thread that Codex runs for itself' })
}

function fragmentOf(header: Json, id: string): ParserState['part'] {
  const parent = parentOf(header)
  if (!parent && !isHelper(header.source, header.thread_source)) return { session: id, role: 'transcript' }
  const root = header.session_id === id ? undefined : string(header.session_id)
  const session = root ?? parent
  return session && !isGuardian(header) ? { session, role: 'subagent', agent: id } : null
}

// An older fork begins with a copy of its parent's records under fresh timestamps. They belong to the parent.

/** The copy is written in one go, and nobody types a prompt this soon after it. */
const BURST_GAP_MS = 1000

const OPENS_TURN = new Set<unknown>(['task_started', 'entered_review_mode', 'thread_goal_updated'])

function isReplayed(replay: Replay, payload: Json, at: number): boolean {
  const turnAt = createdAt(payload.turn_id)
  const gap = at - replay.lastAt
  replay.lastAt = at
  if (turnAt !== undefined) {
    replay.proven = turnAt < replay.forkedAt
    return replay.proven
  }
  if (OPENS_TURN.has(payload.type)) replay.proven = false
  return replay.proven || gap < BURST_GAP_MS
}

// Until September 2025 a rollout had no envelopes, events or times: only a header, and what went to and from the model.
// The TypeScript CLI before it kept the same as one JSON document.

const INJECTED = /^<(environment_context|user_instructions)>/

const earlyMessage: Handler = (message, state, say, turn) => {
  if (message.role === 'assistant') reply(message, state, say, turn)
  if (message.role !== 'user') return
  const text = textOf(message).trimEnd()
  const tag = INJECTED.exec(text)?.[1]
  if (!tag || !text.endsWith(`</${tag}>`)) return userMessage(message, state, say, turn)
  const cwd =
    tag === 'environment_context' && (tagged('cwd', text) ?? /^Current working directory: (.+)/m.exec(text)?.[1])
  if (cwd) say({ type: 'context', cwd })
}

/** A document's content as the lines of an early rollout. */
function linesOf({ session, items }: Json): Json[] {
  return [
    ...objects([session]),
    ...objects(items).map((item) => (string(item.type) ? item : { ...item, type: 'message' })),
  ]
}
