import { applyPatch, createPatch, structuredPatch } from 'diff'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import {
  fromArguments,
  fromHunks,
  fromPatch,
  fromUncut,
  fromUnified,
  replaced,
  rewritten,
} from '../../../src/clients/shared/changes.ts'

const SEEDED = { seed: 14, numRuns: 200 }
/** Some look like a diff's own lines. */
const line = fc.constantFrom('a', 'b', '  c', '', '-- a', '++ b', '@@ -1 +1 @@', '\\ No newline', '*** End Patch', 'é')
const textOf = (lines) => lines.map((each) => `${each}\n`).join('')
const file = fc.array(line, { maxLength: 30 }).map(textOf)
const changed = fc.tuple(file, file).filter(([before, after]) => before !== after)
const signed = ({ diff }, sign) => diff.split('\n').flatMap((each) => (each[0] === sign ? each.slice(1) : []))

test('a numbered diff turns the old file into the new, whichever form it came from', () => {
  const property = fc.property(changed, ([before, after]) => {
    const unified = createPatch('name', before, after)
    const changes = [fromUnified(unified), fromUncut(unified), fromHunks(structuredPatch('', '', before, after).hunks)]
    if (before) changes.push(rewritten(before, after))
    for (const { diff } of changes) expect(applyPatch(before, `${diff}\n`)).toBe(after)
  })
  fc.assert(property, SEEDED)
})

test('replacements have only the lines of hunks, and change the count of lines as the file did', () => {
  const property = fc.property(fc.array(fc.tuple(file, file), { maxLength: 4 }), (pieces) => {
    const change = replaced(pieces)
    for (const each of change.diff ? change.diff.split('\n') : []) expect(each).toMatch(/^(?:[-+ ]|@@$)/)
    const grown = pieces.reduce((sum, [before, after]) => sum + after.split('\n').length - before.split('\n').length, 0)
    expect(signed(change, '+').length - signed(change, '-').length).toBe(grown)
  })
  fc.assert(property, SEEDED)
})

test("Windows' line ends give the same lines", () => {
  const windows = (text) => text.replaceAll('\n', '\r\n')
  const property = fc.property(changed, ([before, after]) => {
    expect(replaced([[windows(before), windows(after)]])).toEqual(replaced([[before, after]]))
    const unified = createPatch('name', before, after)
    expect(fromUnified(windows(unified))).toEqual(fromUnified(unified))
  })
  fc.assert(property, SEEDED)
})

test('a diff that has lost a line is not taken for whole', () => {
  const property = fc.property(changed, fc.nat(), ([before, after], pick) => {
    const lines = fromUnified(createPatch('name', before, after)).diff.split('\n')
    const places = [...lines.keys()].filter((at) => !lines[at].startsWith('@@'))
    expect(fromUncut(lines.toSpliced(places[pick % places.length], 1, '[cut]').join('\n'))).toBeUndefined()
  })
  fc.assert(property, SEEDED)
})

test("a patch's new files have their contents, whatever the lines say", () => {
  const property = fc.property(fc.array(fc.array(line), { minLength: 1, maxLength: 3 }), (files) => {
    const sections = files.map((lines, at) => `*** Add File: ${at}\n${textOf(lines.map((each) => `+${each}`))}`)
    expect(fromPatch(`*** Begin Patch\n${sections.join('')}*** End Patch`)).toEqual(
      files.map((lines, at) => ({ path: `${at}`, isDeleted: false, isNew: true, change: { content: textOf(lines) } })),
    )
  })
  fc.assert(property, SEEDED)
})

test('a patch moves and deletes, and an empty line in it is context', () => {
  const patch =
    '*** Update File: a \n*** Move to: b \n x\n\n-y\n+z\n*** End of File\n\n*** Delete File: c\n*** End Patch\n+no'
  expect(fromPatch(patch)).toEqual([
    { path: 'b', movedFrom: 'a', isDeleted: false, change: { diff: '@@\n x\n \n-y\n+z' } },
    { path: 'c', isDeleted: true },
  ])
})

test('files too different to compare count as removed and added', () => {
  const numbered = (word) => textOf(Array.from({ length: 600 }, (_, at) => `${word} ${at}`))
  const change = rewritten(numbered('old'), numbered('new'))
  expect([textOf(signed(change, '-')), textOf(signed(change, '+'))]).toEqual([numbered('old'), numbered('new')])
})

test('what is no diff gives no lines', () => {
  expect([fromUnified('Done'), fromUnified(undefined), fromHunks([]), fromHunks('a')]).toEqual(Array(4).fill(undefined))
  expect(fromArguments([{ old: 'a', new: 'b' }, { old: 'a' }], 'old', 'new')).toBeUndefined()
  expect(fromArguments([{ old: 'a', new: '' }], 'old', 'new')).toEqual({ diff: '@@\n-a' })
})
