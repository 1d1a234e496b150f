import fc from 'fast-check'
import { expect, test } from 'vitest'
import { holdsEdits } from '../../../src/model/work/squashes.ts'

const lines = fc.array(fc.constantFrom('a', 'b', 'c', '}', ''), { maxLength: 8 })
const holds = (...property) => fc.assert(fc.property(...property), { seed: 15, numRuns: 300 })
const diffOf = (removed, added) =>
  ['@@', ...removed.map((line) => `-${line}`), ...added.map((line) => `+${line}`)].join('\n')

test('the base never holds an edit', () => {
  holds(lines, lines, lines, (base, removed, added) => {
    expect(holdsEdits(base.join('\n'), [diffOf(removed, added)])(base.join('\n'))).toBe(false)
  })
})

test("a session's new line is found however it is formatted, and another's is not taken for it", () => {
  holds(lines, (base) => {
    const has = holdsEdits(base.join('\n'), [diffOf([], [...base, "tax('high')"])])
    expect(['  tax("high");\r', 'vat("high")'].map((line) => has([...base, line].join('\n')))).toEqual([true, false])
  })
})

test('a line that the session took back is not looked for, and a removal is', () => {
  expect(holdsEdits('a\n', [diffOf([], ['draft']), diffOf(['draft'], ['final'])])('a\nfinal\n')).toBe(true)
  expect(['a\n', 'a\nb\nc\n'].map(holdsEdits('a\nb\n', [diffOf(['b'], [])]))).toEqual([true, false])
})
