// The hook payloads that Claude Code began and other clients took over. A client adds what its tools mean.
import type { Activity } from '../../model/activity.ts'
import type { SessionEvent, WaitReason } from '../../model/events.ts'
import type { ParsedHook } from '../../model/hooks.ts'
import { type Json, object, string } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import type { HookContext } from '../client.ts'
import { hookedFailure } from './api-errors.ts'

export interface HookedCall {
  detail: string
  asks?: WaitReason | undefined
  /** What it has done once it has succeeded. */
  effects: SessionEvent[]
  /** What it has done if it failed. */
  whenFailed?: SessionEvent[]
}

export type DescribeCall = (name: string, input: Json, payload: Json) => HookedCall

/** A payload is folded only once, so a call with no id may be given any that is new. */
export const callId = ({ tool_use_id }: Json): string => string(tool_use_id) ?? `hook:${Math.random()}`

export function readCommonHook(payload: Json, context: HookContext, describe: DescribeCall): ParsedHook {
  const session = string(payload.session_id)
  if (!session) throw new Error('its payload names no session')
  const agent = string(payload.agent_id)
  const name = string(payload.hook_event_name) ?? context.event
  const isSubagentEvent = name === 'SubagentStart' || name === 'SubagentStop'
  return {
    ...{ session, agent, cwd: string(payload.cwd), transcript: string(payload.transcript_path) },
    turn: string(payload.turn_id ?? payload.prompt_id),
    phase: phaseOf(name, payload),
    events: isSubagentEvent && !agent ? [] : eventsOf(name, payload, context.activityOf(session, agent), describe),
  }
}

function phaseOf(name: string | undefined, { source }: Json): ParsedHook['phase'] {
  if (name === 'SessionStart' && source !== 'compact') return 'opened'
  if (name === 'SessionEnd') return 'closed'
  return name === 'PreCompact' ? 'compacting' : undefined
}

function eventsOf(name: string | undefined, payload: Json, activity: Activity, describe: DescribeCall): SessionEvent[] {
  switch (name) {
    case 'UserPromptSubmit': {
      // Calls that Esc cut short are still open, since no hook said so.
      const text = string(payload.prompt)
      return [{ type: 'turnStarted' }, ...(text ? [{ type: 'prompt', text } as const] : [])]
    }
    case 'SubagentStart':
      return [{ type: 'turnStarted' }]
    case 'Stop':
    case 'SubagentStop':
      return [
        { type: 'reply', text: string(payload.last_assistant_message) ?? '' },
        { type: 'turnEnded', outcome: 'completed' },
      ]
    case 'StopFailure':
      return [{ type: 'turnEnded', outcome: 'failed', failure: hookedFailure(payload) }]
    case 'Interrupt':
      return [{ type: 'turnEnded', outcome: 'interrupted' }]
    case 'Notification': {
      // It repeats a request some seconds later, and is the only report of one where that hook is missing.
      const reason = NOTIFIED_WAITS.get(payload.notification_type)
      const isNews = reason && !activity.waiting && (activity.turn === 'running' || activity.turn === null)
      const detail = activity.openTools.length > 0 ? '' : (string(payload.message) ?? '')
      return isNews ? [{ type: 'waiting', reason: activity.openTools.at(-1)?.asks ?? reason, detail }] : []
    }
    case 'PreToolUse':
    case 'PermissionRequest':
    case 'PostToolUse':
    case 'PostToolUseFailure':
      return toolEvents(name, payload, activity, describe)
    default:
      return []
  }
}

const NOTIFIED_WAITS = new Map<unknown, WaitReason>([
  ['permission_prompt', 'permission'],
  ['elicitation_dialog', 'question'],
])

function toolEvents(event: string, payload: Json, activity: Activity, describe: DescribeCall): SessionEvent[] {
  const name = string(payload.tool_name) ?? 'a tool'
  const { detail, asks, effects, whenFailed = [] } = describe(name, object(payload.tool_input), payload)
  // A request for permission has no id, nor has a payload that was cut short.
  const namesakes = event === 'PreToolUse' ? [] : activity.openTools.filter((tool) => tool.name === name)
  const meant = namesakes.findLast((tool) => tool.detail === detail) ?? namesakes.at(-1)
  const given = string(payload.tool_use_id)?.slice(0, LIMITS.idChars)
  const open = activity.openTools.find(({ id }) => id === given) ?? (given && meant?.id !== name ? undefined : meant)
  const id = open?.id ?? given ?? name
  const started: SessionEvent = { type: 'toolStarted', id, name, detail, asks }
  const waiting = (reason: WaitReason, about: string): SessionEvent => ({
    type: 'waiting',
    reason,
    detail: about,
    tool: id,
  })

  if (event === 'PreToolUse') return asks ? [started, waiting(asks, detail)] : [started]
  if (event === 'PermissionRequest') {
    return [started, waiting(asks ?? 'permission', asks ? detail : [name, detail].filter(Boolean).join(': '))]
  }
  const failed = event === 'PostToolUseFailure'
  // A result can come after its turn's end, and must not start that turn again.
  const wasMissed = !open && (activity.turn === null || activity.turn === 'running')
  const cutShort: SessionEvent[] = payload.is_interrupt === true ? [{ type: 'turnEnded', outcome: 'interrupted' }] : []
  return [
    ...(wasMissed ? [started] : []),
    { type: 'toolEnded', id, failed },
    ...(failed ? [...whenFailed, ...cutShort] : effects),
  ]
}
