import fc from 'fast-check'
import { expect, test } from 'vitest'
import { haveDiverged } from '../../../src/model/work/merge-risks.ts'

const differ = (base, one, other) => haveDiverged(base, [one], [other])
const lines = fc.array(fc.constantFrom('a', 'b', 'c', '}', ''), { maxLength: 8 })
const text = fc.option(
  lines.map((each) => each.join('\n')),
  { nil: undefined },
)
const holds = (...property) => fc.assert(fc.property(...property), { seed: 15, numRuns: 300 })

test('the order of the two does not matter, and neither no change nor the same change diverges', () => {
  holds(text, text, text, (base, one, other) => {
    expect(differ(base, one, other)).toBe(differ(base, other, one))
    expect([differ(base, base, other), differ(base, one, one)]).toEqual([false, false])
  })
})

test("new lines on both sides diverge until one has the other's, whatever its line ends", () => {
  holds(lines, (base) => {
    const withLines = (added, end = '\n') => [...base, ...added].join(end)
    expect(differ(withLines([]), withLines(['ours']), withLines(['theirs']))).toBe(true)
    expect(differ(withLines([]), withLines(['ours', 'theirs'], '\r\n'), withLines(['theirs']))).toBe(false)
  })
})

test('a file that one deleted and the other changed has diverged', () => {
  expect(differ('a\nb\n', undefined, 'a\nc\n')).toBe(true)
})
