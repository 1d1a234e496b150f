// A correction is a newer reader's first read of a file that an older one read. It may replace the older text only as
// far as the file still has the records that the text came from, which is decided here.
import { closeSync, openSync } from 'node:fs'
import type { Format } from '../../clients/client.ts'
import type { FragmentRef } from '../../model/events.ts'
import type { FragmentSummary, PendingFragment } from '../../model/fragment.ts'
import type { StoredFragment } from '../store/fragments.ts'
import { isSameStretch } from '../store/misread.ts'
import { type Correction, type SourceProgress, type StoredSource, sizeIn } from '../store/sources.ts'
import type { Store } from '../store/store.ts'
import type { FileStat } from './changes.ts'
import type { Fingerprint } from './read-lines.ts'
import { stillFits } from './read-lines.ts'

/** Null unless this read begins a correction, or continues one. */
export function correctionOf(
  path: string,
  stored: StoredSource | undefined,
  fingerprint: Fingerprint | undefined,
  stat: FileStat,
  readerVersion: number,
): Correction | null {
  if (!stored) return null
  const pending: Correction | null = JSON.parse(stored.correction ?? 'null')
  if (!pending && stored.reader >= readerVersion) return null
  const { generation, damaged } = pending ?? stored
  // After a failure, the signature is not that of what was read.
  const lastIntact = stored.error ? null : pending ? pending.intactAt : stored.signature
  const isIntact =
    lastIntact === stat.signature ||
    (lastIntact !== null && fingerprint !== undefined && !wasEdited(stored, stat) && hasOnlyGrown(path, fingerprint))
  return { generation, damaged, intactAt: isIntact ? stat.signature : null }
}

/** Whether a correction has read every record that the stored fragment came from. */
export function hasAllRecords(
  store: Store,
  { correction, kind }: { correction?: Correction | null; kind?: Format['kind'] },
  { role }: FragmentRef,
  read: PendingFragment,
  stored: StoredFragment,
): boolean {
  // A history keeps no track of what its file has lost.
  if (!correction || role === 'history') return false
  if (correction.intactAt !== null && (kind === 'snapshot' || stored.generation === correction.generation)) return true
  // A database changes with any of its sessions, and a file's signature when it is only copied or touched.
  return isSameStretch(store, stored, read.summary, read.entries)
}

/** When a summary is replaced, the user's own title is kept: it may come from a record that the file has lost. */
export function withUsersTitle(read: FragmentSummary, { title, titleByUser }: FragmentSummary): FragmentSummary {
  return titleByUser && !read.titleByUser ? { ...read, title, titleByUser } : read
}

/** The progress to store after a failed read. If a newer reader failed, it starts from the beginning next time. */
export function progressKept(
  stored: StoredSource | undefined,
  reader: number,
): Omit<SourceProgress, 'signature' | 'error'> {
  const { cursor = null, generation = 0, damaged = 0, correction = null, parseReport = null } = stored ?? {}
  if (!stored || stored.reader === reader) return { cursor, generation, damaged, reader, correction, parseReport }
  const pending: Correction | null = stored.reader < reader ? { generation, damaged, intactAt: null } : null
  return {
    cursor: null,
    generation,
    damaged,
    reader,
    correction: pending && JSON.stringify(pending),
    parseReport: null,
  }
}

/** A file that has changed and kept its size was edited, perhaps where its fingerprint has no sample. */
export function wasEdited(stored: StoredSource | undefined, { signature, bytes }: FileStat): boolean {
  return stored?.signature !== signature && sizeIn(stored?.signature) === bytes
}

function hasOnlyGrown(path: string, fingerprint: Fingerprint): boolean {
  if (fingerprint.length === 0) return false
  const file = openSync(path, 'r')
  try {
    return stillFits(fingerprint, file)
  } finally {
    closeSync(file)
  }
}
