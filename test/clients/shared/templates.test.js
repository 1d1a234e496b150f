import { expect, onTestFinished, test, vi } from 'vitest'
import { fitTemplate, templateCache } from '../../../src/clients/shared/templates.ts'

test.each([
  ['Review a.ts for speed.', ['Review ', ' for ', '.'], ['a.ts', 'speed']],
  ['Review a. Then b.', ['Review ', '.'], ['a. Then b']],
  ['Review ', ['Review ', ''], ['']],
  ['Review', ['Review'], []],
  ['Review more', ['Review'], undefined],
  ['Review a.ts', ['Review ', ' for ', ''], undefined],
  ['aba', ['ab', 'ba'], undefined],
])('%j fits the template %j as %j', (text, fixed, values) => {
  expect(fitTemplate(text, fixed)).toEqual(values)
})

test('templates are loaded once for a while, and then again', () => {
  vi.setSystemTime(1_000_000)
  onTestFinished(() => vi.useRealTimers())
  const cached = templateCache()
  expect([cached('a', () => [1]), cached('a', () => [2]), cached('b', () => [3])]).toEqual([[1], [1], [3]])
  vi.setSystemTime(1_060_000)
  expect(cached('a', () => [4])).toEqual([4])
})
