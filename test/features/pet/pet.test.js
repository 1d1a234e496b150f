import { expect, test } from 'vitest'
import { moodOf } from '../../../src/features/pet/pet.ts'

const [working, waiting] = ['working', 'waiting'].map((state) => ({ state, since: 0 }))
const done = { state: 'idle', detail: 'completed', unseen: true, since: 0 }
test.each([
  ['sleeping', [], null, 1],
  ['working', [working, done], null, 60],
  ['calling', [working, waiting, done], 0, 1],
  ['celebrating', [working, done], null, 1],
  ['idle', [{ ...done, detail: 'failed' }], null, 1],
  ['levelUp', [done], 0, 1],
  ['sleeping', [done], 0, 600],
])('mood %#: %s', (mood, sessions, leveledAt, second) => {
  expect(moodOf({ sessions, leveledAt }, second * 1000).mood).toBe(mood)
})

test('the cat does not call for a snoozed session, or celebrate a failed turn', () => {
  const moodFor = (session) => moodOf({ sessions: [{ since: 1000, ...session }], leveledAt: null }, 1000).mood
  expect(moodFor({ state: 'waiting', snoozedUntil: 2000 })).toBe('idle')
  expect(moodFor({ state: 'idle', detail: 'failed', unseen: true })).toBe('idle')
})
