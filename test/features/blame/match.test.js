import { structuredPatch } from 'diff'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { creditHistory } from '../../../src/features/blame/match/history.ts'
import { hunksOf, isDistinctive } from '../../../src/features/blame/match/hunks.ts'

test.each(['}', '  return null', '} else {', 'if err != nil {', '</div>', '});', '/**', 'i++'])(
  '%j is common',
  (text) => {
    expect(isDistinctive({ text })).toBe(false)
  },
)

test.each(['const a = 1', 'return total', '# Shop', '// 计算税额'])('%j is distinctive', (text) => {
  expect(isDistinctive({ text })).toBe(true)
})

function hunksBetween(before, after) {
  const [from, to] = [before, after].map((lines) => lines.map(({ text }) => `${text}\n`).join(''))
  const { hunks } = structuredPatch('', '', from, to, '', '', { context: 3 })
  return hunksOf(hunks.flatMap(({ newStart, lines }) => [`@@ -1 +${newStart} @@`, ...lines]).join('\n'))
}

const step = fc.record({
  by: fc.constantFrom('person', 'a', 'b'),
  at: fc.nat(30),
  removes: fc.nat(2),
  adds: fc.array(fc.constantFrom('own', 'own', '}', 'return null', ''), { maxLength: 5 }),
  commits: fc.boolean(),
})

test("in any history, a distinctive line goes to its writer or to nobody, and a person's to nobody", () => {
  let [found, written] = [0, 0]
  const property = fc.property(fc.array(step, { maxLength: 12, size: 'max' }), (steps) => {
    let [file, committed] = [[], []]
    const [edits, revisions] = [[], []]
    steps.forEach(({ by, at, removes, adds, commits }, index) => {
      const added = adds.map((kind, place) => ({
        by,
        text: kind === 'own' ? `computeSomething(${index}, ${place})` : kind,
      }))
      const next = file.toSpliced(at % (file.length + 1), removes, ...added)
      const time = index * 60_000
      if (by !== 'person')
        edits.push({ by, at: time, root: '/shop', name: 'a.js', how: 'edit', hunks: hunksBetween(file, next) })
      file = next
      if (!commits && index < steps.length - 1) return
      const parents = revisions.slice(-1).map(({ sha }) => sha)
      const times = { authoredAt: time + 10_000, committedAt: time + 10_000 }
      revisions.push({ sha: `${index}`, parents, ...times, hunks: hunksBetween(committed, file), file, committed })
      committed = file
    })
    const credits = creditHistory({ revisions, edits, knownElsewhere: new Map() })
    for (const { sha, file, committed } of revisions) {
      file.forEach((line, index) => {
        if (!isDistinctive(line)) return
        const by = credits.get(sha).get(index + 1)?.edit.by
        expect([line.by, undefined]).toContain(by)
        if (line.by === 'person' || committed.includes(line)) return
        written++
        found += Number(by !== undefined)
      })
    }
  })
  fc.assert(property, { seed: 14, numRuns: 300 })
  expect(found / written).toBeGreaterThan(0.98)
})
