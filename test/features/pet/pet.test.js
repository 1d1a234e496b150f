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
