// Tells the sessions that went down with their terminal or machine from those that the user left.

/**
 * How a session's last run ended, by what its client left behind:
 * - `quit`: the user left it.
 * - `killed`: its process had no time to tidy up.
 * - `hungUp`: its terminal went away.
 * - `closed`: it exited in good order, as it does both on Ctrl-C and when its terminal goes.
 *
 * `at` is the time of the end for `quit` and `closed`, and otherwise some time during the run.
 */
export interface Ending {
  how: 'quit' | 'killed' | 'hungUp' | 'closed'
  at: number
}

/** The last run of a session that perch saw, or started, in a terminal. */
export interface Sighting {
  /** The terminal's process: an emulator, a multiplexer's server or an SSH connection. */
  host: number
  openedAt: number
  seenAt: number
  /** The first look at which it was missing. */
  goneAt: number | null
  /** 1 when the terminal had gone too. */
  wentDown: number
  /** Where its pids are valid, as JSON: a container may share the data folder. Without it, they are valid here. */
  pidSpace?: string | null
}

export interface Traces {
  updatedAt: number
  ending: Ending | undefined
  sighting: Sighting | undefined
}

/** With `unclear`, it may have been quit. */
export type Cause = 'killed' | 'terminal' | 'unclear'

export const CAUSES: Record<Cause, string> = {
  killed: 'it was killed, or the machine went down',
  terminal: 'its terminal went down',
  unclear: 'its terminal went down, or it was quit with a key',
}

/** A terminal and the programs in it take this long to exit. */
export const GOING_DOWN_MS = 3000
/** No one quits two sessions by hand so quickly. */
const TOGETHER_MS = 1000
const SAME_SITTING_MS = 12 * 3_600_000

/** For each session that is not open now: why it was lost, or null if it was not. */
export function causesOf(sessions: Traces[]): (Cause | null)[] {
  const all = sessions.map(ofLastRun)
  return all.map((traces) => causeOf(traces, all))
}

export function lastSign({ updatedAt, ending, sighting }: Traces): number {
  return Math.max(updatedAt, ending?.at ?? 0, sighting?.seenAt ?? 0)
}

/** Drops whichever of the two is about an earlier run. */
function ofLastRun({ updatedAt, ending, sighting }: Traces): Traces {
  if (!sighting) return { updatedAt, ending, sighting }
  const ranAgain = Math.max(updatedAt, ending?.at ?? 0) > (sighting.goneAt ?? Infinity) + GOING_DOWN_MS
  const notBefore = Math.max(sighting.openedAt, ending?.how === 'quit' ? sighting.seenAt - GOING_DOWN_MS : 0)
  return {
    updatedAt,
    ending: ending && ending.at >= notBefore ? ending : undefined,
    sighting: ranAgain ? undefined : sighting,
  }
}

function causeOf(traces: Traces, all: Traces[]): Cause | null {
  const { ending, sighting } = traces
  if (ending?.how === 'quit') return null
  if (ending?.how === 'killed') return 'killed'
  if (sighting && !sighting.wentDown) return null
  if (ending?.how !== 'closed') return sighting || ending ? 'terminal' : null

  const others = all.filter((other) => other !== traces)
  const later = others.filter((other) => lastSign(other) > ending.at + GOING_DOWN_MS)
  if (sighting) return later.some((other) => other.sighting?.host === sighting.host) ? null : 'terminal'
  if (others.some((other) => other.ending?.how === 'closed' && Math.abs(other.ending.at - ending.at) < TOGETHER_MS))
    return 'terminal'
  // Some terminal went down, at a time that is not known, and nothing has happened since this one closed.
  const hungUp = others.filter((other) => other.ending?.how === 'hungUp' && causeOf(other, all))
  const isLast = others.every((other) => lastSign(other) <= ending.at)
  return isLast && hungUp.some((other) => ending.at - lastSign(other) < SAME_SITTING_MS) ? 'unclear' : null
}
