// Brings the energy up to now: from the last stored sum, through the facts since.

import type { Perch } from '../../engine/perch.ts'
import { SILENCE_MS } from '../../model/timeline.ts'
import { type Balance, energyOf, replay, type Slot } from './energy/energy.ts'
import type { Fact } from './energy/facts.ts'
import { levelAt } from './energy/rules.ts'
import { factsAfter, REACH_MS } from './stored-facts.ts'
import { forgetFactsAfter, forgetSlots, lastSlot, type PetRow, petRow, savePetRow, saveSlots } from './tables.ts'

export interface Settled {
  row: PetRow
  /** Where this replay began. The slots up to there are in the store, and the later ones are `slots`. */
  from: Balance
  slots: Slot[]
  balance: Balance
}

const CLOCK_STEP_MS = 60_000
/** For a clock that was set back by less, the cat's own waits. */
const LONGEST_WAIT_MS = 86_400_000
/** A clock that shows an earlier time has not been set at all. */
const EARLIEST = Date.UTC(2025, 0)

/** `passing` are the facts of this moment, which the records will replace. Writes only when there is news. */
export function settle(perch: Perch, passing: Fact[]): Settled {
  const { store } = perch
  const now = perch.now()
  const first = store.read(() => reckon(perch, passing, now))
  if (!first.save) return first.settled
  // Once more, since another process may have stored a fact in between.
  return store.write(() => {
    const { settled, save } = reckon(perch, passing, now)
    save?.()
    return settled
  })
}

/** When a clock that was set far back is put right, the days that it jumps over have been counted already. */
function rowAt(perch: Perch, now: number): PetRow {
  const row = petRow(perch.store)
  const { clock, leftAt } = row
  if (leftAt <= clock || now < leftAt || now - clock <= LONGEST_WAIT_MS) return row
  const { charge } = reckon(perch, [], clock).settled.balance
  // With no rates, no stored sum is used.
  return { ...row, startAt: leftAt + 1, clock: leftAt, opening: charge, rates: '' }
}

function reckon(perch: Perch, passing: Fact[], now: number): { settled: Settled; save?: () => void } {
  const { store, config } = perch
  const before = rowAt(perch, now)
  const rates = JSON.stringify(config.pet.rates)
  const time = Math.max(now, before.clock, before.startAt)
  const start = { at: before.startAt, charge: before.opening, peak: before.opening }
  const from = (rates === before.rates && lastSlot(store, time)) || start
  const { balance, slots } = replay(from, [...factsAfter(store, from.at), ...passing], time, config.pet.rates)
  const level = Math.max(before.level, levelAt(energyOf(balance.peak), config.pet.levels))
  const row = { ...before, clock: time, rates, level, leveledAt: level > before.level ? now : before.leveledAt }
  const settled = { row, from, slots, balance }

  if (time - now > LONGEST_WAIT_MS && now > EARLIEST) {
    const save = (): void => {
      savePetRow(store, { ...row, startAt: now, clock: now, leftAt: time, opening: balance.charge })
      forgetFactsAfter(store, now)
      forgetSlots(store)
    }
    return { settled, save }
  }
  // No passing fact reaches back this far.
  const closed = slots.filter(({ at }) => at < time - SILENCE_MS - REACH_MS)
  const hasTicked = time - before.clock >= CLOCK_STEP_MS && (balance.charge > 0 || slots.length > 0)
  if (!hasTicked && closed.length === 0 && level === before.level && rates === before.rates) return { settled }
  const save = (): void => {
    if (rates !== before.rates) forgetSlots(store)
    saveSlots(store, closed)
    savePetRow(store, row)
  }
  return { settled, save }
}
