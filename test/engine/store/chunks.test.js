import fc from 'fast-check'
import { expect, test } from 'vitest'
import { pack, unpack } from '../../../src/engine/store/chunks.ts'
import { entryOf } from '../../../src/model/fragment.ts'

test('any entries come back from their stored form as they were', () => {
  const kind = fc.constantFrom('prompt', 'reply', 'command', 'file', 'note')
  const marks = [fc.constantFrom(undefined, true), fc.constantFrom(undefined, 'choice', 'plan')]
  const fields = fc.tuple(kind, fc.nat(2 ** 30), fc.string({ unit: 'binary' }), ...marks)
  const entries = fc.array(fields.map((each) => entryOf(...each)))
  fc.assert(
    fc.property(entries, (given) => void expect(unpack(pack(given))).toEqual(given)),
    { seed: 1 },
  )
})
