import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { energyOf, replay } from '../../../src/features/pet/energy/energy.ts'
import { moodOf } from '../../../src/features/pet/energy/mood.ts'
import { levelAt, petSettings, thresholdOf } from '../../../src/features/pet/energy/rules.ts'
import { section } from '../../../src/model/setting.ts'

const MINUTE = 60_000
const { rates, levels } = section(petSettings)({}, 'pet')
const START = { at: 0, charge: 0, peak: 0 }

const fact = (kind, from, to, { session = 1, origin = 'transcript' } = {}) => {
  const mark = origin === 'transcript' ? session * 10_000 + from : 0
  return { session, origin, kind, since: from * MINUTE, until: to * MINUTE, mark }
}
const turn = (from, to, who, outcome = 'completed') => [fact('working', from, to, who), fact(outcome, from, to, who)]
const balanceAt = (minute, facts, from = START) => replay(from, facts, minute * MINUTE, rates).balance
const hooks = { origin: 'hooks' }

test.each([
  ['ten minutes of work', 10, [fact('working', 0, 10)], 20],
  ['two sessions at work', 10, [fact('working', 0, 10), fact('working', 0, 10, { session: 2 })], 40],
  ['one at work and one waiting', 10, [fact('working', 0, 10), fact('waiting', 0, 10, { session: 2 })], 10],
  ['a wait within a turn', 10, [...turn(0, 10), fact('waiting', 6, 10, { origin: 'seen' })], 38],
  ['a turn, then twenty idle minutes', 30, turn(0, 10), 40],
  ['a turn after an idle day', 1440, turn(1440, 1440), 30],
  ['an interrupted turn', 10, turn(0, 10, {}, 'interrupted'), 20],
  ['a failed turn', 10, turn(0, 10, {}, 'failed'), 20],
  ['a subagent at work beside its parent', 10, [...turn(0, 10), fact('working', 2, 8, { origin: 'subagent' })], 50],
  ['a turn that hooks and transcript both tell of', 10, [...turn(0, 10), ...turn(0, 10, hooks)], 50],
  ['a Stop hook in a turn that went on', 10, [...turn(0, 10), ...turn(0, 5, hooks)], 50],
  ['a turn and its copy in a fork', 10, [...turn(0, 10), ...turn(0, 10).map((each) => ({ ...each, session: 2 }))], 50],
  ['three instant turns known only from hooks', 1, [1, 1, 1].flatMap((at) => turn(at, at, hooks)), 90],
  ['a stretch past the limit', 43_300, [fact('working', 0, 1e9)], 86_350],
  ['work through a night of sleep', 490, [fact('working', 0, 490), fact('asleep', 5, 485, { origin: 'seen' })], 10],
])('%s', (_, minute, facts, energy) => {
  expect(energyOf(balanceAt(minute, facts).charge)).toBe(energy)
})

test('levels come at 300, 900 and 2,000, then at each double', () => {
  expect([1, 2, 3, 4, 5, 6].map((level) => thresholdOf(level, levels))).toEqual([0, 300, 900, 2000, 4000, 8000])
  expect([0, 299, 300, 899, 900, 3999, 4000].map((energy) => levelAt(energy, levels))).toEqual([1, 1, 2, 2, 3, 4, 5])
})

describe('for any day', () => {
  const upTo = (max) => fc.integer({ min: 0, max })
  const outcome = fc.constantFrom('completed', 'completed', 'interrupted', 'failed')
  const plans = fc.array(fc.record({ gap: upTo(90), work: upTo(40), wait: upTo(20), outcome }), { maxLength: 6 })
  function factsOf(plan, index) {
    const who = { session: index + 1 }
    let end = 0
    return plan.flatMap(({ gap, work, wait, outcome }) => {
      const start = end + 1 + gap
      end = start + work + wait
      return [...turn(start, end, who, outcome), fact('waiting', end - wait, end, { ...who, origin: 'seen' })]
    })
  }
  const days = fc.array(plans, { maxLength: 3 }).map((sessions) => sessions.flatMap(factsOf))
  const END = 1000
  const check = (...property) => fc.assert(fc.property(...property), { seed: 5, numRuns: 100 })

  test('energy is what counting minute by minute gives', () => {
    check(days, upTo(END), (facts, end) => {
      let energy = 0
      for (let at = 0; at < end * MINUTE; at += MINUTE) {
        const count = (kind) => facts.filter((each) => each.kind === kind && each.since <= at && at < each.until).length
        const [busy, waiting] = [count('working'), count('waiting')]
        energy = Math.max(0, energy + (busy === 0 ? -0.5 : 2 * (busy - waiting) - waiting))
        energy += 30 * facts.filter(({ kind, until }) => kind === 'completed' && until === at + MINUTE).length
      }
      expect(energyOf(balanceAt(end, facts).charge)).toBe(Math.round(energy))
    })
  })

  test('energy is never below 0, and the peak that sets the level never falls', () => {
    check(days, upTo(END), upTo(END), (facts, minute, more) => {
      const [earlier, later] = [balanceAt(minute, facts), balanceAt(minute + more, facts)]
      expect(earlier.charge).toBeGreaterThanOrEqual(0)
      expect(later.peak).toBeGreaterThanOrEqual(Math.max(earlier.peak, later.charge))
    })
  })

  test('going on from any stored sum gives the same', () => {
    check(days, (facts) => {
      const { balance, slots } = replay(START, facts, END * MINUTE, rates)
      for (const slot of slots) expect(balanceAt(END, facts, slot)).toEqual(balance)
    })
  })

  test('hooks that tell of the same turns add nothing, and alone give as much, in any order', () => {
    check(days, upTo(END), (facts, end) => {
      const hooked = facts.map((each) => (each.origin === 'seen' ? each : { ...each, ...hooks, mark: 0 }))
      expect(balanceAt(end, [...facts, ...hooked].reverse())).toEqual(balanceAt(end, facts))
      expect(balanceAt(end, hooked)).toEqual(balanceAt(end, facts))
    })
  })

  test('sleep earns nothing', () => {
    check(days, (facts) => {
      const spans = facts.filter(({ kind }) => kind !== 'completed')
      expect(balanceAt(END, [...spans, fact('asleep', 0, END, { origin: 'seen' })]).peak).toBe(0)
    })
  })

  test('a time before the last one changes nothing', () => {
    check(days, upTo(END), (facts, minute) => {
      const balance = balanceAt(END, facts)
      expect(balanceAt(minute, facts, balance)).toEqual(balance)
    })
  })
})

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
