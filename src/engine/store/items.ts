// A fragment's entries as items to match, each with its place in the store. Only a few chunks are unpacked at a time.
import { type Item, itemOf } from '../../model/conversation/item.ts'
import type { Entry } from '../../model/fragment.ts'
import { memoize } from '../../model/memoize.ts'
import { type ChunkRow, chunkEntries, chunksOf } from './chunks.ts'
import type { Store } from './store.ts'

export interface StoredItem extends Item {
  /** `entries` counts its items. */
  chunk: { key: number; entries: number; chars: number }
  /** Its place in the chunk, and in the fragment. */
  index: number
  place: number
}

const CHUNKS_HELD = 16
/** Matching takes about a kilobyte for each entry. */
const MATCHED_WHOLE = 50_000

export function storedItems(store: Store, fragment: number, now: number): StoredItem[] {
  return itemsOfChunks(store, chunksOf(store, fragment), now, () => true)
}

/**
 * Like `storedItems`, but in a very long fragment it unpacks only the chunks that span the time of one of `entries`,
 * their neighbours, and those that hold one of `places`.
 */
export function itemsNear(
  store: Store,
  fragment: number,
  now: number,
  entries: Entry[],
  places: number[],
): StoredItem[] {
  const chunks = chunksOf(store, fragment)
  const isLong = chunks.reduce((sum, chunk) => sum + (chunk.entries ?? 0), 0) > MATCHED_WHOLE
  if (!isLong || entries.every(([, , , estimated]) => estimated)) return itemsOfChunks(store, chunks, now, () => true)
  const times = entries.map(([, at]) => at)
  const first = chunks.findIndex(({ prompts }) => prompts)
  return itemsOfChunks(store, chunks, now, ({ entries: count, since, until }, at, place) => {
    if (at === first || count === null || since === null || until === null) return true
    const from = at === 0 ? 0 : Math.min(since, chunks[at - 1]?.since ?? since)
    const to = at === chunks.length - 1 ? Number.POSITIVE_INFINITY : Math.max(until, chunks[at + 1]?.until ?? until)
    return (
      times.some((time) => time >= from && time <= to) || places.some((each) => each >= place && each <= place + count)
    )
  })
}

function itemsOfChunks(
  store: Store,
  chunks: ChunkRow[],
  now: number,
  isWanted: (chunk: ChunkRow, at: number, place: number) => boolean,
): StoredItem[] {
  const entriesOf = memoize((key: number) => chunkEntries(store, key), CHUNKS_HELD)
  const loader = (key: number, index: number) => (): Entry => entriesOf(key)[index] as Entry
  let place = 0
  return chunks.flatMap((row, at): StoredItem[] => {
    const [{ key, chars }, start] = [row, place]
    const isUnpacked = isWanted(row, at, place)
    const standIn: Entry = ['note', row.until ?? 0, `chunk ${key}`]
    const entries = isUnpacked ? entriesOf(key) : [standIn]
    place += isUnpacked ? entries.length : (row.entries ?? 0)
    const chunk = { key, chars, entries: entries.length }
    return entries.map((entry, index) => {
      const item = itemOf(entry, now, isUnpacked ? loader(key, index) : () => standIn)
      return Object.assign(item, { chunk, index, place: start + index }, !isUnpacked && { whole: row })
    })
  })
}
