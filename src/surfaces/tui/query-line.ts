// The query line: words to search for, and among them the filters of `perch find`, by the same names.

import { CLIENTS } from '../../clients/index.ts'
import type { Filter } from '../../engine/api.ts'
import { UsageError } from '../../model/errors.ts'
import { DAY_NAMES } from '../../model/period.ts'
import type { Environment } from '../../system/environment.ts'
import { parseSearch, type TypedSearch } from '../../ui/search-options.ts'
import { type Field, textOf } from './field.ts'

const WHEN = 'today, yesterday, a weekday, YYYY-MM-DD, 7d or 12h'
const TAKES = {
  since: WHEN,
  until: WHEN,
  branch: "a branch's whole name",
  without: 'a word, or a "phrase"',
  client: "a client's name",
  project: 'a name or a folder',
  file: 'a path, or the end of one',
}
type Name = keyof typeof TAKES
const FILTER_NAMES = Object.keys(TAKES) as Name[]
/** The other flags of `find` are searched for, as any flag is. Whoever meant the option is told what does its job. */
const INSTEAD = new Map([
  ['--model', '--client filters'],
  ['--sort', 'Ctrl-S sorts'],
  ['--limit', 'the list has no limit'],
  ['--all', '`perch --all` lists hidden sessions'],
  ['--output', '`perch find --output` searches tool output'],
])

/** A filter with its value, a phrase, or any other word. Quotes need not be closed yet. */
const TOKEN = new RegExp(
  `--(${FILTER_NAMES.join('|')})(?:=|\\s+(?!--)|(?=\\s|$))(?:["“]([^"”]*)["”]?|['‘](.*?)(?:['’](?!\\S)|$)|(\\S*))|(?:["“][^"”]*["”]?|[^\\s"“])+`,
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

/** `clients` are those that have sessions. */
export function askedIn(field: Field, env: Environment, now: number, clients: string[] = []): Asked {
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
  const words = text.replace(
    TOKEN,
    (token, name: Name | undefined, quoted?: string, single?: string, bare?: string, at = 0) => {
      const end = at + token.length
      if (!name) {
        const meant =
          cursor === end && !token.includes('=') ? FILTER_NAMES.filter((each) => `--${each}`.startsWith(token)) : []
        const [flag = ''] = token.split('=')
        if (INSTEAD.has(flag)) hint ||= `${flag} is searched for; ${INSTEAD.get(flag)}`
        if (meant.length > 0) hint = meant.map((each) => `--${each}`).join(' ')
        return meant.length > 0 ? '' : token
      }
      const value = quoted ?? single ?? bare ?? ''
      const isAtCursor = cursor >= at && (cursor <= end || !text.slice(end, cursor).trim())
      const isOpen = value
        ? cursor >= at && (cursor < end || (cursor === end && mayGrowValid(name, value)))
        : isAtCursor || end === text.length
      if (isOpen && (problemWith({ [name]: value }) || (name === 'client' && isStartOfClient(value, clients)))) {
        hint = `--${name} takes ${TAKES[name]}`
        // A filter that is being typed in front of a word.
        if (cursor <= end - value.length) return value
      } else {
        hasFilter = true
        if (name === 'without') typed.without.push(value)
        else typed[name] = value
      }
      return ''
    },
  )
  // A space changes nothing, and so needs no search.
  const query = words.trim()
  const problem = hasFilter && problemWith(typed)
  if (problem) return { query, typed, problem }
  return { query, typed, ...(hasFilter && { filter: parseSearch(typed, env, now).filter }), ...(hint && { hint }) }
}

function isStartOfClient(value: string, clients: string[]): boolean {
  const [start, names] = [value.toLowerCase(), [...CLIENTS.map(({ name }) => name), ...clients, 'all']]
  return !names.includes(start) && names.some((name) => name.startsWith(start))
}

function mayGrowValid(name: Name, value: string): boolean {
  if (name !== 'since' && name !== 'until') return true
  const start = value.toLowerCase()
  return (
    /^(\d{1,6}|\d{4}-(\d\d?|\d\d-\d?)?)$/.test(start) ||
    /^\d{4}-\d\d-\d\d[t ][\d:.+-]*$/.test(start) ||
    DAY_NAMES.some((day) => day.startsWith(start))
  )
}

/** The command's flags as they would be typed, so that they can be seen and changed. Throws for a bad value. */
export function lineOfFlags(values: (name: string) => string[], env: Environment, now: number): string {
  const last = Object.fromEntries(FILTER_NAMES.map((name) => [name, values(name).at(-1)]))
  parseSearch({ ...last, without: values('without') }, env, now)
  const written = (value: string): string =>
    /\s|^(--|["“'‘])/.test(value) ? `"${value.replace(/["“”]/g, ' ')}"` : value
  return FILTER_NAMES.flatMap((name) => values(name).map((value) => `--${name} ${written(value)} `)).join('')
}
