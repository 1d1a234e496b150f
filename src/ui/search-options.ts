// Reads a search's options as people type them. Every surface uses this, so all accept the same values.

import type { SearchRequest } from '../engine/api.ts'
import { UsageError } from '../model/errors.ts'
import { LIMITS } from '../model/limits.ts'
import { parsePeriod } from '../model/period.ts'
import { runsIn } from '../model/search/words.ts'
import { type Environment, expandPath, recordedPath } from '../system/environment.ts'

type FilterName = 'client' | 'project' | 'file' | 'branch' | 'since' | 'until'
type OptionName = FilterName | 'query' | 'output' | 'sort' | 'limit' | 'all'

export type TypedSearch = { [Name in OptionName]?: string | undefined } & { without?: string | string[] | undefined }

const DEFAULT_LIMIT = 20
const SORTS: Record<string, SearchRequest['sort']> = { score: 'score', time: 'time', client: 'client', model: 'client' }
/** `.`, `~` and whatever starts with them or with a root. */
export const ANCHORED = /^(\.{1,2}|~)($|[/\\])|^[/\\]|^[A-Za-z]:[/\\]/

export function parseSearch(typed: TypedSearch, env: Environment, now: number): SearchRequest {
  const given = <Value>(name: OptionName, parse: (text: string) => Value): Value | undefined => {
    const text = typed[name]
    if (text?.trim() === '') throw new UsageError(`--${name} needs a value`)
    return text === undefined ? undefined : parse(text)
  }
  const path = (text: string): string => recordedPath(env, text)
  return {
    query: typed.query ?? '',
    output: given('output', String),
    sort: given('sort', parseSort) ?? 'score',
    limit: given('limit', parseLimit) ?? DEFAULT_LIMIT,
    all: isOn(typed.all),
    filter: {
      client: given('client', (name) => (name.toLowerCase() === 'all' ? undefined : name.toLowerCase())),
      branch: given('branch', (name) => name.trim()),
      ...parsePeriod({ since: given('since', String), until: given('until', String) }, now),
      without: parseWithout(typed.without ?? []),
      file: given('file', (text) => (ANCHORED.test(text) ? path(text) : text)),
      project: given('project', (text) => {
        const name = text.replace(/[/\\]+$/, '')
        if (ANCHORED.test(text)) return { path: path(text) }
        return /[/\\]/.test(name) ? { path: expandPath(env, text), name } : { name }
      }),
    },
  }
}

export function isOn(typed: string | undefined): boolean {
  return typed === 'true' || typed === '1'
}

function parseSort(text: string): SearchRequest['sort'] {
  const sort = Object.hasOwn(SORTS, text) ? SORTS[text] : undefined
  if (!sort) throw new UsageError(`--sort cannot be "${text}". Use score, time or client`)
  return sort
}

function parseLimit(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) < 1)
    throw new UsageError(`--limit cannot be "${text}". Use a whole number from 1`)
  return Math.min(Number(text), LIMITS.results)
}

function parseWithout(typed: string | string[]): string[] | undefined {
  const values = [typed].flat()
  if (values.join('').length > LIMITS.queryChars || values.length > LIMITS.queryWords)
    throw new UsageError(
      `--without takes at most ${LIMITS.queryWords} values, of ${LIMITS.queryChars} characters in all`,
    )
  for (const text of values) {
    if (text.trim() === '') throw new UsageError('--without needs a value')
    if (runsIn(text).length === 0) throw new UsageError(`--without cannot be "${text}", which has no word in it`)
  }
  return values.length > 0 ? values : undefined
}
