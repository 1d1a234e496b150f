// After an upgrade, reads again the files that an older reader read. No command waits for more than a little of that.
import { setPriority } from 'node:os'
import { dataFolder } from '../../system/environment.ts'
import { ownScript } from '../../system/places.ts'
import type { Perch } from '../perch.ts'
import { takeLock, tryLock } from '../store/lock.ts'
import { type Change, outdatedAmong, totalBytes } from './changes.ts'
import { type IndexProgress, type Ingested, ingest } from './ingest.ts'

/** What a command reads by itself, and what is stored at once, so that other processes soon get their turn. */
const SLICE_BYTES = 4 * 1024 * 1024
const SLICE_FILES = 100
const BACKGROUND_PRIORITY = 10

/** Gives what was read here. Much is left to a process of its own. */
export async function rereadSoon(perch: Perch, outdated: Change[]): Promise<Ingested[]> {
  const release = tryLock(perch.store.folder, 'reread')
  if (!release) return []
  try {
    if (!perch.env.bundle || slicesOf(outdated).length <= 1) return await readSlices(perch, outdated)
  } finally {
    release()
  }
  await startInBackground(perch)
  return []
}

export async function rereadNow(
  perch: Perch,
  outdated: Change[],
  { onProgress, onWait }: { onProgress?(progress: IndexProgress): void; onWait?(): void },
): Promise<Ingested[]> {
  const release = await takeLock(perch.store.folder, 'reread', onWait)
  try {
    return await readSlices(perch, outdated, onProgress)
  } finally {
    release()
  }
}

async function readSlices(
  { store, env }: Perch,
  outdated: Change[],
  onProgress?: (progress: IndexProgress) => void,
): Promise<Ingested[]> {
  const results: Ingested[] = []
  const progress = { files: 0, bytes: 0, totalFiles: outdated.length, totalBytes: totalBytes(outdated) }
  for (const slice of slicesOf(outdated)) {
    // Another process may have read some meanwhile.
    results.push(await ingest(store, env, outdatedAmong(store, slice)))
    progress.files += slice.length
    progress.bytes += totalBytes(slice)
    onProgress?.(progress)
  }
  return results
}

function slicesOf(changes: Change[]): Change[][] {
  // It begins with an empty one, so that a single large file counts as two.
  const slices: Change[][] = [[]]
  for (const change of changes) {
    const last = slices.at(-1) ?? []
    if (last.length < SLICE_FILES && totalBytes(last) + change.bytes <= SLICE_BYTES) last.push(change)
    else slices.push([change])
  }
  return slices
}

async function startInBackground({ env }: Perch): Promise<void> {
  const { spawn } = await import('node:child_process')
  const child = spawn(process.execPath, [ownScript(env), 'index'], {
    // Not here: it would keep this folder's drive busy.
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
    // It is lower already.
  }
}
