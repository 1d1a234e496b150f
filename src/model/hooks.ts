// What a client's hooks say about a session, folded into a fragment of its own.
import type { SessionEvent } from './events.ts'
import { applyEvent, type HookProcess, type HookState, type PendingFragment } from './fragment.ts'
import { LIMITS } from './limits.ts'

/** One hook payload as common events. They carry no time of their own, and get the payload's. */
export interface ParsedHook {
  session: string
  /** Set for a subagent's payload, whose turns are not the session's. */
  agent?: string | undefined
  /** The client's name for the turn, which tells the end of an unannounced turn from a second end of the last. */
  turn?: string | undefined
  cwd?: string | undefined
  transcript?: string | undefined
  /** `compacting` lasts until the next payload. */
  phase?: 'opened' | 'closed' | 'compacting' | undefined
  events: SessionEvent[]
  /** It has no id, so an equal payload is a second event and not a second copy. */
  mayRepeat?: boolean
  /** The ids of open calls that will get no result. */
  dropsCalls?: string[]
  /** For posts, which give a subagent no id: one has started, or the oldest that runs has stopped. */
  subagent?: { name: string; callId: string | undefined } | 'stopped'
}

/** When a payload arrived, and from which process. */
export interface Delivery {
  at: number
  /** The same for equal payloads. */
  digest: string
  process: HookProcess | undefined
  posted?: boolean
}

/** A hook that is registered twice delivers both copies within this time. */
const ECHO_MS = 2000

export function applyHook(
  pending: PendingFragment,
  hook: ParsedHook,
  { at: deliveredAt, digest, process, posted }: Delivery,
): void {
  const { summary } = pending
  const before = summary.hooks
  const sinceLast = deliveredAt - (before?.last.at ?? 0)
  // The client's own hook knows the process, even when a post of the same event came first.
  if (before?.posted && !posted) Object.assign(before, { posted: undefined, process })
  if (!hook.mayRepeat && before?.last.digest === digest && Math.abs(sinceLast) < ECHO_MS) return
  // A spool file's time is coarse, and no two turns may share a time.
  const at = before && sinceLast <= 0 && sinceLast > -ECHO_MS ? before.last.at + 1 : deliveredAt
  const startsAnew = hook.phase === 'opened' || hook.events.some(({ type }) => type === 'prompt')
  const state: HookState = { ...before, last: { at, digest }, compacting: hook.phase === 'compacting' }
  if (posted && (!before || (before.closed && startsAnew))) state.posted = true
  summary.hooks = state

  // Hooks run late and may outlive their client, so only a session start or a prompt reopens a session or changes its
  // process. A program that posts may send neither, so there any new turn does.
  const begins = startsAnew || (state.posted && hook.events.some(({ type }) => type === 'turnStarted'))
  if (begins || !before) {
    if (hook.phase === 'opened' || state.closed) state.openedAt = at
    // A post does not know the process that the client's own hooks have named.
    if (!posted || state.posted) state.process = process
    state.closed = false
  }
  if (hook.phase === 'closed') state.closed = true
  state.transcript = hook.transcript?.slice(0, LIMITS.pathChars) ?? state.transcript
  applyEvent(pending, { type: 'context', cwd: hook.cwd })
  followSubagents(state, hook, at)
  const { activity } = summary
  if (hook.dropsCalls) activity.openTools = activity.openTools.filter(({ id }) => !hook.dropsCalls?.includes(id))

  for (const event of hook.events) {
    const { turn, openTools } = summary.activity
    if (event.type === 'toolStarted' && openTools.some(({ id }) => id === event.id)) continue
    if (event.type === 'turnStarted') state.announced = true
    // A subagent with no start hook is internal to the client, such as the one that compacts.
    if (event.type === 'reply' && hook.agent && !state.announced) continue
    if (event.type === 'turnEnded') {
      const name = hook.turn?.slice(0, LIMITS.idChars)
      const isAnother = turn === 'completed' && name !== undefined && name !== state.endedTurn
      if (turn === null || isAnother) applyEvent(pending, { type: 'turnStarted', at })
      state.endedTurn = name
    }
    applyEvent(pending, { ...event, at })
  }
}

function followSubagents(state: HookState, { subagent, phase }: ParsedHook, at: number): void {
  const known = state.subagents ?? []
  const running = known.filter(({ endedAt }) => !endedAt)
  const ending = phase === 'closed' ? running : running.slice(0, subagent === 'stopped' ? 1 : 0)
  const started = typeof subagent === 'object' ? [{ ...subagent, startedAt: at }] : []
  const all = [...known.map((each) => (ending.includes(each) ? { ...each, endedAt: at } : each)), ...started]
  if (all.length > 0) state.subagents = all.slice(-LIMITS.postedSubagents)
}
