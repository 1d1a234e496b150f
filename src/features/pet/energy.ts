// Energy and levels, as pure functions of what the sessions spent their time on.
import { CLOCK_SLACK_MS } from '../../model/hook-activity.ts'
import { REPLY_QUIET_MS } from '../../model/state.ts'
import type { TurnKind } from '../../model/timeline.ts'

export type SpanKind = 'working' | 'waiting' | 'asleep'

/** A span of working, waiting or the computer's sleep, or else a whole turn. */
export interface Interval {
  session: number
  /** `seen` is what perch observed while polling, which no client records. */
  origin: 'transcript' | 'subagent' | 'hooks' | 'seen'
  kind: SpanKind | TurnKind
  since: number
  until: number
  /** The same for a turn and for its copy in a fork. 0 outside transcripts. */
  turnHash: number
}

/** Energy for each completed `turn`, and a minute for the others. */
export type Rates = Record<'working' | 'waiting' | 'idle' | 'turn', number>

/** Units in one point of energy, chosen so that a rate of 0.01 a minute is one unit a millisecond. */
const UNITS = 100 * 60_000

/** No more than this counts of one span of working or waiting. */
const LONGEST_SPAN_MS = 30 * 86_400_000

/** Checkpoints fall on quarter hours, because every time zone's midnight does. */
const PERIOD_MS = 15 * 60_000

/** Everything before `at` is counted. `units` is the energy, and `peak` the most that it has been. */
export interface Balance {
  at: number
  units: number
  peak: number
}

/** Times are summed over sessions. */
export interface Totals {
  workingMs: number
  waitingMs: number
  turns: number
}

/** The balance at the end of a quarter hour in which something happened, and that quarter hour's totals. */
export type Checkpoint = Balance & Totals

export function isSpan(kind: Interval['kind']): kind is SpanKind {
  return kind === 'working' || kind === 'waiting' || kind === 'asleep'
}

export function energyOf(units: number): number {
  return Math.round(units / UNITS)
}

/** The energy at which `level` comes. */
export function thresholdOf(level: number, levels: readonly number[]): number {
  if (level <= 1) return 0
  return levels[level - 2] ?? (levels.at(-1) ?? 1) * 2 ** (level - 1 - levels.length)
}

export function levelAt(energy: number, levels: readonly number[]): number {
  let level = 1
  while (energy >= thresholdOf(level + 1, levels)) level++
  return level
}

/** Sums are whole numbers, so the result is the same wherever a replay is stopped and resumed. */
export function replay(
  from: Balance,
  intervals: Interval[],
  to: number,
  rates: Rates,
): { balance: Balance; checkpoints: Checkpoint[] } {
  const balance = { at: from.at, units: from.units, peak: from.peak }
  const checkpoints: Checkpoint[] = []
  const active = new Set<Interval>()

  function gain(amount: number, at: number, { workingMs, waitingMs, turns }: Totals): void {
    balance.units = Math.max(0, balance.units + amount)
    balance.peak = Math.max(balance.peak, balance.units)
    const end = periodEnd(at)
    const isBusy = workingMs + waitingMs + turns > 0
    if (isBusy && checkpoints.at(-1)?.at !== end)
      checkpoints.push({ ...balance, at: end, workingMs: 0, waitingMs: 0, turns: 0 })
    const checkpoint = checkpoints.at(-1)
    if (checkpoint?.at !== end) return
    checkpoint.units = balance.units
    checkpoint.peak = balance.peak
    checkpoint.workingMs += workingMs
    checkpoint.waitingMs += waitingMs
    checkpoint.turns += turns
  }

  function advanceTo(time: number): void {
    if (time <= balance.at) return
    const { working, waiting } = countSessions(active)
    const isIdle = working + waiting === 0
    const rate = isIdle
      ? unitsPerMs(rates.idle)
      : working * unitsPerMs(rates.working) + waiting * unitsPerMs(rates.waiting)
    while (balance.at < time) {
      const hasCheckpoint = !isIdle || checkpoints.at(-1)?.at === periodEnd(balance.at)
      const ms = (hasCheckpoint ? Math.min(time, periodEnd(balance.at)) : time) - balance.at
      gain(rate * ms, balance.at, { workingMs: working * ms, waitingMs: waiting * ms, turns: 0 })
      balance.at += ms
    }
  }

  const steps: [at: number, take: () => void][] = []
  for (const interval of intervals) {
    if (!isSpan(interval.kind) || interval.until <= interval.since) continue
    const until =
      interval.kind === 'asleep' ? interval.until : Math.min(interval.until, interval.since + LONGEST_SPAN_MS)
    steps.push([interval.since, () => active.add(interval)], [until, () => active.delete(interval)])
  }
  for (const at of bonusTimes(intervals)) {
    const earn = () => gain(unitsPerMs(rates.turn) * 60_000, at, { workingMs: 0, waitingMs: 0, turns: 1 })
    if (at >= from.at) steps.push([at, earn])
  }
  for (const [at, take] of steps.sort((a, b) => a[0] - b[0])) {
    if (at > to) break
    advanceTo(at)
    take()
  }
  advanceTo(to)
  return { balance, checkpoints }
}

