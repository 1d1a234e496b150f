// The cat's energy, level and mood now, and its last weeks.

import type { Live } from '../../engine/live/live-session.ts'
import type { Perch } from '../../engine/perch.ts'
import { passingFacts } from './active-time.ts'
import { energyOf, replay, type Slot, type Totals } from './energy/energy.ts'
import { moodOf } from './energy/mood.ts'
import { thresholdOf } from './energy/rules.ts'
import type { Pet, PetDay, PetReport } from './report.ts'
import { type Settled, settle } from './settle.ts'
import { lastSlot, slotsBetween } from './tables.ts'

export type { Pet }

const DAYS = 28

export function energyAndLevel(perch: Perch, open: Live[]): Pick<Pet, 'energy' | 'level'> {
  const { balance, row } = settle(perch, passingFacts(open, perch.now()))
  return { energy: energyOf(balance.charge), level: row.level }
}

export function petOf(perch: Perch, open: Live[]): Pet {
  const settled = settle(perch, passingFacts(open, perch.now()))
  // Not earlier, or a level that was reached just now would lie in the future.
  const now = perch.now()
  const { level, leveledAt } = settled.row
  const energy = energyOf(settled.balance.charge)
  const { levels } = perch.config.pet
  const [reachedAt, nextLevelAt] = [thresholdOf(level, levels), thresholdOf(level + 1, levels)]
  const progress = Math.max(0, energy - reachedAt) / (nextLevelAt - reachedAt)
  const { mood, until } = moodOf({ sessions: open.map(({ session }) => session), leveledAt }, now)
  const today = totalOf(slotsAfter(perch, settled, midnight(now, 0)))
  return { energy, level, nextLevelAt, progress, mood, moodUntil: until, today }
}

export function petReport(perch: Perch, open: Live[]): PetReport {
  return { ...petOf(perch, open), days: lastDays(perch, open) }
}

function lastDays(perch: Perch, open: Live[]): PetDay[] {
  const now = perch.now()
  const settled = settle(perch, passingFacts(open, now))
  const { row, balance, from } = settled
  const first = midnight(now, 1 - DAYS)
  const earlier = lastSlot(perch.store, Math.min(first, from.at))
  const opening = earlier ?? { at: row.startAt, charge: row.opening, peak: 0 }
  const slots = slotsAfter(perch, settled, opening.at)
  return Array.from({ length: DAYS }, (_, index) => {
    const [startsAt, endsAt] = [midnight(first, index), midnight(first, index + 1)]
    const last = slots.findLast(({ at }) => at <= endsAt) ?? opening
    const { charge } = endsAt > now ? balance : replay(last, [], endsAt, perch.config.pet.rates).balance
    return { startsAt, energy: energyOf(charge), ...totalOf(slots.filter(({ at }) => at > startsAt && at <= endsAt)) }
  })
}

function slotsAfter({ store }: Perch, { from, slots }: Settled, after: number): Slot[] {
  return [...slotsBetween(store, after, from.at), ...slots.filter(({ at }) => at > after)]
}

function totalOf(slots: Slot[]): Totals {
  const sum = (name: keyof Totals): number => slots.reduce((total, slot) => total + slot[name], 0)
  return { workingMs: sum('workingMs'), waitingMs: sum('waitingMs'), turns: sum('turns') }
}

function midnight(at: number, daysLater: number): number {
  const date = new Date(at)
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + daysLater).getTime()
}
