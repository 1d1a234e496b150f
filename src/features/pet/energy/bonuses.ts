// Each completed turn, once, however many sources tell of it.
import { CLOCK_SLACK_MS } from '../../../model/hook-activity.ts'
import { REPLY_QUIET_MS } from '../../../model/state.ts'
import { type Fact, isSpan } from './facts.ts'

/** When each bonus is earned. The order of `facts` does not matter. */
export function bonusTimes(facts: Fact[]): number[] {
  const turns = facts.filter(({ kind }) => !isSpan(kind)).sort(byEnd)
  const recorded = turns.filter(({ origin }) => origin === 'transcript')
  const bySession = new Map<number, Fact[]>()
  for (const turn of recorded) {
    if (turn.kind !== 'running') bySession.get(turn.session)?.push(turn) ?? bySession.set(turn.session, [turn])
  }

  const times: number[] = []
  const confirmed = new Set<Fact>()
  for (const hook of turns.filter(({ origin, kind }) => origin === 'hooks' && kind !== 'running')) {
    const own = bySession.get(hook.session) ?? []
    const same = own.find((turn) => !confirmed.has(turn) && Math.abs(turn.until - hook.until) <= CLOCK_SLACK_MS)
    if (same) confirmed.add(same)
    const isInside = own.some(({ since, until }) => since < hook.until && hook.until < until)
    if (!same && !isInside && hook.kind === 'completed') times.push(hook.until)
  }

  // A fork repeats its parent's turns, perhaps only in part: the copy that goes furthest counts.
  for (const turn of new Map(recorded.map((each) => [each.mark, each])).values()) {
    if (turn.kind === 'completed') times.push(turn.until)
    if (turn.kind === 'replied') times.push(turn.until + (confirmed.has(turn) ? 0 : REPLY_QUIET_MS))
  }
  return times
}

function byEnd(a: Fact, b: Fact): number {
  const isSure = ({ kind }: Fact): number => Number(kind !== 'replied' && kind !== 'running')
  return a.until - b.until || isSure(a) - isSure(b) || a.since - b.since || a.kind.localeCompare(b.kind)
}
