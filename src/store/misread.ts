// Takes out what an older reader made of records that a newer one reads otherwise. Only text that is known to have
// come from records still in the file is touched: what the file has lost stays, right or wrong.
import { type Entry, isPrompt, type Summary } from '../core/part.ts'
import type { Batch } from './batch.ts'
import { chunkEntries, chunksOf, packChunks } from './chunks.ts'
import { summaryFrom } from './parts.ts'
import type { Correction } from './sources.ts'
import type { Store } from './store.ts'
import { beginning, isAsked, type TextUpdate } from './text.ts'

type Row = { key: number; session: number; summary: string }

/** When the source was read to its end in `generation`: what that reading did not give again was misread. */
export function dropMisreadEntries(store: Store, batch: Batch, source: number, generation: number): void {
  const sql = `SELECT key, session, summary FROM parts
    WHERE source = ? AND generation = ? AND summary ->> 'lostUntil' IS NOT NULL`
  for (const { key, session, summary: text } of store.all<Row>(sql, source, generation)) {
    const { lostUntil = 0, ...summary } = summaryFrom(text)
    const revised = summary.absent && withoutMisread(store, key, summary, lostUntil)
    batch.revisePart(session, key, revised?.summary ?? summary, revised?.text)
  }
}

/** The conversations that the older reader found in an unchanged file, and the newer one does not. */
export function dropMisreadParts(store: Store, batch: Batch, source: number, { generation }: Correction): void {
  const sql = `SELECT key, session FROM parts WHERE source = ? AND generation = ?
    AND role IN ('transcript', 'subagent') AND summary ->> 'absent' IS NULL`
  for (const { key, session } of store.all<Row>(sql, source, generation)) batch.removePart(session, key)
}

function withoutMisread(
  store: Store,
  part: number,
  summary: Summary,
  lostUntil: number,
): { summary: Summary; text: TextUpdate } {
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
  for (const { key } of chunksOf(store, part)) {
    const entries = chunkEntries(store, key)
    const left = entries.filter(isKept)
    const chunks = left.length < entries.length ? packChunks(left) : undefined
    text.layout.push(...(chunks?.map(() => null) ?? [key]))
    text.chunks.push(...(chunks ?? []))
  }
  const absent = ranges.length > 0 ? { ranges, until: lostUntil } : undefined
  // A first prompt that is no entry is the reader's word, and stands.
  const asked = first ? beginning(first) : summary.prompts > 0 && { firstPrompt: undefined, askedAt: undefined }
  return { summary: { ...summary, prompts, absent, ...asked }, text }
}
