// Reads what is new in one source. It writes nothing itself, so it runs the same on a worker as on the main thread.

import type { Emit, Format } from '../clients/client.ts'
import { messageOf } from '../core/errors.ts'
import type { PartUpdate } from '../store/batch.ts'
import { StoreFailure } from '../store/failures.ts'
import {
  type SourceProgress,
  type SourceRef,
  type StoredSource,
  storedSource,
  transcriptsOfSource,
} from '../store/sources.ts'
import { decoded, type Store } from '../store/store.ts'
import { isMissing } from '../system/files.ts'
import { NeedsRoom } from '../system/large-input.ts'
import { MountDown } from '../system/mounts/guard.ts'
import { Drafts } from './drafts.ts'
import { readLines } from './read-lines.ts'
import { formatOf } from './roots.ts'
import { type Stamped, stampNow } from './stamp.ts'
import { metered, weighted } from './steps.ts'

export interface Reading {
  source: SourceRef
  /** The revision of the source's row that this builds on. */
  revision: number
  /** Null for a file that is gone. */
  progress: SourceProgress | null
  updates: PartUpdate[]
  /** It was given up, and says nothing: the source is for `readInSteps`. */
  needsRoom?: true
}

/** Errors of the moment: the file is tried again even though it has not changed. */
const PASSING = /\b(EMFILE|ENFILE|EAGAIN|EBUSY|EINTR|ENOMEM|EIO|EACCES|EPERM)\b|database is locked/
/** The stamp of a file to try again at the next look. */
const RETRY = 'retry'
/** The cursor of a forgotten session's own file, which is read no further: a reader's state holds text. */
const FORGOTTEN = '"forgotten"'

export function charsIn({ updates }: Reading): number {
  let sum = 0
  for (const { chars, postings } of updates.flatMap(({ chunks }) => chunks)) {
    sum += weighted(
      chars,
      postings.reduce((all, words) => all + words.length, 0),
    )
  }
  return sum
}

export function readSource(store: Store, source: SourceRef): Reading {
  return store.read(() => readInSteps(store, source))
}

/**
 * Has `save` store the text as it comes, and gives the last step. The reading is given up if `save` is absent or refuses.
 * One that is cut short between steps is begun again.
 */
export function readInSteps(store: Store, source: SourceRef, save?: (step: Reading) => boolean): Reading {
  let stored = storedSource(store, source)
  const reading = (): Reading => ({ source, revision: stored?.revision ?? 0, progress: null, updates: [] })
  const step = (progress: SourceProgress, updates: () => PartUpdate[]): StoredSource | undefined => {
    const { revision } = reading()
    if (!save?.({ source, revision, progress, updates: updates() })) throw new NeedsRoom()
    const saved = storedSource(store, source)
    stored = saved && { ...saved, revision: revision + 1, generation: progress.generation }
    return stored
  }
  let stamp = RETRY
  try {
    const format = formatOf(source)
    // Taken before reading, so that whatever is added meanwhile counts as new the next time.
    const stamped = stampNow(source.path, format)
    if (!stamped || !format) return reading()
    stamp = stamped.stamp
    const read = readFormat(store, source, format, stored, stamped, step)
    return { ...reading(), ...read }
  } catch (error) {
    if (error instanceof StoreFailure) throw error
    if (error instanceof NeedsRoom) return { ...reading(), needsRoom: true }
    if (isMissing(error)) return reading()
    const { cursor = null, generation = 0, damaged = 0 } = stored ?? {}
    const message = messageOf(error)
    const isPassing = PASSING.test(message) || error instanceof MountDown
    return { ...reading(), progress: { stamp: isPassing ? RETRY : stamp, cursor, generation, damaged, error: message } }
  }
}

/** Stores what was read so far, and gives the source's row after that. */
type Step = (progress: SourceProgress, updates: () => PartUpdate[]) => StoredSource | undefined

function readFormat(
  store: Store,
  { client, path }: SourceRef,
  format: Format,
  stored: StoredSource | undefined,
  { stamp, bytes, modifiedAt }: Stamped,
  step: Step,
): Pick<Reading, 'progress' | 'updates'> {
  const earlier = decoded(() => JSON.parse(stored?.cursor ?? 'null')) ?? undefined
  let drafts = new Drafts(store, client, { source: stored, continues: false, modifiedAt })
  const progress: SourceProgress = {
    stamp,
    cursor: null,
    generation: (stored?.generation ?? 0) + 1,
    damaged: 0,
    error: null,
  }
  const forgotten = { progress: { ...progress, cursor: FORGOTTEN }, updates: [] }
  if (stored?.cursor === FORGOTTEN) return forgotten
  const { emit, isFull } = metered(
    (part, event) => drafts.emit(part, event),
    () => {
      // Going on from a line's old place would add this step's text again. A snapshot replaces what it repeats.
      const cursor = format.kind === 'snapshot' ? (stored?.cursor ?? null) : null
      const source = step({ ...progress, stamp: null, cursor }, () => drafts.updates())
      drafts = new Drafts(store, client, { source, continues: true, modifiedAt })
    },
  )

  if (format.kind === 'snapshot') {
    const state = earlier ? earlier.state : format.start(path)
    const holds = (ids: Set<string>): void => {
      for (const [session, wasDeleted] of stored ? transcriptsOfSource(store, stored.key) : []) {
        const deleted = !ids.has(session)
        if (deleted !== Boolean(wasDeleted)) emit({ session, role: 'catalog' }, { type: 'context', deleted })
      }
    }
    if (format.read(path, state, emit, holds, isFull) === 'more') progress.stamp = null
    progress.cursor = JSON.stringify({ state })
  } else {
    const begin = (continues: boolean): Emit => {
      if (continues && stored) {
        drafts = new Drafts(store, client, { source: stored, continues, modifiedAt })
        progress.generation = stored.generation
        progress.damaged = stored.damaged
      }
      return emit
    }
    // A file that has changed and kept its size was edited, perhaps where its fingerprint has no sample.
    const wasEdited = stored?.stamp !== stamp && Number.parseInt(stored?.stamp ?? '', 10) === bytes
    const start = (): unknown =>
      format.start(path, stored && transcriptsOfSource(store, stored.key).at(-1)?.[0], earlier?.state)
    const from = wasEdited ? undefined : earlier
    const { cursor, damaged, finished } = readLines(path, { ...format, start }, from, begin, isFull)
    if (!format.shared && drafts.areForgotten()) return forgotten
    progress.cursor = JSON.stringify(cursor)
    progress.damaged += damaged
    if (!finished) progress.stamp = null
  }
  return { progress, updates: drafts.updates() }
}
