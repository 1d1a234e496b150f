// Finds the sessions that made a commit or a pull request, and those that mention a pull request.

import { messageOf, type Warning } from '../../model/errors.ts'
import type { MatchedIn } from '../../model/recap.ts'
import { chunksWithAll } from '../../model/search/chunks.ts'
import type { Named, NamedPullRequest } from '../../model/search/named.ts'
import { isPullRequestAt, isSameCommit, mentionOf, SHORTEST_HASH } from '../../model/search/named.ts'
import { parseQuery, type Term, variant } from '../../model/search/query.ts'
import { rank } from '../../model/search/rank.ts'
import { snippetAround } from '../../model/search/snippet.ts'
import { lowered } from '../../model/search/words.ts'
import { maskSecrets } from '../../model/secrets.ts'
import { commitsIn, pullRequestsIn } from '../../model/work/resolve.ts'
import type { SearchRequest } from '../api.ts'
import type { Extension } from '../extension.ts'
import type { Live } from '../live/live-session.ts'
import type { Perch } from '../perch.ts'
import { ownRecords } from '../sessions/work.ts'
import { StoreFailure } from '../store/failures.ts'
import { filteredKeys, foldersOf } from '../store/filter.ts'
import { sessionAt, sessionNamed, sessionsWithIdPrefix } from '../store/sessions.ts'
import type { Store } from '../store/store.ts'
import { commitName, pullRequestName, sessionsNaming } from '../store/work.ts'
import { bestMatches } from './best.ts'
import { matchingKeys } from './by-words.ts'
import type { SearchCache } from './cache.ts'
import { type Candidate, type Match, type Results, resultsOf } from './results.ts'
import { filterOf, search } from './search.ts'

/** By session, best first. Hidden ones are among them. */
type Matches = Map<number, Match>

/** A small number is in nearly every text, and only reading one tells `#7` from 7. */
const MENTION_CHUNKS = 300
const SHOWN_HASH = 12

/** The sessions that made it come first. No near spelling follows them, since a hash or a number has none. */
export async function searchNamed(
  perch: Perch<Extension>,
  request: SearchRequest,
  named: Named,
  open: Live[],
  cacheOf: () => SearchCache,
): Promise<Results> {
  const { store } = perch
  const { query = '', limit, cached, titlesOnly } = request
  let makers: Matches = titlesOnly ? new Map() : store.read(() => recordedMakers(store, named))
  const untraced = 'hash' in named && makers.size === 0 && !titlesOnly && !beginsAnId(store, named.hash) && named.hash
  const warnings: Warning[] = []
  try {
    if (untraced && !cached) makers = await tracedMakers(perch, untraced, request)
  } catch (error) {
    if (error instanceof StoreFailure) throw error
    warnings.push({ path: null, message: `could not look for that commit in git: ${messageOf(error)}` })
  }
  const notes = { warnings, ...(untraced && cached && { mayFindMore: true }) }
  const cache = cacheOf()
  // "defaced" is a word too.
  if (makers.size === 0 && /^[a-z]+$/i.test(query.trim())) return { ...search(perch, request, open, cache), ...notes }

  return store.read(() => {
    const filter = filterOf(perch, request, cache)
    const passing = new Set(filteredKeys(store, filter, [...makers.keys()]))
    const first = [...makers].flatMap(([key, match]) => (passing.has(key) ? { key, match } : []))
    const terms = termsOf(named, cache)
    const ranking = rank(terms, cache, { titlesOnly, asTypedOnly: true })
    const keys = matchingKeys(store, filter, ranking.scores).filter((key) => !passing.has(key))
    const mentions = 'hash' in named ? undefined : mentionsOf(store, cache, named, keys, titlesOnly ? [] : terms)
    const others = mentions ?? bestMatches(cache, keys, request, terms, ranking)
    const chosen = [...first, ...others].slice(0, limit)
    const own = first.flatMap(({ match }) => match.text.slice(...(match.highlights[0] ?? [0, 0])))
    const needles = [...new Set([...ranking.needles, ...own])]
    const count = first.length + (mentions ?? keys).length
    return { ...resultsOf(perch, request, open, cache, { chosen, count, needles }), ...notes }
  })
}

