// A session with more entries than are matched at once, and more text than one reading holds.
import { expect, test } from 'vitest'
import { fragmentsOf } from '../../../src/engine/store/fragments.ts'
import { promptCount } from '../../../src/model/merge.ts'
import { createSandbox } from '../../support/perch.js'
import { indexed, REWRITABLE, textsOf, turnAt } from '../../support/rewritable.js'

test('it keeps every turn once when stretches are dropped, added and brought back', { timeout: 300_000 }, async () => {
  const [sandbox, format] = [createSandbox(), REWRITABLE['a Gemini document']]
  const all = Array.from({ length: 42_000 }, (_, n) =>
    turnAt(n / 10, `ask${n}`, `answer${n} ${'and so on '.repeat(8)}.`),
  )
  const without = (...ranges) => all.filter((_, n) => !ranges.some(([from, to]) => n >= from && n < to))
  const seen = new Set()
  for (const turns of [without([100, 103], [30_000, 30_500], [41_000, 42_000]), without([0, 5], [200, 20_000]), all]) {
    format.write(sandbox, 0, turns)
    for (const turn of turns) seen.add(turn)
    const [texts, wanted] = [await indexed(sandbox, 'gemini'), textsOf(all.filter((turn) => seen.has(turn)))]
    expect([texts.length, texts.findIndex((text, at) => text !== wanted[at])]).toEqual([wanted.length, -1])
    expect(promptCount(fragmentsOf(sandbox.open().store, 1))).toBe(seen.size)
  }
})
