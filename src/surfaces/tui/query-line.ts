// The query line: words to search for, and among them the filters of `perch find`, by the same names.

import type { Filter } from '../../engine/api.ts'
import { UsageError } from '../../model/errors.ts'
import { WEEKDAYS } from '../../model/period.ts'
import type { Environment } from '../../system/environment.ts'
import { parseSearch, type TypedSearch } from '../../ui/search-options.ts'
import { type Field, textOf } from './field.ts'

const WHEN = 'today, yesterday, a weekday, YYYY-MM-DD, 7d or 12h'
const TAKES = { since: WHEN, until: WHEN, branch: "a branch's whole name", without: 'a word, or a "phrase"' }
type Name = keyof typeof TAKES
const FILTER_NAMES = Object.keys(TAKES) as Name[]

/** A filter with its value, a phrase, or any other word. Quotes need not be closed yet. */
const TOKEN = new RegExp(
  `--(${FILTER_NAMES.join('|')})(?:=|\\s+(?!--)|(?=\\s|$))(?:["“]([^"”]*)["”]?|(\\S*))|(?:["“][^"”]*["”]?|[^\\s"“])+`,
  'g',
)

export interface Asked {
  query: string
  /** Absent when none is typed. */
  filter?: Filter
  /** The filter's values, as text. */
  typed: TypedSearch
  /** What the filter that is half typed takes. It is not applied yet. */
  hint?: string
  /** Why nothing can be searched for. */
  problem?: string
}

export function askedIn(field: Field, env: Environment, now: number): Asked {
  const [text, cursor] = [textOf(field), field.before.length]
  const typed: TypedSearch & { without: string[] } = { without: [] }
  const problemWith = (search: TypedSearch): string | undefined => {
    try {
      return void parseSearch(search, env, now)
    } catch (error) {
      if (error instanceof UsageError) return error.message
      throw error
    }
  }
  let [hint, hasFilter] = ['', false]
  const words = text.replace(TOKEN, (token, name: Name | undefined, quoted?: string, bare?: string, at = 0) => {
    const end = at + token.length
    if (!name) {
      const meant =
        cursor === end && !token.includes('=') ? FILTER_NAMES.filter((each) => `--${each}`.startsWith(token)) : []
      if (meant.length > 0) hint = meant.map((each) => `--${each}`).join(' ')
      return meant.length > 0 ? '' : token
    }
    const value = quoted ?? bare ?? ''
    const isAtCursor = cursor >= at && (cursor <= end || !text.slice(end, cursor).trim())
    const isOpen = value
      ? cursor >= at && (cursor < end || (cursor === end && mayGrowValid(name, value)))
      : isAtCursor || end === text.length
    if (isOpen && problemWith({ [name]: value })) {
      hint = `--${name} takes ${TAKES[name]}`
      // A filter that is being typed in front of a word.
      if (cursor <= end - value.length) return value
    } else {
      hasFilter = true
      if (name === 'without') typed.without.push(value)
      else typed[name] = value
    }
    return ''
  })
  // A space changes nothing, and so needs no search.
  const query = words.trim()
  const problem = hasFilter && problemWith(typed)
  if (problem) return { query, typed, problem }
  return { query, typed, ...(hasFilter && { filter: parseSearch(typed, env, now).filter }), ...(hint && { hint }) }
}

function mayGrowValid(name: Name, value: string): boolean {
  if (name !== 'since' && name !== 'until') return true
  const start = value.toLowerCase()
  return (
    /^(\d{1,6}|\d{4}-(\d\d?|\d\d-\d?)?)$/.test(start) ||
    ['today', 'yesterday', ...WEEKDAYS].some((day) => day.startsWith(start))
  )
}

/** The command's flags as they would be typed, so that they can be seen and changed. Throws for a bad value. */
export function lineOfFlags(values: (name: string) => string[], env: Environment, now: number): string {
  const last = (name: Name): string | undefined => values(name).at(-1)
  parseSearch(
    { since: last('since'), until: last('until'), branch: last('branch'), without: values('without') },
    env,
    now,
  )
  const written = (value: string): string => (/\s|^(--|["“])/.test(value) ? `"${value.replace(/["“”]/g, ' ')}"` : value)
  return FILTER_NAMES.flatMap((name) => values(name).map((value) => `--${name} ${written(value)} `)).join('')
}
