// A run as the payloads posted to /hook tell it. They may be all that is known of it.
import type { Todo, WaitReason } from '../../../model/events.ts'
import { LIMITS } from '../../../model/limits.ts'
import type { Run, RunTool } from '../types.ts'

export type PostedEvent =
  /** `opened`: the session is ready for a prompt. `running`: a turn began or goes on. */
  | { type: 'opened' | 'running' | 'stopped' | 'failed' | 'closed' | 'subagentStopped' | 'other' }
  | { type: 'waiting'; reason: WaitReason; asks: string | null }
  | { type: 'toolStarted'; tool: Omit<RunTool, 'at'>; subagent?: string | undefined }
  | {
      type: 'toolEnded'
      tool: Omit<RunTool, 'at'>
      failed: boolean
      writes?: string | undefined
      todos?: ((before: Todo[]) => Todo[]) | undefined
    }

export interface Posted {
  session: string
  agent: string
  cwd: string
  event: PostedEvent
}

/** The part of a run that moves. */
export type Progress = Pick<
  Run,
  | ('lastEventAt' | 'state' | 'detail' | 'since' | 'asks')
  | ('currentTool' | 'recentTools' | 'todos' | 'todosUpdatedAt' | 'subagents')
>

export const SUBAGENTS_KEPT = 12

export function noProgress(at: number): Progress {
  return {
    ...{ lastEventAt: at, state: 'working', detail: null, since: at, asks: null },
    ...{ currentTool: null, recentTools: [], todos: [], todosUpdatedAt: null, subagents: [] },
  }
}

export function afterPosted(before: Progress, event: PostedEvent, at: number): Progress {
  const becomes = (state: Run['state'], detail: Run['detail'] = null): Progress => ({
    ...before,
    ...{ lastEventAt: at, state, detail, asks: null, since: state === before.state ? before.since : at },
    currentTool: state === 'working' || state === 'waiting' ? before.currentTool : null,
  })
  switch (event.type) {
    case 'opened':
      return becomes('idle')
    case 'running':
      return becomes('working')
    case 'stopped':
      return becomes('idle', 'completed')
    case 'failed':
      return becomes('idle', 'failed')
    case 'closed':
      return becomes('ended', before.state === 'idle' ? before.detail : null)
    case 'waiting':
      return { ...becomes('waiting', event.reason), asks: event.asks ?? before.asks }
    case 'toolStarted':
      return startTool(becomes('working'), event, at)
    case 'toolEnded':
      return endTool(becomes('working'), event, at)
    case 'subagentStopped': {
      const first = before.subagents.find(({ ended }) => !ended)
      const subagents = before.subagents.map((each) => (each === first ? { ...each, ended: true, endedAt: at } : each))
      return { ...before, lastEventAt: at, subagents }
    }
    default:
      return { ...before, lastEventAt: at }
  }
}

function startTool(run: Progress, { tool, subagent }: PostedEvent & { type: 'toolStarted' }, at: number): Progress {
  const started = subagent ? [{ name: subagent, startedAt: at, ended: false, callId: tool.callId }] : []
  return { ...run, currentTool: { ...tool, at }, subagents: [...run.subagents, ...started].slice(-SUBAGENTS_KEPT) }
}

function endTool(run: Progress, event: PostedEvent & { type: 'toolEnded' }, at: number): Progress {
  const { tool, failed, todos } = event
  const current = run.currentTool
  // Calls overlap, and the end of one must not clear another.
  const isAnother = current?.callId && tool.callId && current.callId !== tool.callId
  const ms = current && !isAnother ? at - current.at : 0
  const finished = { ...tool, at, ms, ...(failed && { error: true as const }) }
  return {
    ...run,
    currentTool: isAnother ? current : null,
    recentTools: [finished, ...run.recentTools].slice(0, LIMITS.recentTools),
    ...(todos && { todos: todos(run.todos).slice(0, LIMITS.todos), todosUpdatedAt: at }),
  }
}
