// Removes what an older reader made of records that a newer one reads differently. Only text that is known to come from
// records still in the file is touched: what the file has lost stays, right or wrong.
import { digestOf } from '../../model/conversation/item.ts'
import { type Entry, type FragmentSummary, isPrompt } from '../../model/fragment.ts'
import type { Fragment } from '../../model/merge.ts'
import { chunkEntries, chunksOf, entriesBackwards, packChunks } from './chunks.ts'
import { summaryFrom } from './fragments.ts'
import type { Correction } from './sources.ts'
import type { Store } from './store.ts'
import { beginning, isAsked, type TextUpdate } from './text.ts'

/** What is needed of a `Batch`. */
interface Reviser {
  reviseFragment(session: number, fragment: number, summary: FragmentSummary, text?: TextUpdate): void
  removeFragment(session: number, fragment: number): void
}

type Row = { key: number; session: number; summary: string }

/** Call it once the source is read to its end in `generation`: whatever that read did not produce again was misread. */
export function dropMisreadEntries(store: Store, batch: Reviser, source: number, generation: number): void {
  const sql = `SELECT key, session, summary FROM parts
    WHERE source = ? AND generation = ? AND summary ->> 'lostUntil' IS NOT NULL`
  for (const { key, session, summary: text } of store.all<Row>(sql, source, generation)) {
    const { lostUntil = 0, ...summary } = summaryFrom(text)
    const revised = summary.absent && withoutMisread(store, key, summary, lostUntil)
    batch.reviseFragment(session, key, revised?.summary ?? summary, revised?.text)
  }
}

/** Removes the conversations that the older reader found in an unchanged file, and the newer one does not. */
export function dropMisreadFragments(store: Store, batch: Reviser, source: number, { generation }: Correction): void {
  const sql = `SELECT key, session FROM parts WHERE source = ? AND generation = ?
    AND role IN ('transcript', 'subagent') AND summary ->> 'absent' IS NULL`
  for (const { key, session } of store.all<Row>(sql, source, generation)) batch.removeFragment(session, key)
}

/**
 * Whether a new read covers the same conversation as a stored fragment, whatever became of the file's bytes: it spans
 * the same time, and has every reply. Reader versions differ on prompts, and hardly ever on replies.
 */
export function isSameStretch(
  store: Store,
  stored: Pick<Fragment, 'key' | 'summary'>,
  read: FragmentSummary,
  entries: Iterable<Entry>,
): boolean {
  const { startedAt, updatedAt } = stored.summary
  if (updatedAt === 0 || read.updatedAt !== updatedAt || read.startedAt > startedAt) return false
  const [before, now] = [repliesIn(entriesBackwards(store, stored.key)), repliesIn(entries)]
  return before.size > 0 && [...before].every(([reply, count]) => count <= (now.get(reply) ?? 0))
}

/** Whether a fragment whose file has moved is only an older read of what `copy` has. */
export function isSuperseded(store: Store, moved: Fragment, copy: Fragment): boolean {
  const { absent, titleByUser } = moved.summary
  if (moved.source.readerVersion >= copy.source.readerVersion || absent) return false
  if (titleByUser && !copy.summary.titleByUser) return false
  return isSameStretch(store, moved, copy.summary, entriesBackwards(store, copy.key))
}

function repliesIn(entries: Iterable<Entry>): Map<string, number> {
  const counts = new Map<string, number>()
  for (const [kind, , text] of entries) {
    if (kind !== 'reply') continue
    const digest = digestOf(kind, text)
    counts.set(digest, (counts.get(digest) ?? 0) + 1)
  }
  return counts
}

function withoutMisread(
  store: Store,
  fragment: number,
  summary: FragmentSummary,
  lostUntil: number,
): { summary: FragmentSummary; text: TextUpdate } {
  const text: TextUpdate = { layout: [], chunks: [] }
  const ranges: [number, number][] = []
  let [index, kept, prompts] = [0, 0, 0]
  let first: Entry | undefined
  const isKept = (entry: Entry): boolean => {
    const place = index++
    if (summary.absent?.ranges.some(([start, end]) => place >= start && place < end)) {
      if (entry[1] > lostUntil) return false
      const last = ranges.at(-1)
      if (last?.[1] === kept) last[1]++
      else ranges.push([kept, kept + 1])
    }
    kept++
    prompts += Number(isPrompt(entry))
    if (isAsked(entry)) first ??= entry
    return true
  }
  for (const { key } of chunksOf(store, fragment)) {
    const entries = chunkEntries(store, key)
    const left = entries.filter(isKept)
    const chunks = left.length < entries.length ? packChunks(left) : undefined
    text.layout.push(...(chunks?.map(() => null) ?? [key]))
    text.chunks.push(...(chunks ?? []))
  }
  const absent = ranges.length > 0 ? { ranges, until: lostUntil } : undefined
  // A first prompt that came from the reader's context event, and not from an entry, is kept.
  const asked = first ? beginning(first) : summary.prompts > 0 && { firstPrompt: undefined, askedAt: undefined }
  return { summary: { ...summary, prompts, absent, ...asked }, text }
}
