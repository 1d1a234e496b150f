import fc from 'fast-check'
import { afterEach, expect, test, vi } from 'vitest'
import { parsePeriod } from '../../src/model/period.ts'
import { dayOf } from '../../src/model/time.ts'

afterEach(() => vi.unstubAllEnvs())

const WEEKDAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday']
const HOUR = 3_600_000
const WEDNESDAY = Date.parse('2026-04-15T15:30Z')

function periodIn(zone, now, typed) {
  vi.stubEnv('TZ', zone)
  return parsePeriod(typed, now)
}

test.each([
  ['today', 'TODAY', '04-15', '04-16'],
  ['yesterday', ' Yesterday ', '04-14', '04-15'],
  ['monday', 'Mon', '04-13', '04-14'],
  ['wed', 'wednesday', '04-15', '04-16'],
  ['thursday', 'today', '04-09', '04-16'],
  ['friday', 'monday', '04-10', '04-14'],
  ['monday', 'friday', '04-06', '04-11'],
  ['wednesday', 'yesterday', '04-08', '04-15'],
  ['friday', '2026-03-31', '03-27', '04-01'],
  ['monday', '2026-12-24', '04-13', '12-25'],
  ['2026-04-13', '2026-04-13', '04-13', '04-14'],
])('on Wednesday the 15th, since %s until %s is from %s and before %s', (since, until, start, end) => {
  const midnight = (day) => Date.parse(`2026-${day}T00:00Z`)
  expect(periodIn('UTC', WEDNESDAY, { since, until })).toEqual({ since: midnight(start), until: midnight(end) })
})

test('an age is that many hours ago, at either end', () => {
  const [since, until] = [WEDNESDAY - 14 * 24 * HOUR, WEDNESDAY - 7 * 24 * HOUR]
  expect(parsePeriod({ since: '2w', until: '7D' }, WEDNESDAY)).toEqual({ since, until })
  expect(parsePeriod({ until: '12h' }, WEDNESDAY)).toEqual({ since: undefined, until: WEDNESDAY - 12 * HOUR })
})

test.each([
  ['Europe/Berlin', '2026-03-29', '2026-03-28T23:00Z', 23],
  ['Europe/Berlin', '2026-10-25', '2026-10-24T22:00Z', 25],
  // The first has no midnight, and the second has two.
  ['America/Havana', '2026-03-08', '2026-03-08T05:00Z', 23],
  ['America/Havana', '2026-11-01', '2026-11-01T04:00Z', 25],
  ['Australia/Lord_Howe', '2026-04-05', '2026-04-04T13:00Z', 24.5],
])('in %s, %s begins at %s and has %d hours', (zone, day, start, hours) => {
  const whole = { since: Date.parse(start), until: Date.parse(start) + hours * HOUR }
  for (const name of [day, 'yesterday', 'sunday']) {
    expect(periodIn(zone, whole.until + HOUR / 4, { since: name, until: name })).toEqual(whole)
  }
})

test.each([
  [
    { since: 'today', until: 'yesterday' },
    '--since today (2026-04-15 00:00) is after --until yesterday (2026-04-14 23:59)',
  ],
  [{ since: '1d', until: '7d' }, '--since takes the earlier time'],
  [{ since: '7d', until: '1w' }, '--since takes the earlier time'],
  [{ until: 'tomorrow' }, '--until cannot be "tomorrow". Use today, yesterday, a weekday'],
  [{ since: 'mo' }, '--since cannot be "mo"'],
  [{ until: '2026-02-29' }, 'YYYY-MM-DD'],
  [{ until: '2026-13-01' }, 'YYYY-MM-DD'],
])('%j is refused', (typed, why) => {
  expect(() => periodIn('UTC', WEDNESDAY, typed)).toThrow(why)
})

const ZONES =
  'America/Havana America/Santiago America/Nuuk America/New_York Asia/Beirut Asia/Kathmandu Europe/Berlin Australia/Lord_Howe Pacific/Kiritimati Pacific/Pago_Pago'
const zones = fc.constantFrom(...ZONES.split(' '))
const within = (from, until) =>
  fc.nat(10_000).map((step) => Date.parse(from) + Math.round((step * (Date.parse(until) - Date.parse(from))) / 10_000))
/** Two in three are from the weeks in which clocks change. */
const moments = fc.oneof(
  within('2024-01-01', '2030-01-01'),
  within('2026-03-07', '2026-04-12'),
  within('2026-09-05', '2026-11-08'),
)
const weekdays = fc.constantFrom(...WEEKDAYS)
const daysBetween = (from, to) => (Date.parse(dayOf(to)) - Date.parse(dayOf(from))) / (24 * HOUR)

test('in any zone, a named day is one whole day, and the latest of that name', () => {
  fc.assert(
    fc.property(zones, moments, fc.constantFrom('today', 'yesterday', ...WEEKDAYS), (zone, now, name) => {
      const { since, until } = periodIn(zone, now, { since: name, until: name })
      expect([since - 1, until - 1, until].map((at) => daysBetween(since, at))).toEqual([-1, 0, 1])
      const ago = { today: 0, yesterday: 1 }[name] ?? (new Date(now).getDay() - WEEKDAYS.indexOf(name) + 7) % 7
      expect(daysBetween(since, now)).toBe(ago)
      expect(parsePeriod({ since: name }, now).since).toBe(since)
      expect(parsePeriod({ since: dayOf(since), until: dayOf(since) }, now)).toEqual({ since, until })
    }),
    { seed: 1, numRuns: 500 },
  )
})

test('on any day, two weekdays are one to seven days that end within the last week', () => {
  fc.assert(
    fc.property(zones, moments, weekdays, weekdays, (zone, now, first, last) => {
      const { since, until } = periodIn(zone, now, { since: first.slice(0, 3), until: last.toUpperCase() })
      expect([since, until - 1].map((at) => WEEKDAYS[new Date(at).getDay()])).toEqual([first, last])
      for (const days of [daysBetween(since, until - 1), daysBetween(until - 1, now)]) {
        expect([0, 1, 2, 3, 4, 5, 6]).toContain(days)
      }
    }),
    { seed: 1, numRuns: 500 },
  )
})

test.each([
  ['2026-04-13T10:00:05.250Z', '2026-04-13T10:00:05.250Z', 1],
  ['2026-04-13T10:00:05Z', '2026-04-13T10:00:05Z', 1000],
  ['2026-04-13t10:00-07:00', '2026-04-13T17:00Z', 60_000],
  ['2026-04-13 10:00', '2026-04-13T08:00Z', 60_000],
])('in Berlin, the time %s begins at %s and lasts %d ms', (time, start, length) => {
  const since = Date.parse(start)
  expect(periodIn('Europe/Berlin', WEDNESDAY, { since: time, until: time })).toEqual({ since, until: since + length })
})

test.each(['2026-02-30T10:00Z', '2026-04-13T25:00Z', '2026-04-13T10', '2026-04-13T10:00+99:00'])(
  '%s is no time',
  (since) => {
    expect(() => parsePeriod({ since }, WEDNESDAY)).toThrow('cannot be')
  },
)
