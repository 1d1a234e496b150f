// Takes the spool's events into the store: in order, and exactly once. Any number of processes may do so at once,
// and any may be killed: a file is marked in the transaction that stores its event, and removed in a later one.

import { createHash } from 'node:crypto'
import { lstatSync, readFileSync, statSync, unlinkSync } from 'node:fs'
import { join } from 'node:path'
import type { HookParser } from '../../clients/client.ts'
import { readPost } from '../../clients/post.ts'
import { noActivity } from '../../model/activity.ts'
import { messageOf } from '../../model/errors.ts'
import type { Delivery } from '../../model/hooks.ts'
import { applyHook } from '../../model/hooks.ts'
import { isObject, type Json, number, parseObject, string } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { isWithin } from '../../model/paths.ts'
import { clip } from '../../model/text.ts'
import type { Environment } from '../../system/environment.ts'
import { spoolFolder } from '../../system/spool/folder.ts'
import { setAside } from '../../system/spool/rejected.ts'
import { PendingFragments } from '../ingest/pending-fragments.ts'
import type { Root } from '../ingest/roots.ts'
import { clientNamed } from '../ingest/roots.ts'
import { type Batch, storeCheckouts, writeBatch } from '../store/batch.ts'
import { StoreFailure } from '../store/failures.ts'
import { forgetSpooled, hooksSource, markSpooled, setHooked, spooledFiles } from '../store/hooks.ts'
import { findCheckouts } from '../store/places.ts'
import type { Store } from '../store/store.ts'

interface SpoolFile {
  name: string
  path: string
  /** Tells it from a later file of the same name. */
  signature: string
  at: number
  bytes: number
}

interface SpoolEntry {
  file: SpoolFile
  spooled: Spooled | Error
}

/** What one transaction takes, so that a backlog neither fills the memory nor keeps other processes waiting. */
const BATCH_FILES = 500
const BATCH_BYTES = 16 * LIMITS.hookBytes

/** `list` gives the names of the spool's files. Gives the keys of the sessions that changed. */
export async function ingestSpool(
  store: Store,
  env: Environment,
  roots: Root[],
  list: () => string[],
): Promise<number[]> {
  const folder = spoolFolder(env)
  const files = waitingFiles(folder, list)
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
          statSpoolFile(folder, name)?.signature === signature && markSpooled(store, name, signature),
      )
      storeEvents({ store, env, roots, batch, folders }, fresh)
    })
    const moved = storeCheckouts(store, findCheckouts(folders, env.home))
    store.write(() => removeStored(store, folder))
    sessions.push([...changed, ...moved])
  }
  return sessions.flat()
}

/**
 * Oldest first, with none missing between two. Names are reused, so a listed name may by now be a newer file than some
 * that the listing lacks. A second listing has all that are as old as any of the first.
 */
function waitingFiles(folder: string, list: () => string[]): SpoolFile[] {
  const statAll = (): SpoolFile[] =>
    list()
      .flatMap((name) => statSpoolFile(folder, name) ?? [])
      .sort((a, b) => a.at - b.at)
  const latest = statAll().at(-1)
  return latest ? statAll().filter(({ at }) => at <= latest.at) : []
}

