import fc from 'fast-check'
import { expect, test } from 'vitest'
import { literalPattern, literalSnippet, plainOutput } from '../../../src/model/search/literal.ts'
import { rawFilter } from '../../../src/model/search/raw-filter.ts'
import { oneLine } from '../../../src/model/text.ts'

const SEEDED = { seed: 14, numRuns: 2000 }
const LETTERS = [...'abuUfK01_ "\\/<\n\té支付ſ\u212a😀𠀀']
const HIDDEN = ['\x1b[0m', '\x1b[1;31m', '\x1b[?25l', '\x1b]0;t\x07', '\x9b1m', '\b', '\0', '\x7f', '\u202e', '\u2028']
const pieces = (...lists) =>
  fc.array(fc.constantFrom(...lists.flat()), { minLength: 1, maxLength: 30 }).map((all) => all.join(''))

const asCode = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`

/** As a JSON string, with the characters at some places as `\uXXXX`. */
function spelled(text, places) {
  const spell = (point, at) =>
    places.includes(at % 16) ? point.replace(/./gs, asCode) : JSON.stringify(point).slice(1, -1)
  return `"${[...text].map(spell).join('')}"`
}

const cases = fc
  .tuple(pieces(LETTERS, LETTERS, HIDDEN, '\x1b[m'.repeat(10), '\r'), fc.nat(), fc.nat(8))
  .map(([output, start, length]) => {
    const points = [...plainOutput(output)]
    const from = start % (points.length || 1)
    return { output, text: points.slice(from, from + length + 1).join('') }
  })
  .filter(({ text }) => text.trim() !== '')

test('a line that has the text is never ruled out, however it is escaped and nested', () => {
  const layers = fc.array(fc.oneof(fc.constant([]), fc.array(fc.nat(15), { maxLength: 2 })), {
    minLength: 1,
    maxLength: 5,
  })
  fc.assert(
    fc.property(cases, layers, ({ output, text }, escapes) => {
      const line = Buffer.from(escapes.reduce(spelled, output)).toString('latin1')
      expect(rawFilter(text.replace(/[a-z]/g, (letter) => letter.toUpperCase()))?.(line)).not.toBe(false)
    }),
    SEEDED,
  )
})

test('a line without one of its words is ruled out, though it is coloured', () => {
  const mayHave = rawFilter('checksum drift')
  expect(mayHave(JSON.stringify('\x1b[1mcheck\x1b[0m the checksum\n"dri"'))).toBe(false)
  expect(mayHave(JSON.stringify('\x1b[1mcheck\x1b[0msum drift'))).toBe(true)
})

test('a snippet is well formed, and highlights the text', () => {
  fc.assert(
    fc.property(cases, fc.nat(200), ({ output, text }, padding) => {
      const plain = `${'😁'.repeat(padding)}${plainOutput(output)}${'😁'.repeat(padding)}`
      const snippet = literalSnippet(plain, literalPattern(text))
      expect(snippet.text.isWellFormed()).toBe(true)
      expect(snippet.highlights.map((range) => snippet.text.slice(...range).toUpperCase())).toEqual([
        oneLine(text).toUpperCase(),
      ])
    }),
    { ...SEEDED, numRuns: 500 },
  )
})
