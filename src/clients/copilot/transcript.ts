// events.jsonl: a session's events, with those of its subagents among them.
import type { SessionEvent } from '../../model/events.ts'
import { type Json, object, string, time } from '../../model/json.ts'
import type { LineParser } from '../client.ts'
import { holdsRecord } from '../shared/records.ts'
import {
  FOLDERS,
  HEADLESS,
  idOf,
  type ParserState,
  SESSION_HANDLERS,
  STOP_HOOK,
  SUBAGENT_ENDS,
  SUBAGENT_HANDLERS,
} from './handlers.ts'
import { sessionOf } from './sources.ts'

const HEAD_CHARS = 80
const READ = new Set(Object.keys({ ...SESSION_HANDLERS, ...SUBAGENT_HANDLERS }))
const READ_START = new RegExp(`^\\{"type":"(?:${[...READ].join('|')})"`)
/** Long and common types that mean something only with any of these words in them. */
const READ_IF = new Map([
  ['system.message', [Buffer.from(HEADLESS), Buffer.from(FOLDERS)]],
  ['hook.end', [Buffer.from(STOP_HOOK)]],
])

export const transcript: LineParser<ParserState> = {
  start: (path, _, earlier) => ({
    session: sessionOf(path),
    running: false,
    isLast: false,
    requests: [],
    calls: earlier?.calls ?? [],
  }),
  read(record, state, emit) {
    const [{ session }, type] = [state, string(record.type) ?? 'untyped']
    if (!READ.has(type)) {
      if (isIgnored(type) || record.ephemeral === true) return
      return emit({ session, role: 'transcript' }, { type: 'unknown', name: type, record })
    }
    const [data, at] = [object(record.data), time(record.timestamp)]
    const sayTo = (agent: string, event: SessionEvent): void =>
      emit(agent ? { session, role: 'subagent', agent } : { session, role: 'transcript' }, { at, ...event })
    const sayToSession = (event: SessionEvent): void => sayTo('', event)
    if (type === 'session.start') state.forkedAt = record.timestamp === data.startTime ? at : undefined
    // A fork begins with a new header and then its parent's events, which keep their times.
    else if (at && state.forkedAt && at < state.forkedAt) {
      return type === 'user.message'
        ? sayToSession({ type: 'skipped', reason: 'a fork with no turn of its own' })
        : undefined
    } else if (type === 'user.message') state.forkedAt = undefined

    const agent = agentOf(type, record, data)
    const handlers = agent ? SUBAGENT_HANDLERS : SESSION_HANDLERS
    handlers[type]?.(data, { state, agent, say: (event) => sayTo(agent, event), sayToSession, sayTo })
  },
  skim(line) {
    const type = /^\{"type":"([\w.]+)"/.exec(line.toString('latin1', 0, HEAD_CHARS))?.[1] ?? ''
    const words = READ_IF.get(type)
    const isRead = words ? words.some((each) => line.includes(each)) : !isIgnored(type)
    return isRead || holdsRecord(line, READ_START) ? undefined : null
  },
}

/** Older versions know a subagent only by the call that started it. */
function agentOf(type: string, { agentId }: Json, { parentToolCallId, toolCallId }: Json): string {
  return idOf(agentId) || idOf(Object.hasOwn(SUBAGENT_ENDS, type) ? toolCallId : parentToolCallId)
}

// The types of event that mean nothing to perch. Copilot's package lists all types in schemas/session-events.schema.json.

const BY_FAMILY = {
  assistant: 'fusion_phase_completed fusion_phase_failed intent reasoning usage',
  custom_agent: 'selected started',
  external_tool: 'completed requested',
  hook: 'start',
  mcp: 'oauth_recovery_completed',
  permission: `assentDetected carriedForward contextualAuthorization messageAuthorization
    messageAuthorizationDegraded messageAuthorizationRead`,
  session: `auto_mode_resolved autopilot_objective_changed binary_asset canvas.recorded canvas.removed compaction_start
    completion_receipt context_cleared fusion_change_checkpoint fusion_commit_started fusion_completed fusion_handoff
    fusion_resolved fusion_route_failed handoff idle mode_changed mode_notice_delivered model_change model_deselected
    permission_recovery plan_changed remote_steerable_changed request_body_compression_disabled
    schedule_cancelled schedule_rearmed session_limits_changed shutdown snapshot_rewind truncation usage_checkpoint
    usage_info usage_record warning workspace_file_changed`,
  skill: 'context_delivered context_delivered_ref invoked invoked_ref',
  subagent: 'configured deselected selected started',
  tool_search: 'activated',
}

const TYPES = new Set(
  Object.entries(BY_FAMILY).flatMap(([family, names]) => names.split(/\s+/).map((name) => `${family}.${name}`)),
)

/** `model.*` is the trace of a compaction, which repeats the conversation. The schema leaves it out. */
function isIgnored(type: string): boolean {
  return TYPES.has(type) || type.startsWith('model.')
}
