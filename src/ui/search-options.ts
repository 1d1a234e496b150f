// Reads a search's options as people type them. Every surface uses this, so all accept the same values.

import { isAbsolute } from 'node:path'
import type { SearchRequest } from '../engine/api.ts'
import { UsageError } from '../model/errors.ts'
import { LIMITS } from '../model/limits.ts'
import { type Environment, expandPath } from '../system/environment.ts'

export type TypedSearch = {
  [Name in 'query' | 'output' | 'client' | 'project' | 'file' | 'since' | 'sort' | 'limit' | 'all']?: string | undefined
}

const DEFAULT_LIMIT = 20
const UNIT_MS: Record<string, number> = { h: 3_600_000, d: 86_400_000, w: 604_800_000 }
const SORTS: Record<string, SearchRequest['sort']> = { score: 'score', time: 'time', client: 'client', model: 'client' }
/** `.`, `~` and whatever starts with them or with a root. */
export const ANCHORED = /^(\.{1,2}|~)($|[/\\])|^[/\\]|^[A-Za-z]:[/\\]/

export function parseSearch(typed: TypedSearch, env: Environment, now: number): SearchRequest {
  const given = <Value>(name: keyof TypedSearch, parse: (text: string) => Value): Value | undefined => {
    const text = typed[name]
    if (text?.trim() === '') throw new UsageError(`--${name} needs a value`)
    return text === undefined ? undefined : parse(text)
  }
  const path = (text: string): string =>
    /^[A-Za-z]:|^\\\\/.test(text) && !isAbsolute(text) ? text : expandPath(env, text)
  return {
    query: typed.query ?? '',
    output: given('output', (text) => text),
    sort: given('sort', parseSort) ?? 'score',
    limit: given('limit', parseLimit) ?? DEFAULT_LIMIT,
    all: isOn(typed.all),
    filter: {
      client: given('client', (name) => (name.toLowerCase() === 'all' ? undefined : name.toLowerCase())),
      since: given('since', (text) => parseSince(text, now)),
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

function parseSince(text: string, now: number): number {
  const [, count, unit = ''] = /^(\d{1,6})([hdw])$/.exec(text.toLowerCase()) ?? []
  if (count) return now - Number(count) * (UNIT_MS[unit] ?? 0)
  // The user's own midnight. Date would quietly take 30 February for 2 March.
  const date = new Date(`${text}T00:00`)
  if (/^\d{4}-\d\d-\d\d$/.test(text) && date.getDate() === Number(text.slice(-2))) return date.getTime()
  throw new UsageError(
    `--since cannot be "${text}". Use a date as YYYY-MM-DD, or days or hours ago as Nd or Nh (7d, 12h)`,
  )
}
