// All that the boards ask of the session API.

import type { SessionApi, SessionName, Update } from '../../engine/api.ts'
import { LIMITS } from '../../model/limits.ts'
import type { OpenSession, Session, Write } from '../../model/session.ts'
import { realFolder } from '../../system/places.ts'
import type { SessionProgress } from './state/runs.ts'
import { keyOf } from './state/state.ts'
import type { History } from './types.ts'

/** The sessions that were read together. */
export interface SessionBatch {
  /** In the order of their last events, so that a run is known before another takes over from it. */
  listed: SessionProgress[]
  /** Those that lists leave out, such as hidden ones. One that `isGone` is no longer in the record at all. */
  unlisted: { name: SessionName; isGone: boolean }[]
}

export interface Writer {
  session: Session
  writes: Write[]
}

const SESSIONS_CHECKED = 200

/** Gathers updates, so that a session is read once however often it changed meanwhile. */
export class SessionChanges {
  /** Changes when a session opens, closes or changes state or concerns, and on a reset. */
  version = 0
  readonly #api: SessionApi
  readonly #changed = new Map<string, SessionName>()
  #open = new Map<string, OpenSession>()
  #isCurrent = false

  constructor(api: SessionApi) {
    this.#api = api
  }

  get open(): OpenSession[] {
    return [...this.#open.values()]
  }

  add({ sessions, changed, reset, isCurrent }: Update): void {
    const [before, after] = [this.#open, new Map(sessions.map((session) => [keyOf(session), session]))]
    // `changed` lacks a session that has only closed, and one that has no record yet.
    const moved = [...new Map([...before, ...after])]
      .filter(([key]) => stateOf(before.get(key)) !== stateOf(after.get(key)))
      .map(([, session]) => session)
    this.include([...changed, ...moved])
    if (reset || moved.length > 0) this.version++
    this.#open = after
    this.#isCurrent = isCurrent
  }

  include(names: Iterable<SessionName>): void {
    for (const { client, id } of names) this.#changed.set(keyOf({ client, id }), { client, id })
  }

  /** Has the next `read` take in the open sessions too, and those that were active since then. */
  async includeSince(since: number): Promise<void> {
    const { found } = await this.#api.search({ filter: { since }, limit: LIMITS.results, cached: true })
    this.include([...found, ...this.open])
  }

  /** Reads the sessions that have changed since the last call. */
  async read(): Promise<SessionBatch> {
    const names = [...this.#changed.values()]
    this.#changed.clear()
    const batch: SessionBatch = { listed: [], unlisted: [] }
    for (const name of names) {
      const { session, progress, isListed } = await this.#api.show({
        session: name,
        include: ['progress'],
        cached: true,
      })
      // Only an update has `since`, `unseen` and `asks`.
      if (session && progress && isListed)
        batch.listed.push({ session: this.#open.get(keyOf(name)) ?? session, progress })
      else batch.unlisted.push({ name, isGone: !session && this.#isCurrent })
    }
    batch.listed.sort((a, b) => a.progress.lastEventAt - b.progress.lastEventAt)
    return batch
  }
}

function stateOf(session: OpenSession | undefined): string | undefined {
  if (!session) return undefined
  const { state, detail, since, unseen, asks, cwd, failure, concerns, number, currentBranch, snoozedUntil } = session
  return JSON.stringify([
    state,
    detail,
    since,
    unseen,
    asks,
    cwd,
    failure,
    concerns,
    number,
    currentBranch,
    snoozedUntil,
  ])
}

/** Whether a listed session ran in this repository, or in one of its worktrees. */
export async function hasSessionsIn(api: SessionApi, root: string): Promise<boolean> {
  const { found } = await api.search({ filter: { project: { path: root } }, limit: SESSIONS_CHECKED, cached: true })
  return found.some(({ projectPath }) => projectPath && realFolder(projectPath) === root)
}

/** The latest writes that sessions made below a folder, in any of its repository's checkouts. */
export async function writersBelow(api: SessionApi, folder: string): Promise<Writer[]> {
  const limit = LIMITS.rememberedFiles
  const { found } = await api.search({ filter: { file: folder }, sort: 'write', limit, cached: true })
  return found
    .flatMap(({ writes = [], ...session }) => writes.map((write) => ({ session, write })))
    .sort((a, b) => b.write.at - a.write.at)
    .slice(0, limit)
    .map(({ session, write }) => ({ session, writes: [write] }))
}

/** The sessions that wrote a file below a folder which `wantedName` has a name for, latest first. */
export async function writersOf(
  api: SessionApi,
  folder: string,
  wantedName: (session: Session, path: string) => string | undefined,
): Promise<History['sessions']> {
  const { found } = await api.search({ filter: { file: folder }, sort: 'write', limit: LIMITS.results })
  const writers = found.flatMap(
    ({
      writes = [],
      snippet: _snippet,
      highlights: _highlights,
      matchedIn: _matchedIn,
      matchedAt: _at,
      missing: _missing,
      ...session
    }) => {
      const wanted = writes.toReversed().flatMap(({ path, at }) => {
        const file = wantedName(session, path)
        return file ? { file, at } : []
      })
      const files = [...new Set(wanted.map(({ file }) => file))]
      return wanted[0] ? { ...session, files, lastWriteAt: wanted[0].at } : []
    },
  )
  return writers.sort((a, b) => b.lastWriteAt - a.lastWriteAt).slice(0, LIMITS.runs)
}
