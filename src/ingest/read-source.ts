// Reads what is new in one source. It writes nothing, so it runs the same on a worker as on the main thread.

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
import { MountDown } from '../system/mounts/guard.ts'
import { Drafts } from './drafts.ts'
import { readLines } from './read-lines.ts'
import { formatOf } from './roots.ts'
import { type Stamped, stampNow } from './stamp.ts'

export interface Reading {
  source: SourceRef
  /** The revision of the source's row that this builds on. */
  revision: number
  /** Null for a file that is gone. */
  progress: SourceProgress | null
  updates: PartUpdate[]
}

/** Errors of the moment: the file is tried again even though it has not changed. */
const PASSING = /\b(EMFILE|ENFILE|EAGAIN|EBUSY|EINTR|ENOMEM|EIO|EACCES|EPERM)\b|database is locked/
/** The stamp of a file to try again at the next look. */
const RETRY = 'retry'

export function readSource(store: Store, source: SourceRef): Reading {
  return store.read(() => {
    const stored = storedSource(store, source)
    const reading = { source, revision: stored?.revision ?? 0, progress: null, updates: [] }
    let stamp = RETRY
    try {
      const format = formatOf(source)
      // Taken before reading, so that whatever is added meanwhile counts as new the next time.
      const stamped = stampNow(source.path, format)
      if (!stamped || !format) return reading
      stamp = stamped.stamp
      return { ...reading, ...readFormat(store, source, format, stored, stamped) }
    } catch (error) {
      if (error instanceof StoreFailure) throw error
      if (isMissing(error)) return reading
      const { cursor = null, generation = 0, damaged = 0 } = stored ?? {}
      const message = messageOf(error)
      return {
        ...reading,
        progress: {
          stamp: PASSING.test(message) || error instanceof MountDown ? RETRY : stamp,
          cursor,
          generation,
          damaged,
          error: message,
        },
      }
    }
  })
}

function readFormat(
  store: Store,
  { client, path }: SourceRef,
  format: Format,
  stored: StoredSource | undefined,
  { stamp, modifiedAt }: Stamped,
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

  if (format.kind === 'snapshot') {
    const state = earlier ? earlier.state : format.start(path)
    const holds = (ids: Set<string>): void => {
      for (const [session, wasDeleted] of stored ? transcriptsOfSource(store, stored.key) : []) {
        const deleted = !ids.has(session)
        if (deleted !== Boolean(wasDeleted)) drafts.emit({ session, role: 'catalog' }, { type: 'context', deleted })
      }
    }
    if (format.read(path, state, drafts.emit, holds) === 'more') progress.stamp = null
    progress.cursor = JSON.stringify({ state })
  } else {
    const { cursor, damaged, finished } = readLines(path, format, earlier, (continues): Emit => {
      if (continues && stored) {
        drafts = new Drafts(store, client, { source: stored, continues, modifiedAt })
        progress.generation = stored.generation
        progress.damaged = stored.damaged
      }
      return drafts.emit
    })
    progress.cursor = JSON.stringify(cursor)
    progress.damaged += damaged
    if (!finished) progress.stamp = null
  }
  return { progress, updates: drafts.updates() }
}
