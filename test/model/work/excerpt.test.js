import fc from 'fast-check'
import { expect, test } from 'vitest'
import { LIMITS } from '../../../src/model/limits.ts'
import { excerptOf } from '../../../src/model/work/excerpt.ts'

const passes = (count) => Array.from({ length: count }, (_, index) => `✓ handles the error of case ${index}\n`).join('')
const FAULT = 'AssertionError: Expected values to be strictly equal:\n\n1097 !== 731\n'
const SECRET = 'q7Zk2Lm9Xw4Rt8Vb3Nc6Hy1Js5Df0Gp2Ua7E'

test('a short output is kept whole, without escape sequences', () => {
  expect(excerptOf('\x1b[31mno such file\x1b[0m\r\n\r\n  exit 1\n')).toBe('no such file\n\n  exit 1')
})

test.each([100, 50_000])('a fault among %d passes is kept, with the summary', (count) => {
  const excerpt = excerptOf(`${passes(count)}${FAULT}${passes(count)}# fail 1\n`)
  expect(excerpt).toContain('strictly equal:\n1097 !== 731')
  expect(excerpt).toMatch(/# fail 1$/)
})

test('a message with no word such as "error" is kept too', () => {
  const steps = Array.from({ length: 9000 }, (_, index) => `step ${index}\n`).join('')
  expect(excerptOf(`${steps}feed rejected: checksum drift\n${steps}`)).toContain('feed rejected: checksum drift')
})

test('of many errors, the first ones and the count are kept', () => {
  const errors = Array.from({ length: 900 }, (_, index) => `a.ts(${index},1): error TS2304: no name${index}.\n`)
  const excerpt = excerptOf(`${errors.join('')}Found 900 errors.`)
  for (const part of ['name0.', 'name5.', 'Found 900 errors.']) expect(excerpt).toContain(part)
})

test.each([3000, 300_000])('a fault is found in a line of %d characters', (length) => {
  const words = 'word '.repeat(length / 10)
  expect(excerptOf(`${words}TypeError: no cart ${words}`)).toContain('TypeError: no cart')
})

test('no part of a secret is kept, wherever the cuts fall', () => {
  const key = `-----BEGIN PRIVATE KEY-----\n${`${SECRET}${SECRET.slice(8)}\n`.repeat(40)}-----END PRIVATE KEY-----`
  const secrets = fc.constantFrom(`ghp_${SECRET}`, `API_TOKEN=${SECRET}`, `ghp_\x1b[1m${SECRET}`, key)
  const length = fc.oneof(fc.nat(80), fc.nat(3000), fc.integer({ min: 6000, max: 9000 }))
  const holds = (secret, filler, lengths) => {
    const [before, between, after] = lengths.map((count) => filler.repeat(count))
    const excerpt = excerptOf(`${before}${secret} ${between}Error: no ${secret} ${after}`)
    for (let at = 0; at + 6 <= SECRET.length; at++) expect(excerpt).not.toContain(SECRET.slice(at, at + 6))
  }
  const fillers = fc.constantFrom('word ', 'line\n')
  fc.assert(fc.property(secrets, fillers, fc.tuple(length, length, length), holds), { seed: 1, numRuns: 60 })
})

test('any output gives a short and well-formed excerpt', () => {
  const piece = fc.tuple(fc.constantFrom('Error: a', '\n', '😀', '\ud83d', ' ', 'x', '\r', '\x1b[0m'), fc.nat(6000))
  const holds = (pieces) => {
    const excerpt = excerptOf(pieces.map(([text, count]) => text.repeat(count)).join(''))
    return excerpt.length <= LIMITS.outputChars && excerpt.isWellFormed()
  }
  fc.assert(fc.property(fc.array(piece, { maxLength: 8 }), holds), { seed: 1, numRuns: 100 })
})
