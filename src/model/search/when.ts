// A time that a query names in passing, as in "the thumbnail fix last week". It only raises the sessions of that time,
// since memory may be off, and since the words may be what was talked about.
import { WEEKDAYS } from '../period.ts'

export interface NamedTime {
  /** The words that name it, as terms spell them. */
  words: string[]
  since: number
  until: number
}

const MONTHS = 'january february march april may june july august september october november december'.split(' ')
const COUNTS = 'a one two three four five six'.split(' ')
const DAY = '(\\d\\d?)(?:st|nd|rd|th)?'
const MONTH = `(${MONTHS.join('|')})`
const YEAR = '(?: (\\d{4}))?'

/** From the first of the days to the last, by their distance from a date. */
type Days = [date: Date, first: number, last: number]
type Rule = [pattern: string, days: (found: (string | undefined)[], today: Date) => Days]

const sinceMonday = (today: Date): number => (today.getDay() + 6) % 7

/** With no year, the latest that has begun. */
function inMonth(today: Date, month = '', year?: string, day?: string): Days {
  const start = (year: number): Date => new Date(year, MONTHS.indexOf(month), Number(day ?? 1))
  const own = today.getFullYear()
  const date = start(year ? Number(year) : start(own) > today ? own - 1 : own)
  // What was done on a day is often told of on the next.
  return day ? [date, 0, 1] : wholeMonth(date, 0)
}

function wholeMonth(date: Date, later: number): Days {
  const [year, month] = [date.getFullYear(), date.getMonth() + later]
  return [new Date(year, month, 1), 0, new Date(year, month + 1, 0).getDate() - 1]
}

const RULES: Rule[] = [
  ['today|this (?:morning|afternoon|evening)', (_, today) => [today, 0, 0]],
  ['yesterday|last night', (_, today) => [today, -1, -1]],
  ['this week', (_, today) => [today, -sinceMonday(today), 0]],
  ['last week', (_, today) => [today, -sinceMonday(today) - 7, -sinceMonday(today) - 1]],
  ['(this|last) month', ([which], today) => wholeMonth(today, which === 'last' ? -1 : 0)],
  [
    `(?:on|last|from) (${WEEKDAYS.join('|')})`,
    ([name = ''], today) => {
      const back = (today.getDay() - WEEKDAYS.indexOf(name) + 7) % 7 || 7
      return [today, -back, -back]
    },
  ],
  [
    `(\\d\\d?|${COUNTS.join('|')}) (day|week|month)s? ago`,
    ([typed = '', unit], today) => {
      const days = unit === 'day' ? 1 : unit === 'week' ? 7 : 30
      const [back, slack] = [days * (Number(typed) || Math.max(1, COUNTS.indexOf(typed))), Math.ceil(days / 2)]
      return [today, -back - slack, -back + slack]
    },
  ],
  [
    '(20\\d\\d) (0[1-9]|1[0-2]) ([0-3]\\d)',
    ([year, month, day], today) => inMonth(today, MONTHS[Number(month) - 1], year, day),
  ],
  [`${MONTH} ${DAY}${YEAR}`, ([month, day, year], today) => inMonth(today, month, year, day)],
  [`${DAY} (?:of )?${MONTH}${YEAR}`, ([day, month, year], today) => inMonth(today, month, year, day)],
  [`${MONTH} (\\d{4})`, ([month, year], today) => inMonth(today, month, year)],
  // Alone, "may" and "march" are other words.
  [`(?:in|last|from|during) ${MONTH}`, ([month], today) => inMonth(today, month)],
]
const HINT = new RegExp(`20\\d\\d|day|night|morning|afternoon|evening|week|month|${MONTHS.join('|')}`)

/** `words` are the query's, in lower case. */
export function timeNamedIn(words: string[], now: number): NamedTime | undefined {
  const text = words.join(' ')
  if (!HINT.test(text)) return undefined
  for (const [pattern, days] of RULES) {
    const [whole, ...found] = new RegExp(`\\b(?:${pattern})\\b`).exec(text) ?? []
    if (!whole) continue
    const [date, first, last] = days(found, new Date(now))
    const midnight = (later: number): number =>
      new Date(date.getFullYear(), date.getMonth(), date.getDate() + later).getTime()
    return { words: whole.split(' '), since: midnight(first), until: midnight(last + 1) }
  }
  return undefined
}
