// The boards of one daemon, as its routes and `perch board` ask for them: by folder, and once they are up to date.

import { isAbsolute } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import type { ActionResult } from '../../engine/api.ts'
import type { Store } from '../../engine/store/store.ts'
import { Failure } from '../../model/errors.ts'
import { isFolder } from '../../system/files.ts'
import type { FeatureContext } from '../feature.ts'
import type { Board } from './board.ts'
import { MISSING_WORDS, missingOf, repositoryOf } from './paths.ts'
import { removalMessage, removeRepository, wasRemoved } from './repositories/kept.ts'
import { rootOf, rootsFor } from './repositories/roots.ts'
import { Served } from './repositories/served.ts'
import { Sync } from './repositories/sync.ts'
import { hasSessionsIn, SessionChanges } from './sessions.ts'
import type { RepositoryTab } from './types.ts'

/** A huge repository is served before all of it is watched. */
const WATCH_WAIT_MS = 500
/** One with many worktrees is served before git has been asked about them all. */
const GIT_WAIT_MS = 3000

export class Boards {
  readonly #context: FeatureContext
  readonly #store: Store
  readonly #served: Served
  readonly #sync: Sync

  constructor(context: FeatureContext) {
    this.#context = context
    this.#store = context.engine.perch.store
    const changes = new SessionChanges(context.sessions)
    this.#served = new Served(context, () => changes.open)
    this.#sync = new Sync(context, this.#served, changes)
  }

  get all(): Board[] {
    return this.#served.all
  }

  get tabs(): RepositoryTab[] {
    return this.#served.tabs
  }

  /** Serves the kept repositories, and the one that was named at the start. */
  async start(): Promise<void> {
    const { dir, isHandedOver } = this.#context
    const root = dir && rootOf(dir, this.#home)
    // The daemon before this one kept it, unless the user has removed it since.
    if (root && !(isHandedOver && wasRemoved(this.#store, root))) {
      this.#served.first = root
      this.#served.name(root)
    }
    this.#served.followKept()
    await this.#ready(this.all[0])
  }

  /** Gives the query of its address. */
  async add(dir: string): Promise<Record<string, string>> {
    if (!isFolder(dir)) throw new Failure(`${dir} is not a folder`)
    const root = rootOf(dir, this.#home)
    const isNew = !this.#served.get(root)
    this.#served.name(root)
    this.#served.followKept()
    await (isNew ? this.#ready(this.#served.get(root)) : this.#sync.queue())
    return this.#served.needsAddress(root) ? { repo: root } : {}
  }

  async remove({ root, project }: Board): Promise<ActionResult> {
    if (!this.#served.isKept(root)) return { ok: false, message: `${project} is not kept: its tab goes by itself.` }
    removeRepository(this.#store, root)
    await this.#sync.queue()
    return { ok: true, message: removalMessage(project) }
  }

  /** The board that an address leads to, or else a sentence that says why there is none. */
  async at(path: string | undefined, mayOpen = true): Promise<Board | string> {
    if (this.#served.followKept()) await this.#sync.queue()
    if (!path) return this.all[0] ?? 'no repository is served'
    if (!isAbsolute(path) || path.includes('\0')) return `${path} is not the whole path of a repository`
    const roots = this.#served.get(path) ? [path] : rootsFor(this.#store, path, this.#home)
    const served =
      roots.map((root) => this.#served.get(root)).find(Boolean) ?? (await this.#reopen(mayOpen ? roots : []))
    if (served) this.#served.noteRequest(served)
    if (served) return served
    if (roots.some((root) => wasRemoved(this.#store, root))) return `${path} was removed from the board`
    const missing = missingOf(path)
    return `${path} is not on the board${missing ? `: ${MISSING_WORDS[missing]}` : ''}`
  }

  /** Resolves once the boards show every change to a session, a worktree or a plan that was made before the call. */
  async settle(boards: Board[]): Promise<void> {
    await this.#context.sessions.status()
    await this.#sync.queue()
    await atMost(GIT_WAIT_MS, Promise.all(boards.map((board) => board.refresh())))
  }

  async close(): Promise<void> {
    await this.#sync.close()
    await Promise.all(this.all.map((board) => board.close()))
  }

  get #home(): string {
    return this.#context.env().home
  }

  /** A bookmark to a repository that came with its sessions works for as long as one of them is listed. */
  async #reopen(roots: string[]): Promise<Board | undefined> {
    for (const root of roots) {
      if (wasRemoved(this.#store, root) || repositoryOf(root, this.#home) !== root) continue
      if (!(await hasSessionsIn(this.#context.sessions, root)) || this.#sync.isClosed) continue
      const board = this.#served.openForBookmark(root)
      await this.#ready(board)
      return board
    }
    return undefined
  }

  async #ready(board: Board | undefined): Promise<void> {
    const watches = board?.checkouts.all.map(({ checkout }) => checkout.watcher?.ready) ?? []
    await Promise.all([this.#sync.queue(), atMost(WATCH_WAIT_MS, Promise.all(watches))])
  }
}

function atMost(ms: number, work: Promise<unknown>): Promise<unknown> {
  return Promise.race([work, delay(ms, undefined, { ref: false })])
}
