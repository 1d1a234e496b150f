// Decides a session's state from its records and from what the running client says. Each verdict keeps its reasons.
import type { Activity } from './activity.ts'
import type { Outcome, WaitReason } from './events.ts'

export type State = 'working' | 'waiting' | 'idle' | 'ended'
export type Detail = WaitReason | Outcome | 'unfinished' | null

export interface Evidence {
  /** Where it was seen: `transcript`, `process`, `status file`, `timeout`, ... */
  source: string
  says: string
  /** The state is inferred here, not reported by the client. */
  unsure?: boolean
}

/** Such a result is no news. */
export const KEPT_UNREAD: Evidence = { source: 'restore', says: 'its result was unread when it went down' }

/** The state that the running client reports, which outranks its records. */
export type ClientStatus = {
  since?: number | undefined
  evidence: Evidence
  /** It takes the hooks into account, so they do not replace it even if it is unsure. */
  knowsHooks?: true
  /** What it waits for, where the records would name something else. */
  asks?: string | undefined
} & ({ state: 'working' } | { state: 'waiting'; reason: WaitReason } | { state: 'idle'; outcome?: Outcome })

/** A session that some process has loaded. */
export interface Liveness {
  /** False when it lives on in a background service with no terminal showing it. */
  attached: boolean
  /** When the process opened it. Older records belong to an earlier run. */
  openedAt: number | null
  clientStatus: ClientStatus | null
  evidence: Evidence[]
}

export interface Verdict {
  state: State
  detail: Detail
  since: number
  evidence: Evidence[]
}

/** A client's status and its transcript are written apart; for this long, either may be behind. */
export const SETTLE_MS = 750
/** A reply that nothing follows for this long was the last of its turn. */
export const REPLY_QUIET_MS = 20_000
/** A turn with no tool running and nothing written for this long is taken to be abandoned. */
export const TURN_QUIET_MS = 10 * 60_000

const HOOKS_ALONE: Evidence = { source: 'hooks', says: 'nothing else tells, and Esc may fire none', unsure: true }

export function decideState(activity: Activity, live: Liveness | null, now: number): Verdict {
  if (!live) return ended(activity, [])
  const verdict = live.clientStatus
    ? fromClientStatus(activity, live.clientStatus, live, now)
    : fromRecords(activity, live, now)
  const evidence = [...verdict.evidence, ...live.evidence]
  return verdict.state === 'idle' && !live.attached ? ended(activity, evidence) : { ...verdict, evidence }
}

function ended(activity: Activity, evidence: Evidence[]): Verdict {
  return { state: 'ended', detail: lastOutcome(activity, 'unfinished'), since: activity.lastEventAt, evidence }
}

/** How the last turn ended, given that it is not running now. */
function lastOutcome(activity: Activity, ifCutShort: Detail): Detail {
  if (activity.turn !== 'running') return activity.turn
  return activity.mayBeOver ? 'completed' : ifCutShort
}

function fromClientStatus(activity: Activity, clientStatus: ClientStatus, live: Liveness, now: number): Verdict {
  const evidence = [clientStatus.evidence, describe(activity)]
  const running = activity.turn === 'running'
  if (clientStatus.state === 'working') {
    const since = clientStatus.since ?? (running ? activity.since : activity.lastEventAt || (live.openedAt ?? now))
    return { state: 'working', detail: null, since, evidence }
  }
  if (clientStatus.state === 'waiting') {
    // Dialogs come in the order of the calls, and a client may call any of them a permission prompt.
    const detail = (clientStatus.reason === 'permission' && activity.openTools[0]?.asks) || clientStatus.reason
    return { state: 'waiting', detail, since: clientStatus.since ?? (activity.lastEventAt || now), evidence }
  }
  const changedAt = Math.max(clientStatus.since ?? 0, activity.lastEventAt)
  if (running && !isFromEarlierRun(activity, live) && Math.abs(now - changedAt) < SETTLE_MS) {
    return { state: 'working', detail: null, since: activity.since, evidence }
  }
  const detail = clientStatus.outcome ?? lastOutcome(activity, 'interrupted')
  return { state: 'idle', detail, since: idleSince(activity, live, running ? changedAt : 0) || now, evidence }
}

function fromRecords(activity: Activity, live: Liveness, now: number): Verdict {
  const evidence = [describe(activity)]
  const idle = (detail: Detail, ...more: Evidence[]): Verdict => ({
    state: 'idle',
    detail,
    since: idleSince(activity, live, activity.turn === 'running' ? activity.lastEventAt : 0) || now,
    evidence: [...more, ...evidence],
  })
  if (isFromEarlierRun(activity, live)) return idle(lastOutcome(activity, 'interrupted'))
  if (activity.byHooks === 'wholly' && activity.turn === 'running') evidence.push(HOOKS_ALONE)

  const [tool] = activity.openTools
  const waiting = activity.waiting ?? (tool?.asks && { reason: tool.asks, at: tool.at })
  if (waiting) return { state: 'waiting', detail: waiting.reason, since: waiting.at, evidence }
  if (activity.turn !== 'running') return idle(activity.turn)

  // A tool may be quiet for as long as it likes, so only a turn with none can time out.
  const quietMs = tool ? 0 : now - activity.lastEventAt
  if (activity.mayBeOver && quietMs > REPLY_QUIET_MS) return idle('completed', timeout(quietMs))
  if (quietMs > TURN_QUIET_MS) return idle('interrupted', timeout(quietMs))
  return { state: 'working', detail: null, since: activity.since, evidence }
}

function isFromEarlierRun(activity: Activity, live: Liveness): boolean {
  return activity.lastEventAt < (live.openedAt ?? 0)
}

function idleSince(activity: Activity, live: Liveness, stoppedAt: number): number {
  return Math.max(activity.since, live.openedAt ?? 0, stoppedAt)
}

function timeout(quietMs: number): Evidence {
  return { source: 'timeout', says: `nothing was written for ${Math.round(quietMs / 1000)} s`, unsure: true }
}

function describe({ turn, waiting, delegating, byHooks, openTools: [tool] }: Activity): Evidence {
  const source = byHooks ? 'hooks' : 'transcript'
  if (waiting) return { source, says: `the user was asked about a ${waiting.reason}` }
  if (tool) return { source, says: `${tool.name} has no result yet${tool.detail && `: ${tool.detail}`}` }
  if (delegating) return { source, says: 'a subagent is still running' }
  if (turn === 'running') return { source, says: 'the last turn has no recorded end' }
  return { source, says: turn ? `the last turn ended: ${turn}` : 'no turn yet' }
}