/** A text may have a hash at any length. */
function termsOf(named: Named, { known }: SearchCache): Term[] {
  if ('hash' in named) {
    const text = lowered(named.hash)
    const starts = Array.from(text.slice(SHORTEST_HASH), (_, more) => text.slice(0, SHORTEST_HASH + more))
    const variants = [variant([text], 1, true), ...known(starts).map((start) => variant([start], 1))]
    return [{ text, typed: named.hash, variants, weight: 1, isFiller: false }]
  }
  const terms = parseQuery(`${named.repository ?? ''} ${named.number}`)
  return terms.map((term) => ({ ...term, variants: term.variants.slice(0, 1) }))
}

function said(matchedIn: MatchedIn, verb: string, name: string, detail: string | null): Match {
  const text = `${verb} ${name}${detail ? `: ${detail}` : ''}`
  return { matchedIn, ...snippetAround(text, [verb.length + 1, verb.length + 1 + name.length]) }
}

/** Latest first. */
function recordedMakers(store: Store, named: Named): Matches {
  const name = 'hash' in named ? commitName(named.hash) : pullRequestName(named.number)
  const makers: Matches = new Map()
  for (const key of filteredKeys(store, {}, sessionsNaming(store, [name]))) {
    const row = sessionAt(store, key)
    const records = row ? ownRecords(store, row) : []
    if ('hash' in named) {
      const made = commitsIn(records).find(({ sha }) => sha && isSameCommit(sha, named.hash))
      if (made?.sha) makers.set(key, said('commit', 'made commit', made.sha.slice(0, SHOWN_HASH), made.subject))
    } else {
      const made = pullRequestsIn(records).find(({ url }) => isPullRequestAt(url, named))
      if (made) makers.set(key, said('pullRequest', 'opened pull request', `#${made.number}`, made.url))
    }
  }
  return makers
}

/** Ids are hex too, and looking one up must not wait for git. */
const beginsAnId = (store: Store, hash: string): boolean => sessionsWithIdPrefix(store, hash, 1).length > 0

/** For a hash that no session recorded. */
async function tracedMakers(perch: Perch<Extension>, hash: string, { filter, cwd }: SearchRequest): Promise<Matches> {
  const makers: Matches = new Map()
  const folders = filter?.project ? foldersOf(perch.store, filter.project) : cwd ? [cwd] : []
  for (const extension of folders.length > 0 ? perch.extensions : []) {
    const { subject = '', sessions = [] } = (await extension.traceCommit?.(perch, hash, folders)) ?? {}
    const match = said('commit', 'wrote lines of commit', hash.slice(0, SHOWN_HASH), maskSecrets(subject))
    for (const { client, id } of sessions) {
      const row = sessionNamed(perch.store, client, id)
      if (row) makers.set(row.successor ?? row.key, match)
    }
  }
  return makers
}

/** `keys` have its words, and are latest first. With no `terms`, only their titles are read. */
function mentionsOf(
  store: Store,
  cache: SearchCache,
  named: NamedPullRequest,
  keys: number[],
  terms: Term[],
): Candidate[] {
  const pattern = mentionOf(named)
  const chunks = chunksWithAll(terms, cache)
  let left = MENTION_CHUNKS
  function* textsOf(key: number, own: number[]): Generator<[MatchedIn, string, number?]> {
    for (const chunk of own) {
      if (left-- <= 0) break
      for (const [kind, at, text] of cache.entriesOf(chunk)) yield [kind, text, at]
    }
    yield ['heading', sessionAt(store, key)?.title ?? '']
  }
  return keys.flatMap((key) => {
    for (const [matchedIn, text, at] of textsOf(key, chunks.get(key) ?? [])) {
      const found = pattern.exec(text)
      if (!found) continue
      return { key, match: { matchedIn, at, ...snippetAround(text, [found.index, found.index + found[0].length]) } }
    }
    return []
  })
}
