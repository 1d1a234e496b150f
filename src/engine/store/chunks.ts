// A fragment's text, stored as compressed chunks. Whoever read the text packs it, which is often a worker.

import { deflateRawSync, inflateRawSync } from 'node:zlib'
import type { Subkind } from '../../model/events.ts'
import type { Entry, EntryKind } from '../../model/fragment.ts'
import { type Postings, textPostings } from '../../model/search/postings.ts'
import { decoded, type Store } from './store.ts'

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

/** `steps` are the times, each as the difference from the one before. `estimated` and `subkinds` go by index. */
type Head = [
  kinds: EntryKind[],
  steps: number[],
  lengths: number[],
  estimated?: number[],
  subkinds?: [number, Subkind][],
]

/**
 * A chunk's stored form, deflated: a line of JSON with each entry's kind, time and length, then all their texts.
 * Texts outside the JSON need no escaping, which is a third of the time of packing and of unpacking.
 */
export function pack(entries: Entry[]): Uint8Array {
  const head: Head = [
    entries.map(([kind]) => kind),
    entries.map(([, at], index) => Math.round(at) - Math.round(entries[index - 1]?.[1] ?? 0)),
    entries.map(([, , text]) => text.length),
  ]
  if (entries.some((entry) => entry[3] || entry[4])) {
    head[3] = entries.flatMap((entry, index) => (entry[3] ? index : []))
    head[4] = entries.flatMap((entry, index): [number, Subkind][] => (entry[4] ? [[index, entry[4]]] : []))
  }
  const texts = entries.map(([, , text]) => text).join('')
  // A copy: zlib's result is a view of a larger buffer, all of which would be sent between threads.
  return new Uint8Array(deflateRawSync(`${JSON.stringify(head)}\n${texts}`, { level: 1 }))
}

export function unpack(body: Uint8Array): Entry[] {
  return decoded(() => {
    const all = inflateRawSync(body).toString()
    let [at, end] = [0, all.indexOf('\n') + 1]
    const [kinds, steps, lengths, estimated = [], subkinds = []]: Head = JSON.parse(all.slice(0, end))
    const entries = kinds.map((kind, index): Entry => {
      const start = end
      at += steps[index] ?? 0
      end += lengths[index] ?? 0
      return [kind, at, all.slice(start, end)]
    })
    for (const index of estimated) entries[index]?.push(true)
    for (const [index, subkind] of subkinds) entries[index]?.splice(3, 1, entries[index][3], subkind)
    if (end !== all.length) throw new Error('a text is not as long as it was')
    return entries
  })
}
