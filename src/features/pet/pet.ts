// The cat as every surface shows it, and its moods. The page imports this too.
import { groupOf, type OpenSession } from '../../model/session.ts'
import type { Totals } from './energy.ts'

/** The keys of these three are documented in docs/json.md. */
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

export const MOODS = ['idle', 'working', 'calling', 'celebrating', 'sleeping', 'levelUp'] as const
export type Mood = (typeof MOODS)[number]

export const MOOD_WORDS: Record<Mood, string> = {
  idle: 'Keeping you company',
  working: 'Hard at work',
  calling: 'Calling you: a session waits',
  celebrating: 'Celebrating a finished turn',
  sleeping: 'Fast asleep',
  levelUp: 'A new level!',
}

interface MoodInput {
  /** The open ones. */
  sessions: Pick<OpenSession, 'state' | 'detail' | 'since' | 'unseen' | 'snoozedUntil'>[]
  /** When the cat reached its level. Null at the first. */
  leveledAt: number | null
}

const LEVEL_UP_MS = 12_000
const CELEBRATION_MS = 6000
const AWAKE_MS = 5 * 60_000

/** `until` is when the mood ends by time alone, if it does, so that a caller can set one timer. */
export function moodOf({ sessions, leveledAt }: MoodInput, now: number): { mood: Mood; until: number | null } {
  if (sessions.some((session) => groupOf(session) === 'waiting')) return { mood: 'calling', until: null }
  const lasting = (mood: Mood, ms: number, starts: number[]) => {
    const until = Math.max(...starts.filter((start) => start <= now)) + ms
    return until > now ? { mood, until } : undefined
  }
  const changes = sessions.map(({ since }) => since)
  const finishes = sessions.filter((session) => groupOf(session) === 'done').map(({ since }) => since)
  const celebration =
    lasting('levelUp', LEVEL_UP_MS, leveledAt === null ? [] : [leveledAt]) ??
    lasting('celebrating', CELEBRATION_MS, finishes)
  if (celebration) return celebration
  if (sessions.some(({ state }) => state === 'working')) return { mood: 'working', until: null }
  return lasting('idle', AWAKE_MS, changes) ?? { mood: 'sleeping', until: null }
}
