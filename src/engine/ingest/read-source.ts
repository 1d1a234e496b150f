// Reads what is new in one source. It writes nothing itself, so it runs the same on a worker as on the main thread.
import type { Emit, LineFormat, LineParser, SnapshotFormat, SnapshotParser } from '../../clients/client.ts'
import { messageOf } from '../../model/errors.ts'
import { isFileEvent, type SessionEvent } from '../../model/events.ts'
import { LIMITS } from '../../model/limits.ts'
import { addToReport, mergedReports, type ParseReport } from '../../model/parse-report.ts'
import { isMissing } from '../../system/files.ts'
import { NeedsRoom } from '../../system/large-input.ts'
import { MountDown } from '../../system/mounts/guard.ts'
import type { FragmentUpdate } from '../store/batch.ts'
import { StoreFailure } from '../store/failures.ts'
import {
  type Correction,
  FORGOTTEN,
  type SourceProgress,
  type SourceRef,
  type StoredSource,
  storedSource,
  transcriptsOfSource,
} from '../store/sources.ts'
import { decoded, type Store } from '../store/store.ts'
import type { FileStat } from './changes.ts'
import { fileStat } from './changes.ts'
import { correctionOf, progressKept, wasEdited } from './correction.ts'
import { PendingFragments } from './pending-fragments.ts'
import { readLines } from './read-lines.ts'
import { formatOf, READER_VERSIONS } from './roots.ts'

export interface ReadResult {
  source: SourceRef
  /** The revision of the source's row that this builds on. */
  revision: number
  /** Null for a file that is gone. */
  progress: SourceProgress | null
  updates: FragmentUpdate[]
  /** Set when the fragments of its generation are complete, and replace what an older reader made of them. */
  corrects?: Correction | undefined
  /** The read was abandoned because it needs too much memory. The source must go through `readInSteps`. */
  needsRoom?: true
}

/** Transient errors: the file is tried again even though it has not changed. */
const TRANSIENT = /\b(EMFILE|ENFILE|EAGAIN|EBUSY|EINTR|ENOMEM|EIO|EACCES|EPERM)\b|database is locked/
/** The signature stored for a file that the next scan must try again. */
const RETRY = 'retry'

export function charsIn({ updates }: ReadResult): number {
  let sum = 0
  for (const { chars, postings } of updates.flatMap(({ chunks }) => chunks)) {
    sum += weighted(
      chars,
      postings.reduce((all, words) => all + words.length, 0),
    )
  }
  for (const { head, lines } of updates.flatMap(({ work }) => work.blocks)) sum += head.length + lines.length
  return sum
}

export type LoadedFormat = (LineFormat & LineParser) | (SnapshotFormat & SnapshotParser)

/** Separate from the read, since a parser that cannot be imported is no fault of the file. */
export async function loadFormat(source: SourceRef): Promise<LoadedFormat | undefined> {
  const format = formatOf(source)
  if (format?.kind === 'lines') return { ...format, ...(await format.parser()) }
  return format && { ...format, ...(await format.parser()) }
}

export async function readSource(store: Store, source: SourceRef): Promise<ReadResult> {
  const format = await loadFormat(source)
  return store.read(() => readInSteps(store, source, format))
}

/**
 * Reads a source in bounded memory: `save` stores the text a step at a time, and the last step is returned. The read is
 * abandoned if a step is needed and `save` is absent or refuses. One that is cut short between steps starts again.
 */
export function readInSteps(
  store: Store,
  source: SourceRef,
  format: LoadedFormat | undefined,
  save?: (step: ReadResult) => boolean,
): ReadResult {
  let stored = storedSource(store, source)
  const result = (): ReadResult => ({ source, revision: stored?.revision ?? 0, progress: null, updates: [] })
  const step = (progress: SourceProgress, updates: () => FragmentUpdate[]): StoredSource | undefined => {
    const { revision } = result()
    if (!save?.({ source, revision, progress, updates: updates() })) throw new NeedsRoom()
    const saved = storedSource(store, source)
    stored = saved && { ...saved, revision: revision + 1, generation: progress.generation }
    return stored
  }
  let signature = RETRY
  try {
    // Taken before reading, so that whatever is added meanwhile counts as new the next time.
    const stat = fileStat(source.path, format)
    if (!stat || !format) return result()
    signature = stat.signature
    const read = readFormat(store, source, format, stored, stat, step)
    return { ...result(), ...read }
  } catch (error) {
    if (error instanceof StoreFailure) throw error
    if (error instanceof NeedsRoom) return { ...result(), needsRoom: true }
    if (isMissing(error)) return result()
    const message = messageOf(error)
    const isTransient = TRANSIENT.test(message) || error instanceof MountDown
    const kept = progressKept(stored, READER_VERSIONS[source.client] ?? 0)
    return { ...result(), progress: { ...kept, signature: isTransient ? RETRY : signature, error: message } }
  }
}

/** Stores what was read so far, and gives the source's row after that. */
type Step = (progress: SourceProgress, updates: () => FragmentUpdate[]) => StoredSource | undefined

