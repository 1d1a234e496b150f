// Which chunks of a session's text have a query's words.
import { SLOTS, TEXT_WORTH } from './postings.ts'
import type { Term } from './query.ts'
import type { TextHits, WordIndex } from './term-match.ts'

export interface ChunkScores {
  /** By session, the score of its best chunk. */
  best: Float32Array
  /** For each of the sessions, its chunks that match, best first. */
  of(sessions: number[]): number[][]
}

/** A long session has nearly every word somewhere, so what counts too is the most that one chunk of it has. */
export function scoreChunks(terms: { hits: TextHits[]; weight: number }[], sessionCount: number): ChunkScores {
  const last = Math.max(0, ...terms.flatMap(({ hits }) => hits.map(({ postings }) => postings.at(-1) ?? 0)))
  const size = Math.floor(last / SLOTS) + 1
  const totals = new Float32Array(size)
  const best = new Float32Array(sessionCount + 1)
  const [chunks, owners]: [number[], number[]] = [[], []]
  for (const { hits, weight } of terms) {
    const counted = new Float32Array(size)
    for (const { postings, sessions, factor } of hits) {
      for (let at = 0; at < postings.length; at++) {
        const posting = postings[at] ?? 0
        const chunk = chunkOf(posting)
        const here = weight * factor * (TEXT_WORTH[posting % SLOTS] ?? 0)
        const more = here - (counted[chunk] ?? 0)
        if (more <= 0) continue
        const session = sessions[at] ?? 0
        if (!totals[chunk]) {
          chunks.push(chunk)
          owners.push(session)
        }
        counted[chunk] = here
        const total = (totals[chunk] ?? 0) + more
        totals[chunk] = total
        if (total > (best[session] ?? 0)) best[session] = total
      }
    }
  }
  const of = (wanted: number[]): number[][] => {
    const own = new Map(wanted.map((session): [number, number[]] => [session, []]))
    for (let at = 0; at < chunks.length; at++) own.get(owners[at] ?? 0)?.push(chunks[at] ?? 0)
    return wanted.map((session) =>
      (own.get(session) ?? []).sort((a, b) => (totals[b] ?? 0) - (totals[a] ?? 0) || a - b),
    )
  }
  return { best, of }
}

/** By session, the chunks that have every word. Filler words are taken to be everywhere. */
export function chunksWithAll(terms: Term[], index: WordIndex): Map<number, number[]> {
  const telling = terms.filter(({ isFiller }) => !isFiller)
  const [rarest = [], ...others] = (telling.length > 0 ? telling : terms)
    .flatMap(({ variants: [typed] }) => typed?.words.map((word) => index.inText(word, typed.prefix)) ?? [])
    .sort((a, b) => a.length - b.length)
  const postings = others.reduce(inSameChunks, rarest)
  const chunks = new Map<number, number[]>()
  for (const [at, session] of index.sessionsOfChunks(postings).entries()) {
    chunks.set(session, [...(chunks.get(session) ?? []), chunkOf(postings[at] ?? 0)])
  }
  return chunks
}

const chunkOf = (posting: number): number => Math.floor(posting / SLOTS)

/** Both lists are in rising order. */
function inSameChunks(postings: number[], others: number[]): number[] {
  let next = 0
  return postings.filter((posting) => {
    const first = posting - (posting % SLOTS)
    while ((others[next] ?? first) < first) next++
    return (others[next] ?? Number.POSITIVE_INFINITY) < first + SLOTS
  })
}
