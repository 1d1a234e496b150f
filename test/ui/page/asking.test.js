import fc from 'fast-check'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { keepAsking } from '../../../src/ui/page/asking.ts'

beforeEach(() => vi.useFakeTimers())
afterEach(() => vi.useRealTimers())

const after = (ms) => new Promise((resolve) => setTimeout(resolve, ms))

test('whatever the timing and the failures, one request runs at a time, and the last change is read', async () => {
  const waits = fc.array(fc.nat(3000), { maxLength: 8 })
  const property = fc.asyncProperty(
    waits,
    waits,
    fc.array(fc.boolean(), { maxLength: 5 }),
    async (gaps, takes, fails) => {
      const [times, failures] = [[...takes], [...fails]]
      let [state, read, running, most] = [0, -1, 0, 0]
      const asking = keepAsking(async () => {
        const seen = state
        most = Math.max(most, ++running)
        await after(times.pop() ?? 0)
        running--
        if (failures.pop()) return false
        read = seen
        return true
      }, 100)
      for (const gap of gaps) {
        await vi.advanceTimersByTimeAsync(gap)
        state++
        asking.again()
      }
      await vi.runAllTimersAsync()
      expect({ read, most }).toEqual({ read: state, most: 1 })
    },
  )
  await fc.assert(property, { seed: 16, numRuns: 60 })
})

test('changes that come faster than the answers do not hold them up, and nothing is asked after a stop', async () => {
  let answers = 0
  const asking = keepAsking(async ({ aborted }) => {
    await after(300)
    answers++
    return !aborted
  }, 0)
  for (let change = 0; change < 20; change++) {
    asking.again()
    await vi.advanceTimersByTimeAsync(100)
  }
  expect(answers).toBe(2)
  asking.stop()
  asking.again()
  await vi.runAllTimersAsync()
  expect(answers).toBe(3)
})
