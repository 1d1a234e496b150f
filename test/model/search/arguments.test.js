import fc from 'fast-check'
import { expect, test } from 'vitest'
import { queryOfArguments } from '../../../src/model/search/arguments.ts'

test.each([
  [[], ''],
  [['connection', 'pool'], 'connection pool'],
  [['connection pool'], 'connection pool'],
  [['one two three four', ''], 'one two three four'],
  [['one two three four five'], 'one two three four five'],
  [['one two three four five', 'six'], '"one two three four five" six'],
  [['"connection pool" leak'], '"connection pool" leak'],
  [['"connection', 'pool"'], '"connection pool"'],
  [['"a b"', 'c d'], '"a b" "c d"'],
  [['5"', 'wide screen'], '5  "wide screen"'],
  [[' #7 '], '#7'],
  [['revert 3f9c2ab'], 'revert 3f9c2ab'],
  [['review acme/shop#7', 'cart'], 'review acme/shop#7 cart'],
  [['see https://example.com/a'], 'see https://example.com/a'],
  [['defaced page', 'cart'], '"defaced page" cart'],
])('%j is the query %s', (args, query) => {
  expect(queryOfArguments(args)).toBe(query)
})

test('no word is lost, joined to another or moved', () => {
  const argument = fc.string({ unit: fc.constantFrom('a', '7', '#', ' ', '\n', '"', '支') })
  const wordsOf = (text) => text.match(/[^\s"]+/g)
  fc.assert(
    fc.property(fc.array(argument), (args) => {
      expect(wordsOf(queryOfArguments(args))).toEqual(wordsOf(args.join(' ')))
    }),
    { seed: 1 },
  )
})
