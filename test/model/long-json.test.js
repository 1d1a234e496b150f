import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseObject } from '../../src/model/json.ts'
import { LIMITS } from '../../src/model/limits.ts'
import { LongJson, parseRecord } from '../../src/model/long-json.ts'

const RUNS = { seed: 11, numRuns: 300 }
const unit = fc.constantFrom(...'a \\"{}[],:\n\0é漢😀', 'messages')
const text = fc.oneof(fc.string({ unit }), fc.string({ unit, minLength: 250, maxLength: 300 }))
const key = fc.oneof(fc.constantFrom('messages', '__proto__'), text)
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(text, fc.constantFrom(null, true, 0, -1.5e300)),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(key, tie('value'), { maxKeys: 3 }),
  ),
}))
const record = fc.dictionary(key, value, { maxKeys: 4 })
const spelling = fc.constantFrom(
  (each) => JSON.stringify(each),
  (each) => `\ufeff${JSON.stringify(each, null, '\t').replaceAll('\n', '\r\n')}\n`,
  (each) =>
    JSON.stringify(each).replace(/[^\0-\x7f]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, 0)}`),
)
const blockBytes = fc.integer({ min: 1, max: 400 })

function streamed(json, size, list) {
  const [parser, bytes] = [new LongJson(list), Buffer.from(json)]
  for (let at = 0; at < bytes.length; at += size) parser.push(bytes.subarray(at, at + size))
  return parser.end()
}

test('a record in blocks of any size gives what it gives whole', () => {
  const isSame = (each, spell, size) => {
    expect(JSON.stringify(streamed(spell(each), size))).toBe(JSON.stringify(each))
  }
  fc.assert(fc.property(record, spelling, blockBytes, isSame), RUNS)
})

test("a document's items come one by one, and its other fields at the end", () => {
  const isSame = (before, messages, after, spell, size) => {
    const [json, items] = [spell({ before, messages: [null, ...messages], after }), []]
    for (const onItem of [undefined, (item) => items.push(item)]) {
      const fields = streamed(json, size, { key: 'messages', onItem })
      expect(JSON.stringify(fields)).toBe(JSON.stringify({ before, messages: [], after }))
    }
    expect(JSON.stringify(items)).toBe(JSON.stringify(messages))
  }
  fc.assert(fc.property(value, fc.array(record, { maxLength: 4 }), value, spelling, blockBytes, isSame), RUNS)
})

test('a damaged record is refused exactly when JSON.parse refuses it', () => {
  const isSame = (each, place, lost, added, size) => {
    const whole = JSON.stringify(each)
    const at = place % whole.length
    const json = (whole.slice(0, at) + added + whole.slice(at + lost)).toWellFormed()
    expect(JSON.stringify(streamed(json, size))).toBe(JSON.stringify(parseObject(json.trim())))
  }
  const lost = fc.constantFrom(0, 1, 5, 1e6)
  fc.assert(fc.property(record, fc.nat(), lost, fc.string({ unit, maxLength: 2 }), blockBytes, isSame), RUNS)
})

test.each([0, 1, 2, 3, 4, 5])('a string past its limit still holds a whole message, cut %i bytes on', (shift) => {
  const long = 'x'.repeat(shift) + '\\u6f22'.repeat(LIMITS.stringBytes / 5)
  const { text, after } = parseRecord(Buffer.from(`{"text":"${long}","after":1}`))
  expect([/^x*漢+$/.test(text), text.length > LIMITS.messageChars + 10_000, after]).toEqual([true, true, 1])
})

test('an image that is written as numbers costs only itself', () => {
  const { image, text } = parseRecord(Buffer.from(`{"image":[${'255,'.repeat(1_100_000)}0],"text":"hello"}`))
  expect([image.length, text]).toEqual([LIMITS.fieldValues + 1, 'hello'])
})