function unitsPerMs(rate: number): number {
  return Math.round(rate * 100)
}

function periodEnd(at: number): number {
  return (Math.floor(at / PERIOD_MS) + 1) * PERIOD_MS
}

/** A session counts once, however many sources report it. So do a turn and its copy in a fork. */
function countSessions(active: Set<Interval>): { working: number; waiting: number } {
  const hashes = new Map<number, number>()
  for (const { kind, session, turnHash } of active) {
    if (kind === 'asleep') return { working: 0, waiting: 0 }
    if (turnHash > (hashes.get(session) ?? 0)) hashes.set(session, turnHash)
  }
  const [busy, waiting] = [new Set<number>(), new Set<number>()]
  for (const { kind, session } of active) {
    const identity = hashes.get(session) ?? -session
    busy.add(identity)
    if (kind === 'waiting') waiting.add(identity)
  }
  return { working: busy.size - waiting.size, waiting: waiting.size }
}

/** When each completed turn earns its bonus: once, however many sources report it. The order of `intervals` does not matter. */
export function bonusTimes(intervals: Interval[]): number[] {
  const turns = intervals.filter(({ kind }) => !isSpan(kind)).sort(byEnd)
  const recorded = turns.filter(({ origin }) => origin === 'transcript')
  const bySession = new Map<number, Interval[]>()
  for (const turn of recorded) {
    if (turn.kind !== 'running') bySession.get(turn.session)?.push(turn) ?? bySession.set(turn.session, [turn])
  }

  const times: number[] = []
  const confirmed = new Set<Interval>()
  for (const hook of turns.filter(({ origin, kind }) => origin === 'hooks' && kind !== 'running')) {
    const own = bySession.get(hook.session) ?? []
    const same = own.find((turn) => !confirmed.has(turn) && Math.abs(turn.until - hook.until) <= CLOCK_SLACK_MS)
    if (same) confirmed.add(same)
    const isInside = own.some(({ since, until }) => since < hook.until && hook.until < until)
    if (!same && !isInside && hook.kind === 'completed') times.push(hook.until)
  }

  // A fork repeats its parent's turns, perhaps only in part: the copy that goes furthest counts.
  for (const turn of new Map(recorded.map((each) => [each.turnHash, each])).values()) {
    if (turn.kind === 'completed') times.push(turn.until)
    if (turn.kind === 'replied') times.push(turn.until + (confirmed.has(turn) ? 0 : REPLY_QUIET_MS))
  }
  return times
}

function byEnd(a: Interval, b: Interval): number {
  const isSure = ({ kind }: Interval): number => Number(kind !== 'replied' && kind !== 'running')
  return a.until - b.until || isSure(a) - isSure(b) || a.since - b.since || a.kind.localeCompare(b.kind)
}
