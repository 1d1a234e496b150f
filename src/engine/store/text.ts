// Works out what a fragment's chunks become when entries are added to it. No entry is ever dropped for being gone from
// its source, and a chunk in which nothing changes is not rewritten.
import { type Item, isTimed, itemsOf, rebasedItems } from '../../model/conversation/item.ts'
import { type United, unite, withoutMisreadPrompts } from '../../model/conversation/union.ts'
import { type Entry, type EntryKind, type FragmentSummary, isPrompt } from '../../model/fragment.ts'
import { LIMITS } from '../../model/limits.ts'
import type { Fragment } from '../../model/merge.ts'
import { storable } from '../../model/secrets.ts'
import { CHUNK_CHARS, chunkEntries, chunksOf, type PackedChunk, packChunks } from './chunks.ts'
import { itemsNear, type StoredItem, storedItems } from './items.ts'
import type { Store } from './store.ts'

export interface TextUpdate {
  /** All the fragment's chunks in order: the key of one that stays, or null for the next of `chunks`. */
  layout: (number | null)[]
  chunks: PackedChunk[]
}

/** A change to a fragment's text, with the facts that its summary must take from it. */
export interface Revision extends TextUpdate {
  facts: Pick<FragmentSummary, 'prompts' | 'firstPrompt' | 'askedAt' | 'absent'>
  added: Added | undefined
}

/** The entries that are new to a fragment: the time of the earliest, and that of each prompt. */
export interface Added {
  from: number
  prompts: number[]
}

type Stored = Pick<Fragment, 'key' | 'summary'>

/**
 * A last chunk smaller than this is rewritten with what follows, so that a live session does not leave many tiny ones.
 */
const SMALL_CHUNK_CHARS = 8000

export function replacedText(entries: Entry[]): TextUpdate {
  const chunks = packChunks(entries)
  return { layout: chunks.map(() => null), chunks }
}

export function appendedText(store: Store, fragment: number, entries: Entry[]): TextUpdate {
  const stored = chunksOf(store, fragment)
  const isSmall = entries.length > 0 && (stored.at(-1)?.chars ?? SMALL_CHUNK_CHARS) < SMALL_CHUNK_CHARS
  const last = isSmall ? stored.pop() : undefined
  const { layout, chunks } = replacedText(last ? chunkEntries(store, last.key).concat(entries) : entries)
  return { layout: [...stored.map(({ key }) => key), ...layout], chunks }
}

interface Read {
  entries: Entry[]
  /** The fragment's folder from now on. */
  folder: string | undefined
  /** A newer reader read them, so its prompts outrank the stored ones. */
  isCorrection?: boolean
  /** The times at which that reader met a prompt, or a record in a prompt's place. */
  turnTimes?: Set<number> | undefined
}

/** `entries` are what the source has from its start or, with `after`, what follows the read that `after` summarises. */
export function rereadText(
  store: Store,
  { key, summary }: Stored,
  { entries, folder, isCorrection, turnTimes }: Read,
  now: number,
  after?: FragmentSummary,
): Revision {
  const repeated = folder === summary.cwd && repeatedText(store, key, entries, now, after)
  if (repeated && !(turnTimes && repeated.facts.absent)) return repeated
  const stored = itemsNear(store, key, now, entries, after?.absent?.ranges.flat() ?? [])
  const known = rebasedItems(stored, summary.cwd, folder, now)
  const isAbsent = absentFrom(after)
  const incoming: Item[] = after ? known.filter(({ place }) => !isAbsent(place)) : []
  const united = unite(known, incoming.concat(itemsOf(entries, now)), isCorrection ? 'reader' : 'file')
  const left = turnTimes ? withoutMisreadPrompts(united, turnTimes) : united
  const revised = revision(stored, left, ({ isIncoming }) => !isIncoming)
  return left.length < united.length ? { ...revised, facts: { firstPrompt: undefined, ...revised.facts } } : revised
}

/**
 * The fast path: `entries` are exactly those that the fragment has next, and perhaps more after its last. Full matching
 * takes time and memory for every entry of the fragment, at each step of a long read; this takes a chunk at a time.
 */
function repeatedText(
  store: Store,
  fragment: number,
  entries: Entry[],
  now: number,
  after?: FragmentSummary,
): Revision | undefined {
  const [range, another] = after?.absent?.ranges ?? []
  if (after && (!range || another)) return undefined
  const start = range?.[0] ?? 0
  const end = start + entries.length
  // The first step counts the fragment's entries. Later steps take the count from `after`, which already includes
  // `entries`.
  let [index, prompts, until] = [0, after?.prompts ?? entries.filter(isPrompt).length, after?.absent?.until ?? 0]
  let first = entries.find(isAsked)
  for (const { key, entries: count } of chunksOf(store, fragment)) {
    const isPassed = after && count !== null && (index + count <= start || index >= end)
    if (isPassed) index += count
    for (const entry of isPassed ? [] : chunkEntries(store, key)) {
      const [kind, at, text] = entry
      const timed = isTimed(entry, now)
      const twin = entries[index++ - start]
      if (twin && (twin[0] !== kind || twin[2] !== text || !(twin[3] || (timed && twin[1] === at)))) return undefined
      if (twin && twin[4] !== entry[4]) return undefined
      if (after) prompts -= Number(twin?.[0] === 'prompt')
      if (after || twin) continue
      prompts += Number(kind === 'prompt')
      until = Math.max(until, timed ? at : Number.MAX_SAFE_INTEGER)
      if (isAsked(entry)) first ??= entry
    }
  }
  if (range && range[1] !== index) return undefined
  const added = entries.slice(index - start)
  const absent: FragmentSummary['absent'] = end < index ? { ranges: [[end, index]], until } : undefined
  const facts = { prompts, absent, ...(!after && first && beginning(first)) }
  return { ...appendedText(store, fragment, added), facts, added: addedOf(added) }
}

