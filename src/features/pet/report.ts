// The cat as every surface shows it. Its JSON is a promise: docs/json.md.
import type { Totals } from './energy/energy.ts'
import type { Mood } from './energy/mood.ts'

export interface Pet {
  energy: number
  level: number
  /** The energy at which the next level comes. */
  nextLevelAt: number
  /** From this level to the next, 0 to 1. */
  progress: number
  mood: Mood
  /** When the mood ends by time alone, if it does. */
  moodUntil: number | null
  today: Totals
}

export interface PetDay extends Totals {
  /** Its local midnight. */
  startsAt: number
  /** At its end, or now. */
  energy: number
}

export interface PetReport extends Pet {
  /** The last four weeks, today last. */
  days: PetDay[]
}
