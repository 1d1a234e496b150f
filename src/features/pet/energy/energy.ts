// Plays facts forward in time. Sums are whole numbers, so it makes no difference where a replay stops and goes on.
import { bonusTimes } from './bonuses.ts'
import { type Fact, isSpan } from './facts.ts'
import type { Rates } from './rules.ts'

/** Parts of one energy: a hundredth of an energy a minute is one part a millisecond. */
const PARTS = 100 * 60_000

/** No more than this counts of one span of working or waiting. */
const LONGEST_SPAN_MS = 30 * 86_400_000

/** Every time zone's midnight is the end of a slot. */
const SLOT_MS = 15 * 60_000

/** Everything before `at` is counted. `charge` is the energy in parts, and `peak` the most it has been. */
export interface Balance {
  at: number
  charge: number
  peak: number
}

/** Times are summed over sessions. */
export interface Totals {
  workingMs: number
  waitingMs: number
  turns: number
}

/** The balance at the end of a slot in which something happened, and what did. */
export type Slot = Balance & Totals

export function energyOf(charge: number): number {
  return Math.round(charge / PARTS)
}

export function replay(from: Balance, facts: Fact[], to: number, rates: Rates): { balance: Balance; slots: Slot[] } {
  const balance = { at: from.at, charge: from.charge, peak: from.peak }
  const slots: Slot[] = []
  const active = new Set<Fact>()

  function gain(parts: number, at: number, { workingMs, waitingMs, turns }: Totals): void {
    balance.charge = Math.max(0, balance.charge + parts)
    balance.peak = Math.max(balance.peak, balance.charge)
    const end = slotEnd(at)
    const isBusy = workingMs + waitingMs + turns > 0
    if (isBusy && slots.at(-1)?.at !== end) slots.push({ ...balance, at: end, workingMs: 0, waitingMs: 0, turns: 0 })
    const slot = slots.at(-1)
    if (slot?.at !== end) return
    slot.charge = balance.charge
    slot.peak = balance.peak
    slot.workingMs += workingMs
    slot.waitingMs += waitingMs
    slot.turns += turns
  }

  function passTo(time: number): void {
    if (time <= balance.at) return
    const { working, waiting } = headcount(active)
    const isIdle = working + waiting === 0
    const rate = isIdle ? parts(rates.idle) : working * parts(rates.working) + waiting * parts(rates.waiting)
    while (balance.at < time) {
      const isInSlot = !isIdle || slots.at(-1)?.at === slotEnd(balance.at)
      const ms = (isInSlot ? Math.min(time, slotEnd(balance.at)) : time) - balance.at
      gain(rate * ms, balance.at, { workingMs: working * ms, waitingMs: waiting * ms, turns: 0 })
      balance.at += ms
    }
  }

  const steps: [at: number, take: () => void][] = []
  for (const fact of facts) {
    if (!isSpan(fact.kind) || fact.until <= fact.since) continue
    const until = fact.kind === 'asleep' ? fact.until : Math.min(fact.until, fact.since + LONGEST_SPAN_MS)
    steps.push([fact.since, () => active.add(fact)], [until, () => active.delete(fact)])
  }
  for (const at of bonusTimes(facts)) {
    const earn = () => gain(parts(rates.turn) * 60_000, at, { workingMs: 0, waitingMs: 0, turns: 1 })
    if (at >= from.at) steps.push([at, earn])
  }
  for (const [at, take] of steps.sort((a, b) => a[0] - b[0])) {
    if (at > to) break
    passTo(at)
    take()
  }
  passTo(to)
  return { balance, slots }
}

function parts(rate: number): number {
  return Math.round(rate * 100)
}

function slotEnd(at: number): number {
  return (Math.floor(at / SLOT_MS) + 1) * SLOT_MS
}

/** A session counts once whatever tells of it, and so do a turn and its copy in a fork. */
function headcount(active: Set<Fact>): { working: number; waiting: number } {
  const marks = new Map<number, number>()
  for (const { kind, session, mark } of active) {
    if (kind === 'asleep') return { working: 0, waiting: 0 }
    if (mark > (marks.get(session) ?? 0)) marks.set(session, mark)
  }
  const [busy, waiting] = [new Set<number>(), new Set<number>()]
  for (const { kind, session } of active) {
    const head = marks.get(session) ?? -session
    busy.add(head)
    if (kind === 'waiting') waiting.add(head)
  }
  return { working: busy.size - waiting.size, waiting: waiting.size }
}
