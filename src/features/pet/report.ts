// Works out the cat from the store: its energy, level and mood now, and its last four weeks.

import type { Live } from '../../engine/live/live-session.ts'
import type { Perch } from '../../engine/perch.ts'
import { SILENCE_MS } from '../../model/timeline.ts'
import { ongoingIntervals } from './active-time.ts'
import {
  type Balance,
  type Checkpoint,
  energyOf,
  type Interval,
  levelAt,
  replay,
  type Totals,
  thresholdOf,
} from './energy.ts'
import { deleteIntervalsAfter, INFLUENCE_MS, intervalsAfter } from './intervals.ts'
import { moodOf, type Pet, type PetDay, type PetReport } from './pet.ts'
import {
  checkpointsBetween,
  deleteCheckpoints,
  lastCheckpoint,
  type PetRow,
  petRow,
  saveCheckpoints,
  savePetRow,
} from './tables.ts'

interface Replayed {
  row: PetRow
  /** Where this replay began. The checkpoints up to there are in the store, and the later ones are `checkpoints`. */
  from: Balance
  checkpoints: Checkpoint[]
  balance: Balance
}

const DAYS = 28
/** How often the cat's clock is saved while its energy changes. */
const CLOCK_STEP_MS = 60_000
/** If the system clock is set back by less than this, the cat's clock waits for it to catch up. */
const LONGEST_WAIT_MS = 86_400_000
/** A clock that shows an earlier time has not been set at all. */
const EARLIEST = Date.UTC(2025, 0)

export function energyAndLevel(perch: Perch, open: Live[]): Pick<Pet, 'energy' | 'level'> {
  const { balance, row } = updateBalance(perch, ongoingIntervals(open, perch.now()))
  return { energy: energyOf(balance.units), level: row.level }
}

export function petOf(perch: Perch, open: Live[]): Pet {
  const replayed = updateBalance(perch, ongoingIntervals(open, perch.now()))
  // Read after the update, or a level that was reached just now would lie in the future.
  const now = perch.now()
  const { level, leveledAt } = replayed.row
  const energy = energyOf(replayed.balance.units)
  const { levels } = perch.config.pet
  const [reachedAt, nextLevelAt] = [thresholdOf(level, levels), thresholdOf(level + 1, levels)]
  const progress = Math.max(0, energy - reachedAt) / (nextLevelAt - reachedAt)
  const { mood, until } = moodOf({ sessions: open.map(({ session }) => session), leveledAt }, now)
  const today = totalOf(checkpointsAfter(perch, replayed, midnight(now, 0)))
  return { energy, level, nextLevelAt, progress, mood, moodUntil: until, today }
}

export function petReport(perch: Perch, open: Live[]): PetReport {
  return { ...petOf(perch, open), days: lastDays(perch, open) }
}

function lastDays(perch: Perch, open: Live[]): PetDay[] {
  const now = perch.now()
  const replayed = updateBalance(perch, ongoingIntervals(open, now))
  const { row, balance, from } = replayed
  const first = midnight(now, 1 - DAYS)
  const earlier = lastCheckpoint(perch.store, Math.min(first, from.at))
  const opening = earlier ?? { at: row.startAt, units: row.opening, peak: 0 }
  const checkpoints = checkpointsAfter(perch, replayed, opening.at)
  return Array.from({ length: DAYS }, (_, index) => {
    const [startsAt, endsAt] = [midnight(first, index), midnight(first, index + 1)]
    const last = checkpoints.findLast(({ at }) => at <= endsAt) ?? opening
    const { units } = endsAt > now ? balance : replay(last, [], endsAt, perch.config.pet.rates).balance
    return {
      startsAt,
      energy: energyOf(units),
      ...totalOf(checkpoints.filter(({ at }) => at > startsAt && at <= endsAt)),
    }
  })
}

function checkpointsAfter({ store }: Perch, { from, checkpoints }: Replayed, after: number): Checkpoint[] {
  return [...checkpointsBetween(store, after, from.at), ...checkpoints.filter(({ at }) => at > after)]
}

function totalOf(checkpoints: Checkpoint[]): Totals {
  const sum = (name: keyof Totals): number => checkpoints.reduce((total, checkpoint) => total + checkpoint[name], 0)
  return { workingMs: sum('workingMs'), waitingMs: sum('waitingMs'), turns: sum('turns') }
}

function midnight(at: number, daysLater: number): number {
  const date = new Date(at)
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + daysLater).getTime()
}

/** Brings the energy up to now, and writes only if something changed. `ongoing` are counted but not stored. */
function updateBalance(perch: Perch, ongoing: Interval[]): Replayed {
  const { store } = perch
  const now = perch.now()
  const first = store.read(() => computeBalance(perch, ongoing, now))
  if (!first.save) return first.replayed
  // Once more, since another process may have stored an interval in between.
  return store.write(() => {
    const { replayed, save } = computeBalance(perch, ongoing, now)
    save?.()
    return replayed
  })
}

/** When a clock that was set far back is put right, the days that it jumps over have been counted already. */
function rowAt(perch: Perch, now: number): PetRow {
  const row = petRow(perch.store)
  const { clock, leftAt } = row
  if (leftAt <= clock || now < leftAt || now - clock <= LONGEST_WAIT_MS) return row
  const { units } = computeBalance(perch, [], clock).replayed.balance
  // Empty `rates` match no config, so the stored checkpoints are ignored.
  return { ...row, startAt: leftAt + 1, clock: leftAt, opening: units, rates: '' }
}

/** Replays the intervals since the last checkpoint. `save` is there when the store should be updated. */
function computeBalance(perch: Perch, ongoing: Interval[], now: number): { replayed: Replayed; save?: () => void } {
  const { store, config } = perch
  const before = rowAt(perch, now)
  const rates = JSON.stringify(config.pet.rates)
  const time = Math.max(now, before.clock, before.startAt)
  const start = { at: before.startAt, units: before.opening, peak: before.opening }
  const from = (rates === before.rates && lastCheckpoint(store, time)) || start
  const { balance, checkpoints } = replay(from, [...intervalsAfter(store, from.at), ...ongoing], time, config.pet.rates)
  const level = Math.max(before.level, levelAt(energyOf(balance.peak), config.pet.levels))
  const row = { ...before, clock: time, rates, level, leveledAt: level > before.level ? now : before.leveledAt }
  const replayed = { row, from, checkpoints, balance }

  // The system clock was set far back: start again from now, with the energy so far.
  if (time - now > LONGEST_WAIT_MS && now > EARLIEST) {
    const save = (): void => {
      savePetRow(store, { ...row, startAt: now, clock: now, leftAt: time, opening: balance.units })
      deleteIntervalsAfter(store, now)
      deleteCheckpoints(store)
    }
    return { replayed, save }
  }
  // Only checkpoints that no ongoing interval can change are stored.
  const closed = checkpoints.filter(({ at }) => at < time - SILENCE_MS - INFLUENCE_MS)
  const hasTicked = time - before.clock >= CLOCK_STEP_MS && (balance.units > 0 || checkpoints.length > 0)
  if (!hasTicked && closed.length === 0 && level === before.level && rates === before.rates) return { replayed }
  const save = (): void => {
    if (rates !== before.rates) deleteCheckpoints(store)
    saveCheckpoints(store, closed)
    savePetRow(store, row)
  }
  return { replayed, save }
}
