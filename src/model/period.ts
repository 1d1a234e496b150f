// The times that people type as `--since` and `--until`. A day is the user's own, from midnight to midnight.

import { UsageError } from './errors.ts'
import { momentOf } from './time.ts'

/** From `since`, and before `until`. */
export interface Period {
  since: number | undefined
  until: number | undefined
}

export const WEEKDAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday']
/** The days that can be typed by name, in the order in which they are offered. */
export const DAY_NAMES = ['today', 'yesterday', ...WEEKDAYS.slice(1), ...WEEKDAYS.slice(0, 1)]
const UNIT_MS: Record<string, number> = { h: 3_600_000, d: 86_400_000, w: 604_800_000 }
const ISO_TIME = /^(\d{4}-\d\d-\d\d)[t ](\d\d:\d\d)(?:(:\d\d)(\.\d+)?)?(z|[+-]\d\d:?\d\d)?$/

/** It includes the whole of a day at either end. A weekday is the latest such day, which may be today. */
export function parsePeriod(typed: { [End in keyof Period]?: string | undefined }, now: number): Period {
  const until = typed.until === undefined ? undefined : spanOf('until', typed.until, now, now).end
  // Counted back from the end, so that Friday to Monday is four days on a Saturday too.
  const latest = until === undefined ? now : Math.min(now, until - 1)
  const since = typed.since === undefined ? undefined : spanOf('since', typed.since, now, latest).start
  if (since !== undefined && until !== undefined && since >= until) {
    const [from, to] = [
      `--since ${typed.since} (${momentOf(since)})`,
      `--until ${typed.until} (${momentOf(until - 1)})`,
    ]
    throw new UsageError(`${from} is after ${to}. --since takes the earlier time`)
  }
  return { since, until }
}

/** An age is a moment, a time lasts for its smallest unit, and anything else is a day. A weekday is no later than the day of `latest`. */
function spanOf(option: keyof Period, typed: string, now: number, latest: number): { start: number; end: number } {
  const text = typed.trim().toLowerCase()
  const [, count, unit = ''] = /^(\d{1,6})([hdw])$/.exec(text) ?? []
  if (count) {
    const at = now - Number(count) * (UNIT_MS[unit] ?? 0)
    return { start: at, end: at }
  }
  const time = timeNamed(text)
  if (time) return time
  const day = dayNamed(text, now, latest)
  if (day) return { start: midnightOf(day), end: midnightOf(daysAfter(day, 1)) }
  throw new UsageError(
    `--${option} cannot be "${typed}". Use today, yesterday, a weekday, a date as YYYY-MM-DD, a time as YYYY-MM-DDTHH:MM, or days or hours ago as Nd or Nh (7d, 12h)`,
  )
}

/** ISO 8601, as MCP gives times, or with a space, as `show` prints them. With no zone, it is the user's. */
function timeNamed(text: string): { start: number; end: number } | undefined {
  const [, date = '', minute, second = '', fraction = '', zone = ''] = ISO_TIME.exec(text) ?? []
  const start = Date.parse(`${date}T${minute}${second}${fraction}${zone.toUpperCase()}`)
  if (!dateNamed(date) || Number.isNaN(start)) return undefined
  return { start, end: start + (fraction ? 1 : second ? 1000 : 60_000) }
}

// Days are counted as dates in UTC, where each has 24 hours. Only then do they get the user's zone.

function dayNamed(text: string, now: number, latest: number): Date | undefined {
  if (text === 'today') return dateOf(now)
  if (text === 'yesterday') return daysAfter(dateOf(now), -1)
  const weekday = WEEKDAYS.findIndex((name) => text === name || text === name.slice(0, 3))
  if (weekday >= 0) return daysAfter(dateOf(latest), -((dateOf(latest).getUTCDay() - weekday + 7) % 7))
  return dateNamed(text)
}

function dateNamed(text: string): Date | undefined {
  const date = new Date(`${text}T00:00Z`)
  // Date would quietly take 30 February for 2 March.
  return /^\d{4}-\d\d-\d\d$/.test(text) && date.getUTCDate() === Number(text.slice(-2)) ? date : undefined
}

function dateOf(at: number): Date {
  const local = new Date(at)
  return new Date(Date.UTC(local.getFullYear(), local.getMonth(), local.getDate()))
}

const daysAfter = (day: Date, count: number): Date => new Date(day.getTime() + count * 86_400_000)

const midnightOf = (day: Date): number => new Date(day.toISOString().replace('Z', '')).getTime()
