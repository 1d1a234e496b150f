// Hooks add to what a client's records say, and never overrule them. Esc, a denial and a crash often fire no hook, and
// hooks are timed by another clock, so they count only where they are clearly ahead of the records.
import type { Activity } from './activity.ts'
import { LIMITS } from './limits.ts'

/** How far a hook's time may be from that of the record of the same event. */
export const CLOCK_SLACK_MS = 3000

export function withHooks(records: Activity, hooks: Activity | undefined): Activity {
  if (!hooks || (hooks.turn === null && !hooks.waiting)) return records
  const merged = records.turn === 'running' ? duringTurn(records, hooks) : betweenTurns(records, hooks)
  if (!merged) return records
  const recentTools = records.recentTools.length > 0 ? records.recentTools : hooks.recentTools
  const todos = records.todos.length > 0 ? records.todos : hooks.todos
  return { ...merged, recentTools, todos, byHooks: records.turn === null ? 'wholly' : 'partly' }
}

function betweenTurns(records: Activity, hooks: Activity): Activity | undefined {
  if (records.turn === null) return hooks
  if (hooks.delegating && records.turn === 'completed') return hooks
  const isNewPrompt = hooks.prompt !== undefined && hooks.prompt !== records.prompt
  return hooks.beganAt > records.lastEventAt + (isNewPrompt ? 0 : CLOCK_SLACK_MS) ? hooks : undefined
}

function duringTurn(records: Activity, hooks: Activity): Activity | undefined {
  if (hooks.beganAt > records.lastEventAt + CLOCK_SLACK_MS) return hooks
  if (hooks.turn !== 'running' && hooks.turn !== null) return endsRecordedTurn(records, hooks) ? hooks : undefined
  if (hooks.waiting && !records.waiting && isUnanswered(hooks.waiting, records)) {
    return { ...records, waiting: hooks.waiting, lastEventAt: Math.max(records.lastEventAt, hooks.waiting.at) }
  }
  // Some clients record a call only with its result.
  const unrecorded = hooks.openTools.filter(({ id, at }) => at > records.lastEventAt && !hasFinished(records, id))
  const hasNews = unrecorded.length > 0 || hooks.lastEventAt > records.lastEventAt + CLOCK_SLACK_MS
  if (records.openTools.length > 0 || records.waiting || !hasNews) return undefined
  return {
    ...records,
    openTools: unrecorded.slice(-LIMITS.openTools),
    lastEventAt: hooks.lastEventAt,
    mayBeOver: false,
  }
}

/** Whether the hooks' stop is that of the recorded turn: a turn stops at the moment that a queued one starts. */
function endsRecordedTurn(records: Activity, hooks: Activity): boolean {
  if (hooks.since < records.lastEventAt - (records.mayBeOver ? CLOCK_SLACK_MS : 0)) return false
  const isSameTurn = hooks.prompt === records.prompt && hooks.beganAt > records.beganAt - CLOCK_SLACK_MS
  return isSameTurn || records.mayBeOver || hooks.since > records.beganAt + CLOCK_SLACK_MS
}

function isUnanswered({ at, tool }: NonNullable<Activity['waiting']>, records: Activity): boolean {
  if (records.openTools.some(({ id }) => id === tool)) return true
  if (hasFinished(records, tool) || records.beganAt > at) return false
  const hasResultSince = records.recentTools.some((call) => call.at + call.ms > at)
  return !hasResultSince && records.lastEventAt < at + CLOCK_SLACK_MS
}

function hasFinished({ recentTools }: Activity, tool: string | undefined): boolean {
  return recentTools.some(({ id }) => id === tool)
}
