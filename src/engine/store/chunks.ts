// A part's text, kept as compressed chunks. Packing is done by whoever read the text, often a worker.
import type { Entry } from '../../model/fragment.ts'
import { type Postings, textPostings } from '../../model/search/postings.ts'
import { pack, unpack } from './body.ts'
import type { Store } from './store.ts'

/** Null where it is not known. */
type Contents = Record<'entries' | 'prompts' | 'since' | 'until', number | null>

export interface PackedChunk extends Contents {
  chars: number
  body: Uint8Array
  postings: Postings
}

export const CHUNK_CHARS = 64_000

export function packChunks(entries: Entry[]): PackedChunk[] {
  const chunks: PackedChunk[] = []
  let [start, chars] = [0, 0]
  entries.forEach((entry, index) => {
    chars += entry[2].length
    if (chars < CHUNK_CHARS && index < entries.length - 1) return
    const batch = entries.slice(start, index + 1)
    chunks.push({ chars, ...contentsOf(batch), body: pack(batch), postings: textPostings(batch) })
    start = index + 1
    chars = 0
  })
  return chunks
}

function contentsOf(entries: Entry[]): Contents {
  let [prompts, since, until, isTimed] = [0, Number.POSITIVE_INFINITY, 0, true]
  for (const [kind, at, , estimated] of entries) {
    if (kind === 'prompt') prompts++
    since = Math.min(since, Math.round(at))
    until = Math.max(until, Math.round(at))
    isTimed &&= !estimated
  }
  return { entries: entries.length, prompts, since: isTimed ? since : null, until: isTimed ? until : null }
}

export function chunkEntries(store: Store, chunk: number): Entry[] {
  const body = store.value<Uint8Array>('SELECT body FROM bodies WHERE chunk = ?', chunk)
  return body ? unpack(body) : []
}

export interface ChunkRow extends Contents {
  key: number
  chars: number
  position: number
}

/** In order. */
export function chunksOf(store: Store, fragment: number): ChunkRow[] {
  return store.all(
    'SELECT key, chars, position, entries, prompts, since, until FROM chunks WHERE part = ? ORDER BY position, key',
    fragment,
  )
}

export function fragmentEntries(store: Store, fragment: number): Entry[] {
  return chunksOf(store, fragment).flatMap(({ key }) => chunkEntries(store, key))
}

/** Newest first. Only the chunks that the caller gets to are unpacked. */
export function* entriesBackwards(
  store: Store,
  fragment: number,
  entriesOf = (chunk: number): Entry[] => chunkEntries(store, chunk),
): Generator<Entry> {
  for (const { key } of chunksOf(store, fragment).reverse()) yield* entriesOf(key).toReversed()
}