export const isAsked = ([kind, , text]: Entry): boolean => kind === 'prompt' && text !== ''
export const beginning = ([, askedAt, text]: Entry): Pick<FragmentSummary, 'firstPrompt' | 'askedAt'> => ({
  firstPrompt: storable(text, LIMITS.firstPromptChars),
  askedAt,
})

export function addedOf(entries: [kind: EntryKind, at: number, ...unknown[]][]): Added | undefined {
  if (entries.length === 0) return undefined
  return {
    from: entries.reduce((least, [, at]) => Math.min(least, at), Number.POSITIVE_INFINITY),
    prompts: entries.flatMap(([kind, at]) => (kind === 'prompt' ? Math.round(at) : [])),
  }
}

/**
 * Adds what only another copy has, to a fragment or to none. `folder` is that copy's, and the fragment's from now on.
 */
export function joinedText(
  store: Store,
  fragment: Stored | undefined,
  { items, folder }: { items: Item[]; folder: string | undefined },
  now: number,
): Revision {
  const stored = fragment ? storedItems(store, fragment.key, now) : []
  const united = unite(rebasedItems(stored, fragment?.summary.cwd, folder, now), items, 'store')
  const isAbsent = absentFrom(fragment?.summary)
  let index = 0
  return revision(stored, united, ({ isKnown }) => !isKnown || isAbsent(index++))
}

function absentFrom(summary: FragmentSummary | undefined): (index: number) => boolean {
  const ranges = summary?.absent?.ranges ?? []
  return (index) => ranges.some(([start, end]) => index >= start && index < end)
}

function revision(known: StoredItem[], united: United[], isAbsent: (each: United) => boolean): Revision {
  const items = united.map(({ item }) => item)
  const ranges: [number, number][] = []
  let until = 0
  let [place, prompts] = [0, 0]
  for (const each of united) {
    const { timed, at, kind, whole } = each.item
    const [start, last] = [place, ranges.at(-1)]
    place += whole?.entries ?? 1
    prompts += whole?.prompts ?? Number(kind === 'prompt')
    if (!isAbsent(each)) continue
    if (last?.[1] === start) last[1] = place
    else ranges.push([start, place])
    until = Math.max(until, timed ? at : Number.MAX_SAFE_INTEGER)
  }
  const first = items.find(({ kind, chars }) => kind === 'prompt' && chars > 0)
  const facts = {
    prompts,
    ...(first && beginning(first.entry())),
    absent: ranges.length > 0 ? { ranges, until } : undefined,
  }
  const added = addedOf(united.filter(({ isKnown }) => !isKnown).map(({ item }) => [item.kind, item.at]))
  return { ...laidOut(known, items), facts, added }
}

function laidOut(known: StoredItem[], items: Item[]): TextUpdate {
  const starts = new Map<Item | undefined, number>(known.flatMap((item, at) => (item.index === 0 ? [[item, at]] : [])))
  /** The stored chunk that begins at this item, if all of it follows unchanged. */
  const chunkAt = (at: number): StoredItem['chunk'] | undefined => {
    const start = starts.get(items[at]) ?? -1
    const chunk = known[start]?.chunk
    const isWhole = chunk && known.slice(start, start + chunk.entries).every((item, n) => item === items[at + n])
    return isWhole ? chunk : undefined
  }
  const update: TextUpdate = { layout: [], chunks: [] }
  let [pending, chars] = [[] as Entry[], 0]
  const flush = (): void => {
    const { layout, chunks } = replacedText(pending)
    update.layout.push(...layout)
    update.chunks.push(...chunks)
    ;[pending, chars] = [[], 0]
  }
  for (let at = 0; at < items.length; ) {
    const chunk = chunkAt(at)
    const next = at + (chunk?.entries ?? 1)
    const isUnread = items[at]?.whole !== undefined
    if (chunk && (isUnread || chunk.chars >= SMALL_CHUNK_CHARS || next === items.length || chunkAt(next))) {
      flush()
      update.layout.push(chunk.key)
    } else {
      for (const item of items.slice(at, next)) {
        pending.push(item.entry())
        chars += item.chars
      }
      if (chars >= CHUNK_CHARS) flush()
    }
    at = next
  }
  flush()
  return update
}
