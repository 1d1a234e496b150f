// After an upgrade, reads again the files that an older reader read. A command waits for at most one slice of that.

import { setPriority } from 'node:os'
import { dataFolder } from '../../system/environment.ts'
import { ownScript } from '../../system/places.ts'
import type { Perch } from '../perch.ts'
import { takeLock, tryLock } from '../store/lock.ts'
import { outdatedSources, storedSource } from '../store/sources.ts'
import type { Store } from '../store/store.ts'
import { type Change, inSlices, totalBytes, tryStat } from './changes.ts'
import type { IndexOptions, Ingested } from './ingest.ts'
import { formatOf, READER_VERSIONS } from './roots.ts'

/** A slice is the most that a command reads by itself, and that is stored at once: other processes must get a turn. */
const SLICE_BYTES = 4 * 1024 * 1024
const SLICE_FILES = 100
const BACKGROUND_PRIORITY = 10

/** Gives what was read here. Unless the caller `waits`, more than one slice is left to a background process. */
export async function reread(perch: Perch, waits: boolean, { onProgress, onWait }: IndexOptions): Promise<Ingested[]> {
  const { store, env } = perch
  // First, so that a command stats no file while another process is at it.
  const release = waits ? await takeLock(store.folder, 'reread', onWait) : tryLock(store.folder, 'reread')
  if (!release) return []
  try {
    const outdated = outdatedChanges(store)
    const isOneSlice = outdated.length <= SLICE_FILES && totalBytes(outdated) <= SLICE_BYTES
    if (waits || isOneSlice || !env.bundle) return await readSlices(perch, outdated, waits ? onProgress : undefined)
  } finally {
    release()
  }
  await startInBackground(perch)
  return []
}

async function readSlices(
  { store, env }: Perch,
  outdated: Change[],
  onProgress: IndexOptions['onProgress'],
): Promise<Ingested[]> {
  const results: Ingested[] = []
  const progress = { files: 0, bytes: 0, totalFiles: outdated.length, totalBytes: totalBytes(outdated) }
  // Another process may have read the file meanwhile.
  const isOutdated = ({ source }: Change): boolean =>
    (storedSource(store, source)?.reader ?? 0) < (READER_VERSIONS[source.client] ?? 0)
  for (const slice of inSlices(outdated, SLICE_BYTES, SLICE_FILES)) {
    const { ingest } = await import('./ingest.ts')
    results.push(await ingest(store, env, slice.filter(isOutdated)))
    progress.files += slice.length
    progress.bytes += totalBytes(slice)
    onProgress?.(progress)
  }
  return results
}

async function startInBackground({ env }: Perch): Promise<void> {
  const { spawn } = await import('node:child_process')
  const child = spawn(process.execPath, [ownScript(env), 'index'], {
    // Not the current folder, whose drive it would keep busy.
    cwd: dataFolder(env),
    env: { ...env.variables, PERCH_HOME: dataFolder(env) },
    stdio: 'ignore',
    detached: true,
    windowsHide: true,
  })
  // The next command tries again.
  child.on('error', () => {}).unref()
  try {
    if (child.pid) setPriority(child.pid, BACKGROUND_PRIORITY)
  } catch {
    // Its priority is lower already.
  }
}

/** The files that an older reader read, changed or not. Those that hold many sessions come last. */
export function outdatedChanges(store: Store): Change[] {
  const isShared = ({ source }: Change): number => Number(formatOf(source)?.shared === true)
  return outdatedSources(store, READER_VERSIONS)
    .flatMap((source) => {
      const stat = tryStat(source)
      return stat === null ? [] : { source, bytes: stat?.bytes ?? 0 }
    })
    .sort((a, b) => isShared(a) - isShared(b))
}