function readFormat(
  store: Store,
  { client, path }: SourceRef,
  format: LoadedFormat,
  stored: StoredSource | undefined,
  stat: FileStat,
  step: Step,
): Pick<ReadResult, 'progress' | 'updates' | 'corrects'> {
  const { signature, modifiedAt } = stat
  const reader = READER_VERSIONS[client] ?? 0
  const [last, lastReport] = decoded(() => [
    JSON.parse(stored?.cursor ?? 'null'),
    JSON.parse(stored?.parseReport ?? '{}'),
  ])
  // Another version's state means nothing to this reader.
  const earlier = (stored?.reader === reader && last) || undefined
  const correction = correctionOf(path, stored, last?.fingerprint, stat, reader)
  const pendingOn = (source: StoredSource | undefined, continues: boolean): PendingFragments =>
    new PendingFragments(store, client, { source, continues, modifiedAt, correction, kind: format.kind, path })
  let pendingFragments = pendingOn(stored, false)
  const progress: SourceProgress = {
    signature,
    cursor: null,
    generation: (stored?.generation ?? 0) + 1,
    damaged: 0,
    error: null,
    reader,
    correction: null,
    parseReport: null,
  }
  const forgotten = { progress: { ...progress, cursor: FORGOTTEN }, updates: [] }
  if (stored?.cursor === FORGOTTEN) return forgotten
  const unfinished = { signature: null, correction: correction && JSON.stringify(correction) }
  let parseReport: ParseReport = {}
  const { emit, isFull } = metered(
    (fragment, event) =>
      isFileEvent(event) ? addToReport(parseReport, event) : pendingFragments.emit(fragment, event),
    () => {
      // Continuing a file of lines from its old cursor would add this step's text again. A snapshot replaces what it
      // repeats.
      const cursor = format.kind === 'snapshot' && earlier ? JSON.stringify(earlier) : null
      const kept = { ...unfinished, cursor, parseReport: stored?.parseReport ?? null }
      pendingFragments = pendingOn(
        step({ ...progress, ...kept }, () => pendingFragments.updates()),
        true,
      )
    },
  )

  let isFinished: boolean
  if (format.kind === 'snapshot') {
    const state = earlier ? earlier.state : format.start(path)
    const holds = (ids: Set<string>): void => {
      for (const [session, wasDeleted] of stored ? transcriptsOfSource(store, stored.key) : []) {
        const deleted = !ids.has(session)
        if (deleted !== Boolean(wasDeleted)) emit({ session, role: 'catalog' }, { type: 'context', deleted })
      }
    }
    isFinished = format.read(path, state, emit, holds, isFull) !== 'more'
    progress.cursor = JSON.stringify({ state })
    if (earlier && format.companions) parseReport = mergedReports(parseReport, lastReport)
  } else {
    const begin = (continues: boolean): Emit => {
      if (continues && stored) {
        pendingFragments = pendingOn(stored, continues)
        progress.generation = stored.generation
        progress.damaged = stored.damaged
        parseReport = lastReport
      }
      return emit
    }
    const start = (): unknown =>
      format.start(path, stored && transcriptsOfSource(store, stored.key).at(-1)?.[0], earlier?.state)
    const from = wasEdited(stored, stat) ? undefined : earlier
    const { cursor, damaged, finished } = readLines(path, { ...format, start }, from, begin, isFull)
    if (!format.shared && pendingFragments.areForgotten()) return forgotten
    progress.cursor = JSON.stringify(cursor)
    progress.damaged += damaged
    isFinished = finished
  }
  if (Object.keys(parseReport).length > 0) progress.parseReport = JSON.stringify(parseReport)
  // A line that only the newer reader fails on is no sign that the older one misread it.
  const isComplete = (isFinished || format.kind === 'snapshot') && progress.damaged <= (correction?.damaged ?? 0)
  return {
    progress: isFinished ? progress : { ...progress, ...unfinished },
    updates: pendingFragments.updates(),
    corrects: (isComplete && correction) || undefined,
  }
}

/** A read holds its text in memory until that is stored. One that can stop and continue later stops at this much. */
const FULL_CHARS = 2_500_000
/** Any other read has what it holds stored, as a step, at this much. */
const STEP_CHARS = 4_000_000
/** The memory that an event takes beside its text. */
const EVENT_CHARS = 40

interface Meter {
  emit: Emit
  isFull(): boolean
}

/** Passes events on to `emit`, and calls `step` whenever those since the last call are too many to hold. */
function metered(emit: Emit, step: () => void): Meter {
  let [held, total] = [0, 0]
  return {
    emit(fragment, event) {
      if (held > STEP_CHARS) {
        step()
        held = 0
      }
      const chars = EVENT_CHARS + charsOf(event)
      held += chars
      total += chars
      emit(fragment, event)
    },
    isFull: () => total > FULL_CHARS,
  }
}

/**
 * Text without spaces, such as Chinese, gives a word for each character, and SQLite holds over 100 bytes for each new
 * word until the commit. Both its UTF-8 and its list of words are `expanded` to three times its length.
 */
function weighted(chars: number, expanded: number): number {
  return chars + 4 * Math.max(0, expanded - chars)
}

function charsOf(event: SessionEvent): number {
  if ('text' in event) {
    const text = event.text.slice(0, LIMITS.messageChars)
    return weighted(text.length, Buffer.byteLength(text))
  }
  if (event.type === 'context') return Math.min(event.firstPrompt?.length ?? 0, LIMITS.firstPromptChars)
  if (event.type === 'commandRun') return Math.min(event.command.length, LIMITS.editChars)
  if (event.type === 'commandEnded') return event.result === 'ok' ? 0 : 2 * LIMITS.outputChars
  if (!('path' in event)) return 0
  const { path, change = { diff: '' } } = event
  // Lines are only held and compressed, which takes a fraction of the memory that indexing their words would.
  const lines = Math.min(('diff' in change ? change.diff : change.content).length, LIMITS.editChars)
  return Math.min(path.length, LIMITS.pathChars) + lines / 4
}
