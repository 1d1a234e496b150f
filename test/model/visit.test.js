import fc from 'fast-check'
import { expect, test } from 'vitest'
import { checkVisit, isCheckDue } from '../../src/model/visit.ts'

const ENDED_AT = 100

/** Each check is `[now, ...inputs]`, in seconds. Gives the time of the one that found a visit. */
function visitedAt(...checks) {
  let state = { inputAfter: ENDED_AT * 1000 }
  for (const [now, ...inputs] of checks) {
    state = checkVisit(
      state,
      inputs.map((at) => at * 1000),
      now * 1000,
    )
    if (state === 'visited') return now
  }
  return null
}

test.each([
  [
    'goes there and reads',
    [
      [110, 110],
      [111, 110],
      [113, 110],
    ],
    113,
  ],
  ['went there long before the only check', [[500, 110]], 500],
  [
    'goes there and never stops scrolling',
    [
      [110, 110],
      [111, 111],
      [112, 112],
    ],
    112,
  ],
  ['reads on one of two terminals', [[120, 50, 110]], 120],
  [
    'left it in front',
    [
      [101, 99],
      [5000, 99],
    ],
    null,
  ],
  ['passes it', [[110, 110], [111]], null],
  ['passes it twice', [[110, 110], [111], [112, 112]], null],
  [
    'passes it at two checks that are far apart',
    [
      [110, 110],
      [125, 125],
    ],
    null,
  ],
  ['typed elsewhere, and then it came up by itself', [[110], [113], [200, 110]], null],
  ['typed elsewhere, and then went there', [[110], [110.9], [114, 110]], 114],
  [
    'pressed a key before the clock was set back',
    [
      [110, 4000],
      [112, 4000],
    ],
    null,
  ],
])('a user who %s', (_, checks, expected) => {
  expect(visitedAt(...checks)).toBe(expected)
})

const checksWith = (input) =>
  fc.array(fc.tuple(fc.integer({ min: 1, max: 9 }), fc.array(input, { maxLength: 2 }))).map((steps) => {
    let now = ENDED_AT
    return steps.map(([gap, inputs]) => {
      now += gap
      return [now, ...inputs]
    })
  })

test('with no input since the turn ended, nothing is a visit', () => {
  const holds = (checks) => visitedAt(...checks) === null
  fc.assert(fc.property(checksWith(fc.integer({ min: 0, max: ENDED_AT })), holds), { seed: 1 })
})

test('a visit is found only while the pane is in view', () => {
  const holds = (checks) => checks.find(([now]) => now === visitedAt(...checks))?.length !== 1
  fc.assert(fc.property(checksWith(fc.integer({ min: 90, max: 130 })), holds), { seed: 1 })
})

test.each([
  ['in tmux, with no input since the end', { socket: '/s' }, { own: 9000, other: 9000 }, false],
  ['in tmux, with input on any terminal', { socket: '/s' }, { own: 9000, other: 59_000 }, true],
  ['in tmux, with input that a check has decided on', { socket: '/s' }, { own: 9000, other: 50_000 }, false],
  ['in a window, with input on another', {}, { own: 9000, other: 59_000 }, false],
  ['in a window, with input on its own', {}, { own: 59_000, other: 9000 }, true],
])('whether a pane %s is worth a program', (_, more, given, expected) => {
  const inputs = { on: (tty) => given[tty], anywhere: () => Math.max(...Object.values(given)) }
  const pane = { tty: 'own', endedAt: 10_000, noticedAt: 10_000, checkedAt: 60_000, ...more }
  expect(isCheckDue(pane, inputs, true)).toBe(expected)
})
