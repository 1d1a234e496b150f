// Which times can be believed. One from a wrong clock would keep its session at the top of every list.
import type { Activity, ToolCall } from './activity.ts'
import type { FragmentSummary } from './fragment.ts'

/** No coding agent is older. A clock that shows less was never set. */
const EARLIEST = Date.UTC(2020, 0)
/** This code is no older, so a clock that shows less cannot tell what is in the future. */
const CLOCK_IS_SET_FROM = Date.UTC(2026, 0)
/** Clocks that are in order differ by less. */
export const SKEW_MS = 60_000

/** Any later time is in the future. */
export function latestPossible(now: number): number {
  return now < CLOCK_IS_SET_FROM ? Number.MAX_SAFE_INTEGER : now + SKEW_MS
}

export function isPossible(at: number, now: number): boolean {
  return at >= EARLIEST && at <= latestPossible(now)
}

/** For a summary that was stored while the clock was ahead: its times in the future become `instead`. */
export function withoutFutureTimes(summary: FragmentSummary, now: number, instead: number): FragmentSummary {
  const fix = (at: number): number => (at > latestPossible(now) ? instead : at)
  const fixed = <Timed extends Pick<ToolCall, 'at'>>(timed: Timed): Timed => ({ ...timed, at: fix(timed.at) })
  const { activity: before, hooks, summarised, unrecorded } = summary
  const activity: Activity = {
    ...before,
    ...{ since: fix(before.since), beganAt: fix(before.beganAt), lastEventAt: fix(before.lastEventAt) },
    waiting: before.waiting && fixed(before.waiting),
    openTools: before.openTools.map(fixed),
    recentTools: before.recentTools.map((call) => ({
      ...fixed(call),
      ms: Math.max(0, fix(call.at + call.ms) - call.at),
    })),
  }
  return {
    ...summary,
    ...{ activity, startedAt: fix(summary.startedAt), updatedAt: fix(summary.updatedAt) },
    ...(summary.updatedAt > latestPossible(now) && { doubtedAt: summary.updatedAt }),
    ...(hooks && { hooks: { ...hooks, last: fixed(hooks.last), openedAt: hooks.openedAt && fix(hooks.openedAt) } }),
    ...(summarised && { summarised: fixed(summarised) }),
    ...(unrecorded && { unrecorded: { ...unrecorded, from: fix(unrecorded.from), until: fix(unrecorded.until) } }),
  }
}