function statSpoolFile(folder: string, name: string): SpoolFile | undefined {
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

/** Files with one time stay together, since only their first lines tell their order. */
function batches(files: SpoolFile[]): SpoolFile[][] {
  const all: SpoolFile[][] = []
  let [batch, bytes] = [[] as SpoolFile[], 0]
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

interface BatchContext {
  store: Store
  env: Environment
  roots: Root[]
  batch: Batch
  /** Gets the folders of the sessions that were stored. */
  folders: (string | undefined)[]
}

function storeEvents({ store, env, roots, batch, folders }: BatchContext, entries: SpoolEntry[]): void {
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
        if (spooled.client === client) applySpooled(pendingFragments, spooled, root, roots)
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

function applySpooled(pendingFragments: PendingFragments, spooled: Spooled, root: string, roots: Root[]): void {
  const pendingFor = (session: string, agent = '') =>
    pendingFragments.pendingFor({ session, role: 'hooks', agent: agent.slice(0, LIMITS.idChars) })
  const { parse, payload, event } = spooled
  const activityOf = (session: string, agent?: string) => pendingFor(session, agent)?.summary.activity ?? noActivity()
  const hook = parse
    ? parse(payload, { event, root, at: spooled.at, activityOf })
    : readPost(payload, (session) => pendingFor(session)?.summary)
  if (!hook || isAnotherClients(hook.transcript, spooled.client, roots)) return
  const pending = pendingFor(hook.session, hook.agent)
  if (!pending) throw new Error('its session id is too long, or is not text')
  applyHook(pending, hook, spooled)
}

/** Some clients run, or copy, another's hooks. The folder that holds the transcript tells whose session it is. */
function isAnotherClients(transcript: string | undefined, client: string, roots: Root[]): boolean {
  const holders = transcript ? roots.filter(({ path }) => isWithin(path, transcript)) : []
  return holders.length > 0 && holders.every((root) => root.client.name !== client)
}

/** Under the write lock, or another process could free a name, and a hook reuse it, between the stat and the removal. */
function removeStored(store: Store, folder: string): void {
  for (const { name, signature } of spooledFiles(store)) {
    try {
      if (statSpoolFile(folder, name)?.signature === signature) unlinkSync(join(folder, name))
      forgetSpooled(store, name)
    } catch {
      // It stays marked, and `doctor` reports a spool that cannot be written.
    }
  }
}

interface Spooled extends Delivery {
  client: string
  /** Undefined for a post. */
  parse: HookParser | undefined
  event: string | undefined
  order: number
  payload: Json
}

/** Reads JSON that ends in the middle, as far as it goes. */
type Salvage = (text: string) => unknown

/** Gives an error that says what is wrong with the file. Rejects only if the client's parser cannot be imported. */
async function readSpoolFile(path: string, salvage: Salvage | undefined): Promise<Spooled | Error> {
  let read: ReturnType<typeof readPayload>
  try {
    read = readPayload(path, salvage)
  } catch (error) {
    return new Error(messageOf(error))
  }
  return { ...read, parse: read.posted ? undefined : await clientNamed(read.client)?.hooks?.parser() }
}

function readPayload(path: string, salvage: Salvage | undefined): Omit<Spooled, 'parse'> {
  const stats = statSync(path)
  if (!stats.isFile()) throw new Error('it is not a file')
  if (stats.size > LIMITS.lineBytes) throw new Error('it is too large')
  const bytes = readFileSync(path)
  const headerEnd = bytes.indexOf('\n')
  const header = parseObject(bytes.toString('utf8', 0, headerEnd))
  const client = string(header?.client)
  if (!header || !client) throw new Error('its first line names no client')
  const posted = header.posted === true
  if (!posted && !clientNamed(client)?.hooks)
    throw new Error(`perch knows no hooks of "${clip(client, LIMITS.titleChars)}"`)

  const text = new TextDecoder().decode(bytes.subarray(headerEnd + 1)).trim()
  const payload = parseObject(text) ?? (mayBeCut(stats.size) ? salvage?.(text) : undefined)
  if (!isObject(payload)) throw new Error('its payload is not a JSON object')
  const pid = number(header.pid) ?? 0
  return {
    ...{ client, posted, payload, event: string(header.event), order: number(header.order) ?? 0 },
    at: Math.round(stats.mtimeMs),
    digest: createHash('sha256')
      .update(`${string(header.event)}\n${text}`)
      .digest('base64')
      .slice(0, 16),
    // A hook that outlives its client is adopted by process 1.
    process: pid > 1 ? { pid, startTicks: string(header.startTicks) } : undefined,
  }
}

/** Writers cut a long payload, whose bulk is a file's content or a tool's output, and comes late in it. */
function mayBeCut(bytes: number): boolean {
  return bytes >= LIMITS.hookBytes
}

async function loadSalvage(): Promise<Salvage> {
  return (await import('jsonc-parser')).parse
}
