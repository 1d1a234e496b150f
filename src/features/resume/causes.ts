// Tells the sessions that went down with their terminal or machine from those that the user left.

import { GOING_DOWN_MS, type TerminalBinding } from '../../engine/store/terminal-bindings.ts'
import type { Ending } from '../../model/events.ts'

export interface Traces {
  updatedAt: number
  ending: Ending | undefined
  binding: TerminalBinding | undefined
}

/** With `unclear`, it may have been quit. */
export type Cause = 'killed' | 'terminal' | 'unclear'

export const CAUSES: Record<Cause, string> = {
  killed: 'it was killed, or the machine went down',
  terminal: 'its terminal went down',
  unclear: 'its terminal went down, or it was quit with a key',
}

/** No one quits two sessions by hand so quickly. */
const TOGETHER_MS = 1000
const SAME_SITTING_MS = 12 * 3_600_000

/** For each session that is not open now: why it was lost, or null if it was not. */
export function causesOf(sessions: Traces[]): (Cause | null)[] {
  const all = sessions.map(ofLastRun)
  return all.map((traces) => causeOf(traces, all))
}

export function lastSeen({ updatedAt, ending, binding }: Traces): number {
  return Math.max(updatedAt, ending?.at ?? 0, binding?.seenAt ?? 0)
}

/** Drops the ending or the terminal binding, if it is from an earlier run than the other. */
function ofLastRun({ updatedAt, ending, binding }: Traces): Traces {
  if (!binding) return { updatedAt, ending, binding }
  const ranAgain = Math.max(updatedAt, ending?.at ?? 0) > (binding.goneAt ?? Infinity) + GOING_DOWN_MS
  const notBefore = Math.max(binding.openedAt, ending?.how === 'quit' ? binding.seenAt - GOING_DOWN_MS : 0)
  return {
    updatedAt,
    ending: ending && ending.at >= notBefore ? ending : undefined,
    binding: ranAgain ? undefined : binding,
  }
}

function causeOf(traces: Traces, all: Traces[]): Cause | null {
  const { ending, binding } = traces
  if (ending?.how === 'quit' || ending?.how === 'embedded') return null
  const isTabClosed = binding && !binding.wentDown && binding.shell === 0
  if (ending?.how === 'killed') return ending.orHungUp && isTabClosed ? null : 'killed'
  if (binding && !binding.wentDown) return null
  if (ending?.how !== 'closed') return binding || ending ? 'terminal' : null

  const others = all.filter((other) => other !== traces)
  const later = others.filter((other) => lastSeen(other) > ending.at + GOING_DOWN_MS)
  if (binding) return later.some((other) => other.binding?.host === binding.host) ? null : 'terminal'
  if (others.some((other) => other.ending?.how === 'closed' && Math.abs(other.ending.at - ending.at) < TOGETHER_MS))
    return 'terminal'
  // Some terminal went down, at a time that is not known, and nothing has happened since this one closed.
  const hungUp = others.filter((other) => other.ending?.how === 'hungUp' && causeOf(other, all))
  const isLast = others.every((other) => lastSeen(other) <= ending.at)
  return isLast && hungUp.some((other) => ending.at - lastSeen(other) < SAME_SITTING_MS) ? 'unclear' : null
}
