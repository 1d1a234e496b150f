// The transcript of the v3 engine and of the IDE. It records a turn's start, its end and each wait for the user.

import { basename, dirname, join } from 'node:path'
import type { FragmentRef, Outcome } from '../../model/events.ts'
import { isObject, type Json, object, objects, string, time } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { storable } from '../../model/secrets.ts'
import { readObject } from '../../system/files.ts'
import type { LineParser, Say } from '../client.ts'
import { askedIn } from '../shared/asked.ts'
import { textOf } from '../shared/records.ts'
import { carriedOver, endCall, type OpenCalls, readPrompt, startCall } from './calls.ts'
import { folderOf } from './facts.ts'
import { SUBAGENTS, V3_FACTS } from './sources.ts'
import { isClientMessage, readUnprompted, unwrapped } from './typed.ts'

interface ParserState {
  folder: string
  cwd?: string | undefined
  open: OpenCalls
  /** The subagent whose file this is. */
  agent: string | undefined
  /** The last subagent whose folder was emitted. */
  placed?: string | undefined
  begun?: boolean
  /** The last calls that ended, which may be recorded once more with their final status. */
  ended: string[]
  asked: Ask[]
  /** The last calls that were not allowed. */
  denied?: string[]
  /** What the user was shown of this turn's error. */
  error?: string | undefined
}

interface Ask {
  tool: string
  reason: 'permission' | 'question'
  detail: string
  options: string[]
}

const OUTCOMES = new Map<unknown, Outcome>([
  ['cancelled', 'interrupted'],
  ['error', 'failed'],
  ['refusal', 'failed'],
])

const IGNORED = new Set<unknown>(
  `session_start session_event system agent_note steering_inclusion usage_summary context_snapshot
  mode_change model_route tombstone tool_revert error ContextualHookInvoked sub_agent_start sub_agent_progress
  sub_agent_complete`.split(/\s+/),
)

export const v3: LineParser<ParserState> = {
  start(path, _, earlier) {
    const agent = basename(dirname(path)) === SUBAGENTS ? basename(path, '.jsonl') : undefined
    const folder = dirname(agent ? dirname(path) : path)
    return { folder, agent, open: carriedOver(earlier?.open), ended: [], asked: [] }
  },
  read(row, state, emit) {
    const at = time(row.timestamp)
    // Early versions of the IDE write bare messages.
    const record: Json = isObject(row.payload) ? row.payload : { type: row.role, content: row.content, isBare: true }
    const [session, agent] = [basename(state.folder), state.agent ?? subagentOf(record)]
    const own: FragmentRef = { session, role: 'transcript' }
    const fragment: FragmentRef = agent ? { session, role: 'subagent', agent } : own
    const say: Say = (event) => emit(fragment, { ...event, at })
    if (agent ? agent !== state.placed : !state.cwd && record.type === 'user') {
      state.cwd ??= folderOf(readObject(join(state.folder, V3_FACTS)))
      state.placed = agent
      // The later versions write the same records as the CLI.
      say({ type: 'context', cwd: state.cwd, app: record.isBare ? { kind: 'editor', name: 'Kiro' } : undefined })
    }
    if (!readRecord(record, state, say)) return
    // Any step ends a wait, so one that is still unanswered is emitted again.
    const [ask] = state.asked
    if (ask)
      emit(state.agent ? fragment : own, {
        type: 'waiting',
        tool: ask.tool,
        reason: ask.reason,
        detail: ask.detail,
        at,
      })
  },
}

/** A subagent's steps can stand among its parent's. What it asks of the user, the session waits for. */
function subagentOf({ type, subExecutionId: id }: Json): string | undefined {
  return type === 'pending_interaction' || type === 'interaction_resolved' ? undefined : string(id)
}

