// What the cat is doing.
import type { OpenSession } from '../../../model/session.ts'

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

export interface Scene {
  /** The open ones. */
  sessions: Pick<OpenSession, 'state' | 'detail' | 'since' | 'unseen'>[]
  /** When the cat reached its level. Null at the first. */
  leveledAt: number | null
}

const LEVEL_UP_MS = 12_000
const CELEBRATION_MS = 6000
const AWAKE_MS = 5 * 60_000

/** `until` is when the mood ends by time alone, if it does: nothing needs to ask again before. */
export function moodOf({ sessions, leveledAt }: Scene, now: number): { mood: Mood; until: number | null } {
  if (sessions.some(({ state }) => state === 'waiting')) return { mood: 'calling', until: null }
  const lasting = (mood: Mood, ms: number, starts: number[]) => {
    const until = Math.max(...starts.filter((start) => start <= now)) + ms
    return until > now ? { mood, until } : undefined
  }
  const changes = sessions.map(({ since }) => since)
  const finishes = sessions.filter(({ unseen, detail }) => unseen && detail === 'completed').map(({ since }) => since)
  const cheer =
    lasting('levelUp', LEVEL_UP_MS, leveledAt === null ? [] : [leveledAt]) ??
    lasting('celebrating', CELEBRATION_MS, finishes)
  if (cheer) return cheer
  if (sessions.some(({ state }) => state === 'working')) return { mood: 'working', until: null }
  return lasting('idle', AWAKE_MS, changes) ?? { mood: 'sleeping', until: null }
}
