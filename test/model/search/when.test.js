import fc from 'fast-check'
import { expect, test } from 'vitest'
import { timeNamedIn } from '../../../src/model/search/when.ts'

const midnight = (date) => new Date(`${date}T00:00`).getTime()
const WEDNESDAY = new Date('2026-04-15T10:00').getTime()

test.each([
  ['today', '2026-04-15', '2026-04-16'],
  ['last night', '2026-04-14', '2026-04-15'],
  ['this week', '2026-04-13', '2026-04-16'],
  ['last week', '2026-04-06', '2026-04-13'],
  ['last month', '2026-03-01', '2026-04-01'],
  ['on monday', '2026-04-13', '2026-04-14'],
  ['last wednesday', '2026-04-08', '2026-04-09'],
  ['3 days ago', '2026-04-11', '2026-04-14'],
  ['two weeks ago', '2026-03-28', '2026-04-06'],
  ['in march', '2026-03-01', '2026-04-01'],
  ['in december', '2025-12-01', '2026-01-01'],
  ['may 2024', '2024-05-01', '2024-06-01'],
  ['march 3rd', '2026-03-03', '2026-03-05'],
  ['2026 02 17', '2026-02-17', '2026-02-19'],
  ['3 of may 2025', '2025-05-03', '2025-05-05'],
])('"%s" is from %s and before %s', (words, since, until) => {
  expect(timeNamedIn(`cart ${words}`.split(' '), WEDNESDAY)).toEqual({
    words: words.split(' '),
    since: midnight(since),
    until: midnight(until),
  })
})

test.each(['monday', 'port 2026 80 443', 'it may fail', 'monday board', 'weekday parser', 'last commit'])(
  '"%s" names no time',
  (query) => {
    expect(timeNamedIn(query.split(' '), WEDNESDAY)).toBeUndefined()
  },
)

test('a time is never empty, and is named by words of the query', () => {
  const word = fc.constantFrom(
    ...'last this in on a 0 31 99 2026 0001 may march friday week month days ago today'.split(' '),
  )
  fc.assert(
    fc.property(fc.array(word, { maxLength: 5 }), fc.integer({ min: 0, max: 2e12 }), (words, now) => {
      const time = timeNamedIn(words, now)
      if (!time) return
      expect(time.since).toBeLessThan(time.until)
      expect(words.join(' ')).toContain(time.words.join(' '))
    }),
    { seed: 1, numRuns: 1000 },
  )
})
