import fc from 'fast-check'
import { expect, test } from 'vitest'
import { lineOf, reportOf } from '../../../src/surfaces/desktop/protocol.ts'

test('any text reaches a host as one line of ASCII, and no line from a host can throw', () => {
  const holds = (text, value) => {
    expect(lineOf({ text })).toMatch(/^[ -~]*\n$/)
    expect(JSON.parse(lineOf({ text })).text).toBe(text)
    expect(reportOf(JSON.stringify({ type: 'screens', screens: value })).screens).toBeInstanceOf(Array)
    expect(reportOf(`(warning) ${text}`)).toBeUndefined()
  }
  fc.assert(fc.property(fc.string({ unit: 'binary' }), fc.jsonValue(), holds), { seed: 5, numRuns: 200 })
})
