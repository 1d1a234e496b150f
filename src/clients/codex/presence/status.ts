// A session's state as Codex shows it: from its daemon where there is one, or else from the terminal.
import type { Activity, ToolCall } from '../../../model/activity.ts'
import type { ClientStatus, Evidence } from '../../../model/state.ts'
import type { Machine } from '../../../system/machine.ts'
import { START_SLACK_MS } from './loaded.ts'
import { endsMidTurn, PROMPT_TOOLS, type Thread } from './open-thread.ts'
import { ASKING_TITLE, BUSY_TITLE, type Viewer } from './viewers.ts'

export interface OpenSession {
  thread: Thread
  subagents: Thread[]
  attached: boolean
  viewer: Viewer | undefined
}

const TOOL_START_MS = 1000

export function statusOf(session: OpenSession, machine: Machine, activity: Activity, now: number): ClientStatus | null {
  const status = session.thread.status ? fromDaemon(session) : fromTerminal(session, machine, activity, now)
  return withPlan(status, session, machine, activity)
}

/** A proposed plan is asked about once the turn is over, so Codex itself counts the thread as idle. */
export function withPlan(
  status: ClientStatus | null,
  session: OpenSession,
  machine: Machine,
  { waiting, turn }: Activity,
): ClientStatus | null {
  if (status && status.state !== 'idle') return status
  return waiting?.reason === 'plan' && turn !== 'running' ? planStatus(session, machine, waiting.at) : status
}

function fromDaemon({ thread, subagents }: OpenSession): ClientStatus {
  const says = (who: Thread, what: string): Evidence => ({
    source: 'daemon',
    says: `${who === thread ? 'the thread' : 'a subagent'} ${what}`,
  })
  const family = [thread, ...subagents]
  for (const member of family) {
    const reason = member.status
    if (reason !== 'permission' && reason !== 'question') continue
    const evidence = says(member, `waits for ${reason === 'question' ? 'an answer' : 'approval'}`)
    return { state: 'waiting', reason, evidence }
  }
  const busy = family.find(({ status }) => status === 'working')
  if (busy) return { state: 'working', evidence: says(busy, 'is active') }
  if (thread.status === 'failed') return { state: 'idle', outcome: 'failed', evidence: says(thread, 'met an error') }
  return { state: 'idle', evidence: says(thread, 'is idle') }
}

function fromTerminal(session: OpenSession, machine: Machine, activity: Activity, now: number): ClientStatus | null {
  const { thread, subagents, viewer } = session
  const title = viewer?.title ?? ''
  if (ASKING_TITLE.test(title)) return asks({ source: 'terminal', says: 'its title asks for action' })

  const isRunning = activity.turn === 'running' && activity.lastEventAt >= thread.loadedAt
  const subagentRuns = subagents.some(({ rollout }) => rollout && endsMidTurn(rollout))
  const [tool] = isRunning ? activity.openTools : []
  if (tool?.asks) return null
  const spins = isRunning && BUSY_TITLE.test(title)
  // Older versions keep their spinner turning while they wait.
  const mayBeAsking = (tool || subagentRuns) && !(spins && thread.isLocked)
  const request = viewer && mayBeAsking && approvalRequest(viewer, thread, tool, machine, now)
  if (request) return asks(request)
  if (subagentRuns) return { state: 'working', evidence: { source: 'transcript', says: 'a subagent is mid-turn' } }
  return spins ? { state: 'working', evidence: { source: 'terminal', says: 'its title has a spinner' } } : null
}

function asks(evidence: Evidence): ClientStatus {
  return { state: 'waiting', reason: 'permission', evidence }
}

/** A rollout looks the same whether a call runs or waits for approval. */
function approvalRequest(
  viewer: Viewer,
  thread: Thread,
  tool: ToolCall | undefined,
  machine: Machine,
  now: number,
): Evidence | null {
  const screen = machine.terminalScreen(viewer.pid)
  if (screen !== null) {
    const isShown = showsDialog(screen, /^\s*(Would you like|Do you want) to /m)
    return isShown ? { source: 'terminal', says: 'it shows a request for approval' } : null
  }
  if (!tool || !PROMPT_TOOLS.test(tool.name) || now - tool.at < TOOL_START_MS) return null
  if (startedChildSince(machine, thread.host, tool.at)) return null
  return { source: 'process', says: `${tool.name} was called, but nothing has started`, unsure: true }
}

/** "Implement this plan?" exists only in the terminal or the app: neither asking nor dismissing it is recorded. */
function planStatus({ thread, attached, viewer }: OpenSession, machine: Machine, proposedAt: number): ClientStatus {
  const source = 'terminal'
  const waiting = (evidence: Evidence): ClientStatus => ({
    state: 'waiting',
    reason: 'plan',
    since: proposedAt,
    evidence,
  })
  const idle = (says: string): ClientStatus => ({ state: 'idle', evidence: { source, says } })
  const screen = viewer ? machine.terminalScreen(viewer.pid) : null
  if (screen !== null) {
    if (!showsDialog(screen, /^\s*Implement this plan\?/m)) return idle('it no longer asks about the plan')
    return waiting({ source, says: 'it asks whether to implement the plan' })
  }
  if (!attached || proposedAt < Math.max(thread.loadedAt, viewer?.startedAt ?? 0)) {
    return idle('the one that asked about the plan has closed')
  }
  return waiting({ source: 'transcript', says: 'a plan was proposed; dismissing it leaves no trace', unsure: true })
}

/** A dialog takes the place of the input box, and ends in a hint about keys. The same words higher up are history. */
function showsDialog(screen: string, heading: RegExp): boolean {
  const lastLines = screen.trimEnd().split('\n').slice(-2).join(' ')
  return heading.test(screen) && /\benter\b.*\besc\b/i.test(lastLines)
}

function startedChildSince(machine: Machine, pid: number, at: number): boolean {
  // Code mode's interpreter starts with the first call, whether or not that call may run.
  const children = machine
    .processes()
    .filter(({ parent, name }) => parent === pid && !name.startsWith('codex-code-mode'))
  return children.some(({ startedAt }) => (startedAt ?? at) >= at - START_SLACK_MS)
}
