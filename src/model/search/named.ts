// A query that is a commit's hash or a pull request, and how other text mentions one.

export interface NamedCommit {
  /** In lower case. */
  hash: string
}

export interface NamedPullRequest {
  number: number
  /** In lower case: `host/owner/name`, or `owner/name`. Undefined for `#7`, which may be any repository's. */
  repository?: string | undefined
}

export type Named = NamedCommit | NamedPullRequest

export const SHORTEST_HASH = 7
const HASH = /^(?:https?:\/\/\S+\/(?:commits?|changes)\/)?([\da-f]{7,64})(?:(?<=\/[\da-f]+)[/?#.]\S*)?$/
const NUMBER = /^([\w.-]+\/[\w.-]+)?#(\d{1,9})$/
const PULL_REQUEST =
  /^(?:https?:\/\/)?(?:www\.)?([^\s/?#]+\/[^\s?#]+?)(?:\/-)?\/(?:pulls?|merge_requests|pull-requests)\/(\d{1,9})(?:[/?#.]\S*)?$/

/** Undefined for any other query. */
export function namedBy(query: string): Named | undefined {
  const text = query.trim().toLowerCase()
  const hash = HASH.exec(text)?.[1]
  if (hash) return { hash }
  const [, repository, number] = NUMBER.exec(text) ?? PULL_REQUEST.exec(text) ?? []
  return number ? { number: Number(number), repository } : undefined
}

/** Either may be the shorter. */
export const isSameCommit = (a: string, b: string): boolean => a.startsWith(b) || b.startsWith(a)

export function isPullRequestAt(url: string, { number, repository }: NamedPullRequest): boolean {
  const other = namedBy(url)
  if (!other || 'hash' in other || other.number !== number) return false
  return !repository || `/${other.repository}`.endsWith(`/${repository}`)
}

/** A bare number is in too many texts to mean a pull request. */
export function mentionOf({ number, repository }: NamedPullRequest): RegExp {
  const path = '(?:/-)?/(?:pulls?|merge_requests|pull-requests)/'
  const before = repository
    ? `(?<![\\w-])${escaped(repository)}(?:#|${path})`
    : `#|${path}|\\b(?:pr|mr|pull request|merge request|issue)(?: (?:view|checkout|checks|diff|merge|review))? `
  return new RegExp(`(?:${before})${number}(?!\\w)`, 'i')
}

/** As a pattern that matches just that text. */
export const escaped = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')
