// An item is an entry prepared for matching. Its text is loaded on demand: a conversation can be larger than memory.

import type { Subkind } from '../events.ts'
import type { Entry, EntryKind } from '../fragment.ts'
import { hashOf } from '../hash.ts'
import { absolute, shortened } from '../paths.ts'
import { MASK } from '../secrets/values.ts'
import { isPossible } from '../time.ts'

export interface Item {
  kind: EntryKind
  subkind: Subkind | undefined
  at: number
  /** False when the time is an estimate, which differs from one read to the next. */
  timed: boolean
  /** The same for entries of the same kind and text. */
  digest: string
  chars: number
  masked: boolean
  /** Set on an item that stands for a whole stored chunk, which matches nothing and stays as it is. */
  whole?: Record<'entries' | 'prompts', number | null>
  entry(): Entry
}

export function isTimed([, at, , estimated]: Entry, now: number): boolean {
  return !estimated && isPossible(at, now)
}

export function itemOf(read: Entry, now: number, entry: () => Entry): Item {
  const [kind, at, text, , subkind] = read
  const timed = isTimed(read, now)
  return {
    kind,
    subkind,
    at,
    timed,
    digest: digestOf(kind, text),
    chars: text.length,
    masked: text.includes(MASK),
    entry,
  }
}

export function itemsOf(entries: Entry[], now: number): Item[] {
  return entries.map((entry) => itemOf(entry, now, () => entry))
}

export function digestOf(kind: EntryKind, text: string): string {
  return [kind, text.length, ...hashOf(text)].join()
}

const textOf = (item: Item): string => item.entry()[2]

export const isCommand = (item: Item): boolean => item.kind === 'prompt' && /^\/[\w:/-]+(?:\s|$)/.test(textOf(item))

/** Whether `whole` is `start` with more streamed after it. A prompt grows only by whole blocks. */
export function grewInto(start: Item, whole: Item): boolean {
  if (start.chars >= whole.chars || (start.kind !== 'reply' && start.kind !== 'prompt')) return false
  return textOf(whole).startsWith(start.kind === 'prompt' && start.chars > 0 ? `${textOf(start)}\n` : textOf(start))
}

/**
 * Whether two different texts can be one entry: read at two moments of streaming, masked by two versions of the rules,
 * or a path relative to two folders.
 */
export function areVersions(a: Item, b: Item): boolean {
  if (a.kind !== b.kind) return false
  if (a.kind === 'file') return isTailOf(a, b) || isTailOf(b, a)
  return grewInto(a, b) || grewInto(b, a) || isMaskedFrom(a, b) || isMaskedFrom(b, a)
}

const isTailOf = (tail: Item, path: Item): boolean =>
  ['/', '\\'].some((slash) => textOf(path).endsWith(slash + textOf(tail)))

function isMaskedFrom(masked: Item, other: Item): boolean {
  if (!masked.masked) return false
  const pieces = textOf(masked).split(MASK)
  // Masks move the place where a long text is cut.
  const isCut = pieces.at(-1)?.endsWith('…') || textOf(other).endsWith('…')
  return fitsPieces(textOf(other), isCut ? [...pieces.slice(0, -1), ''] : pieces)
}

/** Whether `text` is two or more `pieces` in order, with anything between them. */
export function fitsPieces(text: string, pieces: string[]): boolean {
  const [first = '', last = ''] = [pieces[0], pieces.at(-1)]
  if (!text.startsWith(first)) return false
  let from = first.length
  for (const piece of pieces.slice(1, -1)) {
    const at = text.indexOf(piece, from)
    if (at < 0) return false
    from = at + piece.length
  }
  return text.endsWith(last) && text.length - last.length >= from
}

/** A key that only certain duplicates share. Undefined when the time is an estimate. */
export function timeAndText({ timed, at, digest }: Item): string | undefined {
  return timed ? `${at} ${digest}` : undefined
}

/** Groups by key, and leaves out those with none. */
export function grouped<Each>(all: Each[], keyOf: (each: Each) => string | undefined): Map<string | undefined, Each[]> {
  const groups = new Map<string | undefined, Each[]>()
  for (const each of all) {
    const key = keyOf(each)
    if (key !== undefined && !groups.get(key)?.push(each)) groups.set(key, [each])
  }
  return groups
}

type Folder = string | undefined

/**
 * A written file's path is stored relative to its fragment's folder, and two reads of a file may disagree on that
 * folder: if the file has lost its head, the folder comes from a later record, which follows `cd` in the agent's shell.
 */
export function rebased(entry: Entry, from: Folder, to: Folder): Entry {
  if (entry[0] !== 'file') return entry
  // Also when the folders are equal: a path is absolute if it was read before the record that names the folder.
  return entry.with(2, shortened(to, from === to ? entry[2] : absolute(from, entry[2]))) as Entry
}

export function rebasedItems<Each extends Item>(items: Each[], from: Folder, to: Folder, now: number): Each[] {
  if (from === to) return items
  return items.map((item) => {
    if (item.kind !== 'file') return item
    const entry = rebased(item.entry(), from, to)
    return { ...item, ...itemOf(entry, now, () => entry) }
  })
}
