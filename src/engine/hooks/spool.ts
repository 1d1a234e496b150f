// Takes the spool's events into the store: in order, and exactly once. Any number of processes may do so at once,
// and any may be killed: a file is marked in the transaction that stores its event, and removed in a later one.
import { lstatSync, unlinkSync } from 'node:fs'
import { join } from 'node:path'
import { readPost } from '../../clients/shared/post.ts'
import { noActivity } from '../../model/activity.ts'
import { messageOf } from '../../model/errors.ts'
import { applyHook } from '../../model/hooks.ts'
import { LIMITS } from '../../model/limits.ts'
import { isWithin } from '../../model/paths.ts'
import type { Environment } from '../../system/environment.ts'
import { spoolFolder } from '../../system/spool/layout.ts'
import { setAside } from '../../system/spool/rejected.ts'
import { PendingFragments } from '../ingest/pending-fragments.ts'
import type { Root } from '../ingest/roots.ts'
import { type Batch, storeCheckouts, writeBatch } from '../store/batch.ts'
import { StoreFailure } from '../store/failures.ts'
import { forgetSpooled, hooksSource, markSpooled, setHooked, spooledFiles } from '../store/hooks.ts'
import { findCheckouts } from '../store/places.ts'
import type { Store } from '../store/store.ts'
import { loadSalvage, mayBeCut, readSpoolFile, type Spooled } from './spool-file.ts'

interface Waiting {
  name: string
  path: string
  /** Tells it from a later file of the same name. */
  signature: string
  at: number
  bytes: number
}

interface SpoolEntry {
  file: Waiting
  spooled: Spooled | Error
}

/** What one transaction takes, so that a backlog neither fills the memory nor keeps other processes waiting. */
const BATCH_FILES = 500
const BATCH_BYTES = 16 * LIMITS.hookBytes

/** `names` are files of the spool. Gives the keys of the sessions that changed. */
export async function ingestSpool(store: Store, env: Environment, roots: Root[], names: string[]): Promise<number[]> {
  const folder = spoolFolder(env)
  const files = names.flatMap((name) => look(folder, name) ?? []).sort((a, b) => a.at - b.at)
  const salvage = files.some(({ bytes }) => mayBeCut(bytes)) ? await loadSalvage() : undefined
  const sessions: number[][] = []
  for (const batchFiles of batches(files)) {
    // Before the transaction, which cannot wait for a parser to load. A file that is still the same there was read whole.
    const read: SpoolEntry[] = []
    for (const file of batchFiles) read.push({ file, spooled: await readSpoolFile(file.path, salvage) })
    const folders: (string | undefined)[] = []
    const changed = writeBatch(store, (batch) => {
      const fresh = read.filter(
        ({ file: { name, signature } }) =>
          look(folder, name)?.signature === signature && markSpooled(store, name, signature),
      )
      storeEvents({ store, env, roots, batch, folders }, fresh)
    })
    const moved = storeCheckouts(store, findCheckouts(folders, env.home))
    store.write(() => removeStored(store, folder))
    sessions.push([...changed, ...moved])
  }
  return sessions.flat()
}

function look(folder: string, name: string): Waiting | undefined {
  const path = join(folder, name)
  const stats = lstatSync(path, { throwIfNoEntry: false })
  return (
    stats && {
      name,
      path,
      signature: `${stats.ino} ${stats.size} ${stats.mtimeMs}`,
      at: stats.mtimeMs,
      bytes: stats.size,
    }
  )
}

/** Files with one time stay together, since their order is inside them. */
function batches(files: Waiting[]): Waiting[][] {
  const all: Waiting[][] = []
  let [batch, bytes] = [[] as Waiting[], 0]
  files.forEach((file, index) => {
    batch.push(file)
    bytes += file.bytes
    const next = files[index + 1]
    if (next && (next.at === file.at || (batch.length < BATCH_FILES && bytes < BATCH_BYTES))) return
    all.push(batch)
    ;[batch, bytes] = [[], 0]
  })
  return all
}

interface Taking {
  store: Store
  env: Environment
  roots: Root[]
  batch: Batch
  /** Gets the folders of the sessions that were stored. */
  folders: (string | undefined)[]
}

function storeEvents({ store, env, roots, batch, folders }: Taking, entries: SpoolEntry[]): void {
  for (const { file, spooled } of entries) if (spooled instanceof Error) setAside(env, file.path, spooled.message)
  const events = entries
    .flatMap(({ file, spooled }) => (spooled instanceof Error ? [] : { file, spooled }))
    .sort((a, b) => a.file.at - b.file.at || a.spooled.order - b.spooled.order)

  for (const client of new Set(events.map(({ spooled }) => spooled.client))) {
    const source = hooksSource(store, client)
    const pendingFragments = new PendingFragments(store, client, { source, continues: true, modifiedAt: Date.now() })
    const root = roots.find((each) => each.client.name === client)?.path ?? ''
    for (const { file, spooled } of events) {
      try {
        if (spooled.client === client) fold(pendingFragments, spooled, root, roots)
      } catch (error) {
        if (error instanceof StoreFailure) throw error
        setAside(env, file.path, messageOf(error))
      }
    }
    for (const update of pendingFragments.updates()) {
      const { ref, summary } = update
      if (!summary.hooks) continue
      folders.push(summary.cwd)
      batch.saveFragment(client, source.key, source.generation, update)
      if (!ref.agent) setHooked(store, client, ref.session, !summary.hooks.closed)
    }
  }
}

function fold(pendingFragments: PendingFragments, spooled: Spooled, root: string, roots: Root[]): void {
  const pendingFor = (session: string, agent = '') =>
    pendingFragments.pendingFor({ session, role: 'hooks', agent: agent.slice(0, LIMITS.idChars) })
  const { parse, payload, event } = spooled
  const activityOf = (session: string, agent?: string) => pendingFor(session, agent)?.summary.activity ?? noActivity()
  const hook = parse
    ? parse(payload, { event, root, activityOf })
    : readPost(payload, (session) => pendingFor(session)?.summary)
  if (!hook || isAnothers(hook.transcript, spooled.client, roots)) return
  const pending = pendingFor(hook.session, hook.agent)
  if (!pending) throw new Error('its session id is too long, or is not text')
  applyHook(pending, hook, spooled)
}

/** Some clients run, or copy, another's hooks. The folder that holds the transcript tells whose session it is. */
function isAnothers(transcript: string | undefined, client: string, roots: Root[]): boolean {
  const holders = transcript ? roots.filter(({ path }) => isWithin(path, transcript)) : []
  return holders.length > 0 && holders.every((root) => root.client.name !== client)
}

/** Under the write lock, or another process could free a name, and a hook reuse it, between the look and the removal. */
function removeStored(store: Store, folder: string): void {
  for (const { name, signature } of spooledFiles(store)) {
    try {
      if (look(folder, name)?.signature === signature) unlinkSync(join(folder, name))
      forgetSpooled(store, name)
    } catch {
      // It stays marked, and `doctor` reports a spool that cannot be written.
    }
  }
}
