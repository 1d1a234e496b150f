// When a usage limit ends, by its message. A time of day with no zone gives none: the history may be another machine's.

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000]
const UNITS: Record<string, number> = { d: DAY, h: HOUR, m: MINUTE, s: 1000 }
const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ')

const EPOCH = /limit reached\|(\d{10})\b/i
const INSTANT =
  /(?:reset|try again|until)[a-z ]{0,12}(\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::[\d.]+)? ?(?:Z|UTC|[+-]\d\d:\d\d))/i
const AMOUNT = /(\d+(?:\.\d+)?) ?(ms|d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)(?![a-z])/gi
const DELAY = new RegExp(`(?:resets?|try again|retry) (?:in|after) ~?((?:${AMOUNT.source},? ?(?:and )?){1,4})`, 'i')
const CLOCK =
  /resets? (?:at )?(?:([a-z]{3}) (\d\d?)(?:, \d{4})?(?:,| at) )?(\d\d?)(?::(\d\d))? ?([ap])m \(([\w/+-]+)\)/i

/** `at` is when the message was given. */
export function resetTimeIn(message: string, at: number | undefined): number | null {
  const stated = Number(EPOCH.exec(message)?.[1]) * 1000 || Date.parse(INSTANT.exec(message)?.[1] ?? '')
  if (stated || !at) return stated || null
  const amounts = [...(DELAY.exec(message)?.[1] ?? '').toLowerCase().matchAll(AMOUNT)]
  const delay = amounts.reduce((sum, [, count, unit = '']) => {
    return sum + Number(count) * (unit === 'ms' ? 1 : (UNITS[unit.charAt(0)] ?? 0))
  }, 0)
  return delay > 0 ? Math.round(at + delay) : zonedTime(message, at)
}

/** The next time that the zone's clocks show what the message says. */
function zonedTime(message: string, at: number): number | null {
  const [, month, day, hour, minute = '0', half, zone] = CLOCK.exec(message) ?? []
  const offsetAt = zone && offsetsOf(zone)
  if (!offsetAt) return null
  const time = ((Number(hour) % 12) + (half?.toLowerCase() === 'p' ? 12 : 0)) * HOUR + Number(minute) * MINUTE
  const today = Math.floor((at + offsetAt(at)) / DAY) * DAY
  for (let days = 0; days <= (month ? 31 : 1); days++) {
    const date = new Date(today + days * DAY)
    if (month && (MONTHS[date.getUTCMonth()] !== month.toLowerCase() || date.getUTCDate() !== Number(day))) continue
    const shown = date.getTime() + time
    const instant = shown - offsetAt(shown - offsetAt(shown))
    // The time is rounded, so one that has only just passed is not tomorrow's.
    if (instant > at - HOUR) return instant
  }
  return null
}

/** Undefined for a zone that is not known. */
function offsetsOf(timeZone: string): ((at: number) => number) | undefined {
  try {
    const format = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' })
    return (at) => {
      const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(format.format(at)) ?? []
      return (sign === '-' ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE)
    }
  } catch {
    return undefined
  }
}
