import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { energyOf, levelAt, replay, thresholdOf } from '../../../src/features/pet/energy.ts'
import { extension } from '../../../src/features/pet/extension.ts'
import { section } from '../../../src/model/setting.ts'

const MINUTE = 60_000
const { rates, levels } = section(extension.settings.pet)({}, 'pet')
const START = { at: 0, units: 0, peak: 0 }

const interval = (kind, from, to, { session = 1, origin = 'transcript' } = {}) => {
  const turnHash = origin === 'transcript' ? session * 10_000 + from : 0
  return { session, origin, kind, since: from * MINUTE, until: to * MINUTE, turnHash }
}
const turn = (from, to, who, outcome = 'completed') => [
  interval('working', from, to, who),
  interval(outcome, from, to, who),
]
const balanceAt = (minute, intervals, from = START) => replay(from, intervals, minute * MINUTE, rates).balance
const hooks = { origin: 'hooks' }

test.each([
  ['ten minutes of work', 10, [interval('working', 0, 10)], 20],
  ['two sessions at work', 10, [interval('working', 0, 10), interval('working', 0, 10, { session: 2 })], 40],
  ['one at work and one waiting', 10, [interval('working', 0, 10), interval('waiting', 0, 10, { session: 2 })], 10],
  ['a wait within a turn', 10, [...turn(0, 10), interval('waiting', 6, 10, { origin: 'seen' })], 38],
  ['a turn, then twenty idle minutes', 30, turn(0, 10), 40],
  ['a turn after an idle day', 1440, turn(1440, 1440), 30],
  ['an interrupted turn', 10, turn(0, 10, {}, 'interrupted'), 20],
  ['a failed turn', 10, turn(0, 10, {}, 'failed'), 20],
  ['a subagent at work beside its parent', 10, [...turn(0, 10), interval('working', 2, 8, { origin: 'subagent' })], 50],
  ['a turn that hooks and transcript both report', 10, [...turn(0, 10), ...turn(0, 10, hooks)], 50],
  ['a Stop hook in a turn that went on', 10, [...turn(0, 10), ...turn(0, 5, hooks)], 50],
  ['a turn and its copy in a fork', 10, [...turn(0, 10), ...turn(0, 10).map((each) => ({ ...each, session: 2 }))], 50],
  ['three instant turns known only from hooks', 1, [1, 1, 1].flatMap((at) => turn(at, at, hooks)), 90],
  ['a stretch past the limit', 43_300, [interval('working', 0, 1e9)], 86_350],
  [
    'work through a night of sleep',
    490,
    [interval('working', 0, 490), interval('asleep', 5, 485, { origin: 'seen' })],
    10,
  ],
])('%s', (_, minute, intervals, energy) => {
  expect(energyOf(balanceAt(minute, intervals).units)).toBe(energy)
})

test('levels come at 300, 900 and 2,000, then at each double', () => {
  expect([1, 2, 3, 4, 5, 6].map((level) => thresholdOf(level, levels))).toEqual([0, 300, 900, 2000, 4000, 8000])
  expect([0, 299, 300, 899, 900, 3999, 4000].map((energy) => levelAt(energy, levels))).toEqual([1, 1, 2, 2, 3, 4, 5])
})

describe('for any day', () => {
  const upTo = (max) => fc.integer({ min: 0, max })
  const outcome = fc.constantFrom('completed', 'completed', 'interrupted', 'failed')
  const plans = fc.array(fc.record({ gap: upTo(90), work: upTo(40), wait: upTo(20), outcome }), { maxLength: 6 })
  function intervalsOf(plan, index) {
    const who = { session: index + 1 }
    let end = 0
    return plan.flatMap(({ gap, work, wait, outcome }) => {
      const start = end + 1 + gap
      end = start + work + wait
      return [...turn(start, end, who, outcome), interval('waiting', end - wait, end, { ...who, origin: 'seen' })]
    })
  }
  const days = fc.array(plans, { maxLength: 3 }).map((sessions) => sessions.flatMap(intervalsOf))
  const END = 1000
  const check = (...property) => fc.assert(fc.property(...property), { seed: 5, numRuns: 100 })

  test('energy is what counting minute by minute gives', () => {
    check(days, upTo(END), (intervals, end) => {
      let energy = 0
      for (let at = 0; at < end * MINUTE; at += MINUTE) {
        const count = (kind) =>
          intervals.filter((each) => each.kind === kind && each.since <= at && at < each.until).length
        const [busy, waiting] = [count('working'), count('waiting')]
        energy = Math.max(0, energy + (busy === 0 ? -0.5 : 2 * (busy - waiting) - waiting))
        energy += 30 * intervals.filter(({ kind, until }) => kind === 'completed' && until === at + MINUTE).length
      }
      expect(energyOf(balanceAt(end, intervals).units)).toBe(Math.round(energy))
    })
  })

  test('energy is never below 0, and the peak that sets the level never falls', () => {
    check(days, upTo(END), upTo(END), (intervals, minute, more) => {
      const [earlier, later] = [balanceAt(minute, intervals), balanceAt(minute + more, intervals)]
      expect(earlier.units).toBeGreaterThanOrEqual(0)
      expect(later.peak).toBeGreaterThanOrEqual(Math.max(earlier.peak, later.units))
    })
  })

  test('going on from any checkpoint gives the same', () => {
    check(days, (intervals) => {
      const { balance, checkpoints } = replay(START, intervals, END * MINUTE, rates)
      for (const checkpoint of checkpoints) expect(balanceAt(END, intervals, checkpoint)).toEqual(balance)
    })
  })

  test('hooks that report the same turns add nothing, and by themselves give as much, in any order', () => {
    check(days, upTo(END), (intervals, end) => {
      const hooked = intervals.map((each) => (each.origin === 'seen' ? each : { ...each, ...hooks, turnHash: 0 }))
      expect(balanceAt(end, [...intervals, ...hooked].reverse())).toEqual(balanceAt(end, intervals))
      expect(balanceAt(end, hooked)).toEqual(balanceAt(end, intervals))
    })
  })

  test('sleep earns nothing', () => {
    check(days, (intervals) => {
      const spans = intervals.filter(({ kind }) => kind !== 'completed')
      expect(balanceAt(END, [...spans, interval('asleep', 0, END, { origin: 'seen' })]).peak).toBe(0)
    })
  })

  test('a time before the last one changes nothing', () => {
    check(days, upTo(END), (intervals, minute) => {
      const balance = balanceAt(END, intervals)
      expect(balanceAt(minute, intervals, balance)).toEqual(balance)
    })
  })
})