function readUser({ content, images, source, _meta: meta }: Json, state: ParserState, say: Say): void {
  const marks = object(object(meta).kiro)
  // The client's own messages, such as the envelope around steering words, which have a record of their own.
  if ('syntheticUserMessageReason' in marks || marks.steeringClearedIds) return
  const text = string(marks.displayText) ?? unwrapped(textOf(content))
  const isTyped = source !== 'hook' && !marks.notification && (Boolean(marks.userMessageTag) || !isClientMessage(text))
  if (source === 'steer') {
    if (text) say(isTyped ? { type: 'prompt', text } : { type: 'note', subkind: 'sent', text })
    return
  }
  state.asked = []
  if (isTyped) readPrompt(text || (objects(images).length > 0 ? '[Image]' : ''), state.open, say)
  else readUnprompted(text, !state.begun, say)
  state.begun = true
}

/** The answer to a question is one of its options, or else was typed. */
function readAnswer({ selectedOption, rejectionReason }: Json, ask: Ask | undefined, say: Say): void {
  const [answer, reason] = [ask?.reason === 'question' && string(selectedOption), string(rejectionReason)]
  if (answer && ask?.options.includes(optionKey(answer))) say({ type: 'note', subkind: 'choice', text: answer })
  else if (answer) say({ type: 'prompt', text: answer, inDialog: true })
  if (reason) say({ type: 'prompt', text: reason, inDialog: true })
}

const optionKey = (text: string): string => storable(text.trim(), LIMITS.detailChars)

/** An option is a text, or has one as its title, name or id. */
function optionsOf({ options }: Json): string[] {
  const all: unknown[] = Array.isArray(options) ? options.slice(0, LIMITS.openTools) : []
  return all.flatMap((option) => {
    const { title, label, name, optionId } = object(option)
    return [option, title, label, name, optionId].flatMap((text) => (string(text) ? optionKey(String(text)) : []))
  })
}

/** False for a record that means nothing. */
function readRecord(record: Json, state: ParserState, say: Say): boolean {
  const id = string(record.toolCallId)
  const answer = (): void => {
    state.asked = state.asked.filter(({ tool }) => tool !== id)
  }
  switch (record.type) {
    case 'user':
      readUser(record, state, say)
      return true
    case 'session_metadata':
      if (record.key === 'displayError')
        state.error = storable(string(object(record.value).message) ?? '', LIMITS.recapChars)
      return false
    case 'turn_start':
      state.error = undefined
      say({ type: 'turnStarted' })
      return true
    case 'assistant':
      if (record.operationType === 'Reasoning' || record.operationType === 'Summary') return false
      say({ type: 'reply', text: textOf(record.content), mayEndTurn: record.isBare === true })
      return true
    case 'tool_call':
      if (state.ended.includes(id ?? '')) return true
      startCall(id, record.toolName, object(record.args), state.open, say, record.kind === 'edit')
      if (id && record.status === 'denied') state.denied = [...(state.denied ?? []).slice(1 - LIMITS.openTools), id]
      return true
    case 'tool_result': {
      answer()
      if (id && state.ended.push(id) > LIMITS.openTools) state.ended.shift()
      const isDenied = state.denied?.includes(id ?? '') === true
      endCall(id, { failed: record.success === false, isDenied, content: [record.content] }, state.open, say)
      return true
    }
    case 'pending_interaction': {
      const reason = (record.interactionType ?? 'tool_approval') === 'tool_approval' ? 'permission' : 'question'
      const detail = storable(string(record.question) ?? '', LIMITS.detailChars)
      const options = reason === 'question' ? optionsOf(record) : []
      if (!state.asked.some(({ tool }) => tool === id)) askedIn(reason, record).forEach(say)
      if (id && state.asked.length < LIMITS.openTools) state.asked.push({ tool: id, reason, detail, options })
      return true
    }
    case 'interaction_resolved':
      readAnswer(
        record,
        state.asked.find(({ tool }) => tool === id),
        say,
      )
      answer()
      say({ type: 'answered' })
      return true
    case 'turn_end': {
      state.asked = []
      state.ended = state.ended.slice(-1)
      const outcome = OUTCOMES.get(record.stopReason) ?? 'completed'
      say({ type: 'turnEnded', outcome, failure: outcome === 'failed' ? { message: state.error } : undefined })
      state.denied = []
      return true
    }
    default:
      if (!IGNORED.has(record.type)) say({ type: 'unknown', name: string(record.type) ?? 'untyped', record })
      return false
  }
}
