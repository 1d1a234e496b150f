// Brings the store up to date. Most commands load this, so it imports the driver only when there is something to read.

import type { Problem } from '../../model/errors.ts'
import { checkoutOf } from '../../system/git.ts'
import { takeSpool } from '../hooks/take-spool.ts'
import type { Perch } from '../perch.ts'
import { fragmentsOf } from '../store/fragments.ts'
import { runMaintenance } from '../store/maintenance.ts'
import { findCheckouts, unplacedFolders } from '../store/places.ts'
import { knownSessionKey, type SessionRow } from '../store/sessions.ts'
import { forgetProgress, outdatedSources, type SourceRef } from '../store/sources.ts'
import { allChanges, type Change, changesAmong } from './changes.ts'
import type { IndexOptions, Ingested } from './ingest.ts'
import { READER_VERSIONS } from './roots.ts'

export async function updateIndex(perch: Perch, options: IndexOptions = {}): Promise<Ingested> {
  const problems = new Map<string, Problem>()
  const scan = (): Change[] =>
    allChanges(perch.store, perch.roots, perch.env, (found) => problems.set(found.path, found))
  await runMaintenance(perch)
  // Before a rebuild, which drops the progress that tells an older reader's mistakes from records that a file has lost.
  const reread = await rereadOutdated(perch, options)
  if (options.rebuild) forgetProgress(perch.store)
  const result = reread.reduce(added, await readAll(perch, scan, options))
  for (const session of [...(await takeSpool(perch)), ...(await placeSessions(perch))]) result.sessions.add(session)
  return { ...result, problems: [...problems.values(), ...result.problems] }
}

export async function updateSources(perch: Perch, sources: SourceRef[]): Promise<Ingested> {
  await runMaintenance(perch)
  const changes = changesAmong(perch.store, sources)
  const result =
    changes.length > 0 ? await (await import('./ingest.ts')).ingest(perch.store, perch.env, changes) : nothingRead()
  for (const session of await placeSessions(perch)) result.sessions.add(session)
  return result
}

export async function rereadOutdated(perch: Perch, options: IndexOptions = {}): Promise<Ingested[]> {
  if (outdatedSources(perch.store, READER_VERSIONS).length === 0) return []
  return (await import('./reread.ts')).reread(perch, Boolean(options.whole || options.rebuild), options)
}

/** After an upgrade, reads one session's files ahead of the rest: an older reader may have kept none of its work. */
export async function rereadSession(
  { store, env }: Perch,
  { client, id }: Pick<SessionRow, 'client' | 'id'>,
): Promise<void> {
  const key = knownSessionKey(store, client, id)
  if (key === undefined) return
  const outdated = outdatedSources(store, READER_VERSIONS)
  if (outdated.length === 0) return
  const own = fragmentsOf(store, key).filter(({ role }) => role === 'transcript' || role === 'subagent')
  const changes = outdated
    .filter(({ path }) => own.some(({ source }) => source.path === path))
    .map((source) => ({ source, bytes: 0 }))
  if (changes.length > 0) await (await import('./ingest.ts')).ingest(store, env, changes)
}

/** Finds the projects of the sessions whose folders were on a mount that was down, and is back. */
async function placeSessions({ store, env }: Perch): Promise<number[]> {
  const folders = unplacedFolders(store).filter((folder) => checkoutOf(folder, env.home) !== null)
  if (folders.length === 0) return []
  const { storeCheckouts } = await import('../store/batch.ts')
  return storeCheckouts(store, findCheckouts(folders, env.home))
}

async function readAll({ store, env }: Perch, scan: () => Change[], options: IndexOptions): Promise<Ingested> {
  const changes = scan()
  if (changes.length === 0) return nothingRead()
  const { ingest, isBulk } = await import('./ingest.ts')
  if (!isBulk(changes)) return ingest(store, env, changes)

  // Without the lock, two processes would still store everything once, but each would take twice as long.
  const { takeLock } = await import('../store/lock.ts')
  let hadToWait = false
  const release = await takeLock(store.folder, 'index', () => {
    hadToWait = true
    options.onWait?.()
  })
  try {
    return await ingest(store, env, hadToWait ? scan() : changes, options.onProgress)
  } finally {
    release()
  }
}

function added(sum: Ingested, { files, bytes, sessions, problems }: Ingested): Ingested {
  for (const session of sessions) sum.sessions.add(session)
  return { ...sum, files: sum.files + files, bytes: sum.bytes + bytes, problems: [...sum.problems, ...problems] }
}

function nothingRead(): Ingested {
  return { files: 0, bytes: 0, sessions: new Set(), problems: [] }
}
