import fc from 'fast-check'
import { expect, test } from 'vitest'
import { MASK, maskSecrets, storable } from '../../src/model/secrets.ts'
import { clip } from '../../src/model/text.ts'
import { masked, ORDINARY, pemLine, secretCases, typed, vendorKeys } from '../support/secrets.js'

const check = (property, numRuns) => fc.assert(property, { seed: 11, numRuns })
const casesOf = (seed) => [...secretCases(seed), ...vendorKeys(seed).map((key) => `use «${key}», please`)]
const CASES = casesOf(0)

test.each(CASES.map((marked) => [masked(marked), marked]))('only the secret is masked in %j', (expected, marked) => {
  expect(maskSecrets(typed(marked))).toBe(expected)
  expect(maskSecrets(expected)).toBe(expected)
})

test.each(ORDINARY)('%j stays as typed', (text) => expect(maskSecrets(text)).toBe(text))

test.each([
  ['postgres://u:[masked]@ss@host/db', 'postgres://u:[masked]@host/db'],
  ['password=[masked]!rest more', 'password=[masked] more'],
  ['{"password": "[masked]#1x"}', '{"password": "[masked]"}'],
  ['https://example.org/?token=[masked]&debug', 'https://example.org/?token=[masked]&debug'],
  ['https://example.org/?token=[masked]%3D&a=1', 'https://example.org/?token=[masked]&a=1'],
  ['token: [masked]!', 'token: [masked]!'],
  ['token = [masked](scope)', 'token = [masked](scope)'],
  ['DB_PASS=[mas…', 'DB_PASS=[mas…'],
])('%j, as earlier rules or a cut left it, becomes %j', (text, expected) => expect(maskSecrets(text)).toBe(expected))

test('a secret is masked whatever its random characters are', () => {
  for (let seed = 1; seed <= 30; seed++) {
    expect(casesOf(seed).filter((marked) => maskSecrets(typed(marked)) !== masked(marked))).toEqual([])
  }
})

const anyLines = fc.array(fc.constantFrom(...CASES, ...ORDINARY), { minLength: 1, maxLength: 12 })

test('lines are masked together as they are alone, with either line end', () => {
  check(
    fc.property(anyLines, fc.constantFrom('\n\n', '\r\n\r\n'), (lines, end) => {
      expect(maskSecrets(typed(lines.join(end)))).toBe(masked(lines.join(end)))
    }),
    300,
  )
})

test('a cut text is the start of the masked whole, so it never shows half a secret', () => {
  check(
    fc.property(anyLines, fc.integer({ min: 2, max: 600 }), (lines, length) => {
      const text = typed(lines.join('\n\n'))
      expect(storable(text, length)).toBe(clip(maskSecrets(text), length))
    }),
    500,
  )
})

test('masking twice changes nothing more, however pieces of secrets are jumbled', () => {
  const pieces = [...new Set(CASES.flatMap((marked) => marked.split(/[«»]|(?<=[ =:])/))), MASK, '"', "'", '@', '\n']
  check(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 12, size: 'max' }), (chosen) => {
      const once = maskSecrets(chosen.join(''))
      expect(maskSecrets(once)).toBe(once)
    }),
    3000,
  )
})

// A rule that is quadratic takes minutes on these, and so runs into the limit of every test.
test.each(['token=', 'curl -u', 'mysql "', 'a://a:', 'eyJ-', 'Cookie: a=', 'sk-', `${pemLine('BEGIN')}\n`])(
  'a message of 1 MiB of %j is read to its end',
  (piece) => {
    const text = `${piece.repeat(2 ** 20 / piece.length)}\n\nDB_PASS=orchard`
    expect(maskSecrets(text).slice(-16)).toBe(`DB_PASS=${MASK}`)
  },
)
