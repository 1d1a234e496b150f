import fc from 'fast-check'
import { expect, test } from 'vitest'
import { WordTally } from '../../../src/model/search/postings.ts'
import { eachWord, ROUGH_WORD } from '../../../src/model/search/words.ts'

const pieces = fc.oneof(
  fc.string({ unit: 'grapheme' }),
  fc.string({ unit: fc.constantFrom(...'结算。，한국어を ゲーa（\u3099𠀀') }),
  fc.stringMatching(/^[a-cA-C\d ._]{0,900}$/, { size: 'max' }),
)

test('the tally counts the same words that a query is cut into', () => {
  const agrees = (texts) => {
    const [tally, expected] = [new WordTally(), new Map()]
    for (const [text, weight] of texts) {
      tally.add(text, weight)
      for (const rough of text.match(ROUGH_WORD) ?? []) {
        eachWord(rough, (word) => expected.set(word, (expected.get(word) ?? 0) + weight))
      }
    }
    expect(tally.words.map((word, index) => [word, tally.weights[index]])).toEqual([...expected])
  }
  fc.assert(fc.property(fc.array(fc.tuple(pieces, fc.integer({ min: 1, max: 3 }))), agrees), { seed: 1, numRuns: 500 })
})
