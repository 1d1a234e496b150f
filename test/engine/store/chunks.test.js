import fc from 'fast-check'
import { expect, test } from 'vitest'
import { pack, unpack } from '../../../src/engine/store/chunks.ts'

test('any entries come back from their stored form as they were', () => {
  const kind = fc.constantFrom('prompt', 'reply', 'command', 'file', 'note')
  const entries = fc.array(fc.tuple(kind, fc.nat(2 ** 30), fc.string({ unit: 'binary' })))
  fc.assert(
    fc.property(entries, (given) => void expect(unpack(pack(given))).toEqual(given)),
    { seed: 1 },
  )
})
