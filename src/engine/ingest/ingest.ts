// The driver: reads every client's changed sources and stores what they say. Several processes may run it at once.

import { join, sep } from 'node:path'
import type { Problem } from '../../model/errors.ts'
import { isPackageChanged, PackageChanged } from '../../system/build.ts'
import type { Environment } from '../../system/environment.ts'
import { type Batch, writeBatch } from '../store/batch.ts'
import { takeLock } from '../store/lock.ts'
import { dropMisreadEntries, dropMisreadFragments } from '../store/misread.ts'
import { findCheckouts, saveCheckouts, worktreesHolding } from '../store/places.ts'
import { markGone, type SourceRef, saveSource, sessionsOfSource, storedSource } from '../store/sources.ts'
import type { Store } from '../store/store.ts'
import { type Change, changesAmong, totalBytes, WORKERS_FROM_BYTES } from './changes.ts'
import { charsIn, loadFormat, type ReadResult, readInSteps, readSource } from './read-source.ts'
import { formatOf } from './roots.ts'

export interface IndexProgress {
  files: number
  totalFiles: number
  bytes: number
  totalBytes: number
}

export interface IndexOptions {
  rebuild?: boolean
  /** Also waits for the files that are read again after an upgrade. */
  whole?: boolean
  onProgress?(progress: IndexProgress): void
  /** Another process is in the middle of a large index. */
  onWait?(): void
}

export interface Ingested {
  files: number
  bytes: number
  /** The keys of the sessions that changed. */
  sessions: Set<number>
  problems: Problem[]
}

/** Larger transactions make fewer index segments to merge, but hold more in memory and keep others waiting. */
const BATCH_CHARS = 6_000_000
const BATCH_MS = 1000

export function isBulk(changes: Change[]): boolean {
  return totalBytes(changes) > WORKERS_FROM_BYTES
}

export async function ingest(
  store: Store,
  env: Environment,
  changes: Change[],
  onProgress: (progress: IndexProgress) => void = () => {},
): Promise<Ingested> {
  const ingested: Ingested = { files: 0, bytes: 0, sessions: new Set(), problems: [] }
  const totals = { totalFiles: changes.length, totalBytes: totalBytes(changes) }
  const uncounted = new Map(changes.map(({ source, bytes }) => [source.path, bytes]))

  /** Gives the results that were not stored because another process stored their source first. */
  function save(results: ReadResult[]): ReadResult[] {
    const updates = results.flatMap((result) => result.updates)
    const elsewhere = updates.flatMap(({ summary: { cwd }, writes }) =>
      writes.flatMap(([path]) => (path.startsWith(cwd + sep) ? [] : path)),
    )
    const folders = [...updates.map(({ summary }) => summary.cwd), ...worktreesHolding(elsewhere, env.home)]
    const checkouts = findCheckouts(folders, env.home)
    const outdated: ReadResult[] = []
    const changed = writeBatch(store, (batch) => {
      for (const session of saveCheckouts(store, checkouts)) batch.touch(session)
      for (const result of results) if (!storeResult(store, batch, result)) outdated.push(result)
    })
    for (const session of changed) ingested.sessions.add(session)
    return outdated
  }

  /** Gives the sources that need another read. */
  async function readAndStore(round: Change[]): Promise<SourceRef[]> {
    const [again, large]: [SourceRef[], SourceRef[]] = [[], []]
    let [held, heldChars, storedAt] = [[] as ReadResult[], 0, Date.now()]
    const flush = (): void => {
      const outdated = new Set(held.length > 0 ? save(held) : [])
      for (const result of held) {
        const { source, progress } = result
        if (outdated.has(result) ? !progress?.error : progress?.signature === null) again.push(source)
      }
      ;[held, heldChars, storedAt] = [[], 0, Date.now()]
    }
    const receive = (results: ReadResult[]): void => {
      for (const result of results) {
        if (result.needsRoom) large.push(result.source)
        else {
          held.push(result)
          heldChars += charsIn(result)
          count(result)
        }
      }
      const isPartial = results.some(({ progress }) => progress?.signature === null)
      if (isPartial || heldChars > BATCH_CHARS || Date.now() - storedAt > BATCH_MS) flush()
      onProgress({ files: ingested.files, bytes: ingested.bytes, ...totals })
    }
    if (isBulk(round)) await collectSooner()
    if (env.bundle && isBulk(round) && round.length > 1) {
      // The workers' program may be another build's by now.
      if (isPackageChanged(env)) throw new PackageChanged()
      const { readOnWorkers } = await import('./pool.ts')
      await readOnWorkers(join(env.bundle, 'worker.js'), store.folder, round, (results) => {
        receive(results)
        return changesAmong(store, again.splice(0))
      })
    } else for (const { source } of round) receive([await readSource(store, source)])
    flush()
    if (large.length === 0) return again

    await collectSooner()
    // Without the lock, each step of one process would make the other start again, without end.
    const release = await takeLock(store.folder, 'steps')
    try {
      for (const { source } of changesAmong(store, large.splice(0))) {
        receive([readInSteps(store, source, await loadFormat(source), (step) => save([step]).length === 0)])
        flush()
      }
    } finally {
      release()
    }
    return [...again, ...large]
  }

  function count({ source: { path }, progress }: ReadResult): void {
    if (progress?.error) ingested.problems.push({ path, message: progress.error })
    if (progress?.signature === null || !uncounted.has(path)) return
    ingested.files++
    ingested.bytes += uncounted.get(path) ?? 0
    uncounted.delete(path)
  }

  // Files that hold many sessions come last, when it is known which sessions have a transcript.
  for (const shared of [false, true]) {
    let round = changes.filter(({ source }) => Boolean(formatOf(source)?.shared) === shared)
    while (round.length > 0) round = changesAmong(store, await readAndStore(round))
  }
  return ingested
}

/** False when another process stored the source first. */
function storeResult(store: Store, batch: Batch, result: ReadResult): boolean {
  const { source, revision, progress, updates, corrects } = result
  const stored = storedSource(store, source)
  if ((stored?.revision ?? 0) !== revision) return false
  if (stored && Boolean(stored.gone) === Boolean(progress)) {
    for (const session of sessionsOfSource(store, stored.key)) batch.touch(session)
  }
  if (!progress) {
    if (stored) markGone(store, stored.key)
    return true
  }
  const key = saveSource(store, source, progress)
  for (const update of updates) batch.saveFragment(update.ref.client ?? source.client, key, progress.generation, update)
  if (corrects) dropMisreadEntries(store, batch, key, progress.generation)
  if (corrects?.intactAt && progress.signature !== null) dropMisreadFragments(store, batch, key, corrects)
  return true
}

/** V8 would let garbage grow to several times what is in use, which for a large history is hundreds of megabytes. */
async function collectSooner(): Promise<void> {
  ;(await import('node:v8')).setFlagsFromString('--heap-growing-percent=25')
}
