// Puts the sessions that match in order. The index chooses the likeliest, and their text decides among those.

import type { Entry } from '../../model/fragment.ts'
import { chunksWithAll } from '../../model/search/chunks.ts'
import { type Passage, passageFinder } from '../../model/search/passage.ts'
import { type Finder, hasMarks, passageWith, pastedFinder, phraseOf } from '../../model/search/phrase.ts'
import type { Term } from '../../model/search/query.ts'
import type { Ranking } from '../../model/search/rank.ts'
import { bestOf, grade } from '../../model/search/scores.ts'
import { folded } from '../../model/search/words.ts'
import type { SearchRequest } from '../api.ts'
import type { SearchCache } from './cache.ts'
import type { Candidate } from './results.ts'

/** So many of the best are read, to put first those that have the words together. */
export const READ_CLOSELY = 12
const CHUNKS_READ = 2
/** The most chunks that are read to find a query whole: more for one with marks, which is surely pasted. */
const PASTED_CHUNKS = { marked: 100, plain: 20 }
/** Enough for an error that was only printed to pass the same words, scattered over what was said. */
const AS_PASTED = 6
/** For a shorter query that a session has word for word. */
const AS_PHRASE = 1.5

/** `keys` are latest first. */
export function bestMatches(
  cache: SearchCache,
  keys: number[],
  { query = '', sort, limit, titlesOnly }: SearchRequest,
  terms: Term[],
  ranking: Ranking,
): Candidate[] {
  const { scores, missingFrom } = ranking
  const mayReorder = sort !== 'time' && (terms.length > 1 || ranking.terms.length > 1 || isInPieces(terms[0]))
  const count = mayReorder ? Math.max(limit, READ_CLOSELY) : limit
  const best = sort === 'time' ? fullestFirst(keys, ranking, count) : bestOf(keys, scores, count)
  const find = titlesOnly ? undefined : pastedFinder(query, terms)
  const most = hasMarks(query) ? PASTED_CHUNKS.marked : PASTED_CHUNKS.plain
  const pasted = find
    ? pastedIn(cache, mayReorder ? [...best, ...keys] : best, find, terms, most)
    : new Map<number, Passage>()
  const shortlisted = [...new Set([...best, ...pasted.keys()])]
  const matching = ranking.chunksOf(shortlisted)
  const whole = terms.length > 1 && !find ? phraseOf(query)?.find : undefined
  const closenessIn = passageFinder(terms, ranking.terms)
  const shortlist = shortlisted.map((key, place) => {
    // Only the first few, so that a larger limit does not change who comes first.
    const isRead = mayReorder && (place < READ_CLOSELY || pasted.has(key))
    const chunks = (matching[place] ?? []).slice(0, isRead ? CHUNKS_READ : 1)
    const entries = chunks.flatMap((chunk): Entry[] => cache.entriesOf(chunk))
    const row = isRead ? cache.rowOf(key) : undefined
    const closest = closenessIn(entries, { session: key, heading: row })
    const phrased = isRead && whole && closest.isInOrder && passageWith(entries, whole, ['prompt', 'reply'])
    const isPhrased = phrased || (row?.title && whole?.(row.title, folded(row.title.normalize())))
    const score = ((scores[key] ?? 0) + closest.score) * (pasted.has(key) ? AS_PASTED : isPhrased ? AS_PHRASE : 1)
    const passage = pasted.get(key) ?? (phrased ? { ...phrased, range: undefined } : closest.passage)
    return { key, passage, missing: missingFrom(key), grade: isRead ? grade(score) : undefined }
  })
  const read = new Map(shortlist.flatMap((each) => (each.grade === undefined ? [] : [[each.key, each]])))
  const latestFirst = read.size > 0 ? keys.filter((key) => read.has(key)).flatMap((key) => read.get(key) ?? []) : []
  const reordered = latestFirst.sort((a, b) => (b.grade ?? 0) - (a.grade ?? 0))
  return [...reordered, ...shortlist.filter(({ key }) => !read.has(key))].slice(0, limit)
}

const isInPieces = (term: Term | undefined): boolean => !!term?.variants.some(({ words }) => words.length > 1)

/** By time, a session with one common word of the query would come before all that have it whole. */
function fullestFirst(latestFirst: number[], { terms }: Ranking, count: number): number[] {
  const present = (key: number): number => terms.reduce((sum, { worth }) => sum + Number(!!worth[key]), 0)
  if (terms.length < 2) return latestFirst.slice(0, count)
  const counted = latestFirst.map((key) => ({ key, present: present(key) }))
  return counted
    .sort((a, b) => b.present - a.present)
    .slice(0, count)
    .map(({ key }) => key)
}

/** Those of `keys` that have a pasted query whole. Printed words score low, so the best scores would leave them out. */
function pastedIn(cache: SearchCache, keys: number[], find: Finder, terms: Term[], most: number): Map<number, Passage> {
  const passages = new Map<number, Passage>()
  // The words at its ends may have been cut.
  const chunks = chunksWithAll(terms.length > 3 ? terms.slice(1, -1) : terms, cache)
  let left = most
  for (const key of keys) {
    for (const chunk of chunks.get(key) ?? []) {
      if (left-- === 0) return passages
      // Where a command printed it, that is the one to show.
      const passage = passageWith(cache.entriesOf(chunk), find, ['output', 'prompt'])
      if (!passage) continue
      passages.set(key, passage)
      break
    }
    chunks.delete(key)
  }
  return passages
}
