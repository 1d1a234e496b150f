// The repositories that one daemon serves: those that were named, those of open sessions, and those of bookmarks.

import { randomBytes } from 'node:crypto'
import { isAbsolute, join } from 'node:path'
import { setTimeout as delay, setImmediate as nextTurn } from 'node:timers/promises'
import type { ActionResult } from '../../engine/api.ts'
import { hooksInstalled } from '../../engine/hooks/install.ts'
import type { Store } from '../../engine/store/store.ts'
import { Failure, logOnce } from '../../model/errors.ts'
import { LIMITS } from '../../model/limits.ts'
import { isWithin } from '../../model/paths.ts'
import { countByGroup } from '../../model/session.ts'
import { isFolder, statOf } from '../../system/files.ts'
import { realFolder } from '../../system/places.ts'
import type { FeatureContext } from '../feature.ts'
import { Board } from './board.ts'
import { isTooWide, MISSING_WORDS, missingOf, repositoryOf } from './paths.ts'
import {
  forgetRemoval,
  keepRepository,
  keptRepositories,
  removalMessage,
  removeRepository,
  wasRemoved,
} from './repositories/kept.ts'
import { rootOf, rootOfSession, rootsFor } from './repositories/roots.ts'
import { hasSessionsIn, SessionChanges, writersBelow, writersOf } from './sessions.ts'
import { RETIRE_MS } from './state/runs.ts'
import { lintsOf } from './state/view.ts'
import type { History, Model, RepositoryTab, Tick } from './types.ts'

/** A huge repository is served before all of it is watched. */
const WATCH_WAIT_MS = 500
/** One with many worktrees is served before git has been asked about them all. */
const GIT_WAIT_MS = 3000
/** For what no file event tells: a list that another process changed, a folder that is back, an idle worktree. */
const CHECK_MS = 2000
/** A board with no viewer and no open session is checked only at each so many. */
const QUIET_CHECKS = 5
/** A script has no stream open between its requests. */
const BOOKMARK_MS = 10 * 60_000

export class Boards {
  readonly #context: FeatureContext
  readonly #store: Store
  readonly #session = { id: randomBytes(4).toString('hex'), startedAt: new Date().toISOString() }
  readonly #boards = new Map<string, Board>()
  /** The roots that stay until they are removed, as the store last had them. */
  #kept: string[] = []
  /** Those that are named but not kept: a home folder is only where perch happened to be started. */
  readonly #wide = new Set<string>()
  /** Answers when none is chosen. */
  #first: string | undefined
  /** When each board that only an address keeps open was last asked for. */
  readonly #askedAt = new WeakMap<Board, number>()
  /** Those that have read all their sessions since the last reset, and now need only the changes. */
  readonly #caughtUp = new Set<Board>()
  readonly #changes: SessionChanges
  readonly #unsubscribe: () => void
  readonly #timer = setInterval(() => this.#check(), CHECK_MS)
  readonly #logError: (error: unknown) => void
  #syncing: Promise<void> = Promise.resolve()
  #isSyncQueued = false
  #isClosed = false
  #checks = 0
  /** What every board's viewers were last told of the others. */
  #announced = ''

  constructor(context: FeatureContext) {
    this.#context = context
    this.#store = context.engine.perch.store
    this.#changes = new SessionChanges(context.sessions)
    this.#logError = logOnce(context.log)
    this.#unsubscribe = context.follow((update) => {
      this.#changes.add(update)
      if (update.reset) this.#caughtUp.clear()
      void this.#queueSync()
    })
  }

  /** The default first, and then the named ones. */
  get all(): Board[] {
    const roots = new Set([this.#first ?? '', ...this.#kept, ...this.#boards.keys()])
    return [...roots].flatMap((root) => this.#boards.get(root) ?? [])
  }

  get tabs(): RepositoryTab[] {
    return this.all.map(({ root: path, project, runs, checkouts: { missing } }, index) => {
      const { working, waiting, failed } = countByGroup(runs)
      return {
        path,
        project,
        isDefault: index === 0,
        working,
        waiting,
        failed,
        isKept: this.#kept.includes(path),
        missing,
      }
    })
  }

  /** Serves the kept repositories, and the one that was named at the start. */
  async start(): Promise<void> {
    const { dir, isHandedOver } = this.#context
    const root = dir && rootOf(dir, this.#home)
    // The daemon before this one kept it, unless the user has removed it since.
    if (root && !(isHandedOver && wasRemoved(this.#store, root))) {
      this.#first = root
      this.#name(root)
    }
    this.#followKept()
    await this.#ready(this.all[0])
  }

  /** Gives the query of its address. A home folder that is the default needs none, and is not kept for one. */
  async add(dir: string): Promise<Record<string, string>> {
    if (!isFolder(dir)) throw new Failure(`${dir} is not a folder`)
    const root = rootOf(dir, this.#home)
    this.#name(root)
    this.#followKept()
    await this.#ready(this.#boards.get(root))
    return root === this.#first && this.#wide.has(root) ? {} : { repo: root }
  }

  async remove({ root, project }: Board): Promise<ActionResult> {
    if (!this.#kept.includes(root)) return { ok: false, message: `${project} is not kept: its tab goes by itself.` }
    removeRepository(this.#store, root)
    await this.#queueSync()
    return { ok: true, message: removalMessage(project) }
  }

  /** The board that an address leads to, or else a sentence that says why there is none. */
  async at(path: string | undefined, mayOpen = true): Promise<Board | string> {
    if (this.#followKept()) await this.#queueSync()
    if (!path) return this.all[0] ?? 'no repository is served'
    if (!isAbsolute(path) || path.includes('\0')) return `${path} is not the whole path of a repository`
    const roots = this.#boards.has(path) ? [path] : rootsFor(this.#store, path, this.#home)
    const served =
      roots.map((root) => this.#boards.get(root)).find(Boolean) ?? (await this.#reopen(mayOpen ? roots : []))
    if (served && this.#askedAt.has(served)) this.#askedAt.set(served, this.#context.now())
    if (served) return served
    if (roots.some((root) => wasRemoved(this.#store, root))) return `${path} was removed from the board`
    const missing = missingOf(path)
    return `${path} is not on the board${missing ? `: ${MISSING_WORDS[missing]}` : ''}`
  }

  /** Resolves once the boards show every change to a session, a worktree or a plan that was made before the call. */
  async settle(boards: Board[]): Promise<void> {
    await this.#context.sessions.status()
    await this.#queueSync()
    await atMost(GIT_WAIT_MS, Promise.all(boards.map((board) => board.refresh())))
  }

  tick(board: Board): Tick {
    return { ...board.tick(), repositories: this.tabs }
  }

  async model(board: Board): Promise<Model> {
    const { port, isDemo, env } = this.#context
    const { checkouts } = board
    const hasHooks = !checkouts.missing && (await hooksInstalled(env(), checkouts.lead.root).catch(() => false))
    const tick = this.tick(board)
    const {
      partial: _,
      touched: _touched,
      compRecent: _recent,
      overlays: _overlays,
      taskEvidence: _seen,
      ...shared
    } = tick
    const { lead, main } = checkouts
    const loaded = lead.checkout.tracker.plan
    const { title, warnings, decisions } = loaded.plan
    return {
      ...{ ...shared, ...lead.checkout.tree, port, repoPath: board.root, demo: isDemo },
      session: { ...this.#session, project: board.project },
      boards: this.all.map((each) => ({ port, project: each.project, self: each === board })),
      ...{ plan: board.nodes(tick), planWorktree: lead === main ? null : lead.root },
      ...{ planTitle: title ?? '', hasPlan: loaded.hasText, planMtime: loaded.savedAt },
      ...{ warnings, decisions, lints: lintsOf(loaded), cycles: board.cycles },
      hooksInstalled: hasHooks || shared.runs.some(({ source }) => source.startsWith('hook')),
    }
  }

  /** By the component's globs as they are today. Undefined when no checkout's plan has such a component. */
  async history(board: Board, component: string): Promise<History | undefined> {
    board.checkPlan()
    const { all, lead } = board.checkouts
    const ids = [...lead.checkout.tracker.plan.plan.components, ...all.flatMap(({ changes }) => changes)]
    if (!ids.some(({ id }) => id === component)) return undefined
    const nameOf = board.namer()
    const sessions = await writersOf(this.#context.sessions, board.checkouts.lead.root, (session, path) => {
      const named = nameOf(session, path)
      return named?.plan.claims(named.file).includes(component) ? named.file : undefined
    })
    return { component, sessions }
  }

  async close(): Promise<void> {
    this.#isClosed = true
    this.#unsubscribe()
    clearInterval(this.#timer)
    await this.#syncing
    await Promise.all(this.all.map((board) => board.close()))
  }

  get #home(): string {
    return this.#context.env().home
  }

  #name(root: string): void {
    const kept = keptRepositories(this.#store)
    if (isTooWide(root, this.#home)) this.#wide.add(root)
    else if (kept.includes(root)) return
    else if (kept.length < LIMITS.repositories) keepRepository(this.#store, root)
    else throw new Failure(`${kept.length} repositories are kept already. Make room with \`perch repos remove DIR\`.`)
  }

  /** Serves what the store's list has, which `perch repos` changes from another process. True if it has changed. */
  #followKept(): boolean {
    const before = this.#kept
    this.#kept = keptRepositories(this.#store)
    const removed = before.filter((root) => !this.#kept.includes(root))
    if (this.#first === undefined || removed.includes(this.#first)) {
      this.#first = this.#kept.find((root) => !missingOf(root)) ?? this.#kept[0] ?? realFolder(this.#home)
      if (this.#kept.length === 0) this.#wide.add(this.#first)
    }
    const needed = removed.length > 0 ? this.#needed() : undefined
    for (const root of removed) {
      const board = this.#boards.get(root)
      if (board && !needed?.has(root)) this.#drop(board)
    }
    for (const root of [...this.#kept, ...this.#wide]) if (!this.#boards.has(root)) this.#open(root)
    return before.join('\0') !== this.#kept.join('\0')
  }

  /** A bookmark to a repository that came with its sessions works for as long as one of them is listed. */
  async #reopen(roots: string[]): Promise<Board | undefined> {
    for (const root of roots) {
      if (wasRemoved(this.#store, root) || repositoryOf(root, this.#home) !== root) continue
      if (!(await hasSessionsIn(this.#context.sessions, root)) || this.#isClosed) continue
      if (!this.#boards.has(root)) this.#makeRoom(this.#needed())
      const board = this.#boards.get(root) ?? this.#open(root)
      this.#askedAt.set(board, this.#context.now())
      await this.#ready(board)
      return board
    }
    return undefined
  }

  async #ready(board: Board | undefined): Promise<void> {
    const watches = board?.checkouts.all.map(({ checkout }) => checkout.watcher?.ready) ?? []
    await Promise.all([this.#queueSync(), atMost(WATCH_WAIT_MS, Promise.all(watches))])
  }

  #check(): void {
    const isForAll = ++this.#checks % QUIET_CHECKS === 0
    const isDue = (board: Board): boolean => isForAll || !board.isQuiet
    void this.#queueSync().then(() => Promise.all(this.all.filter(isDue).map((board) => board.refresh())))
  }

  /** One sync runs at a time, and the updates that come before it starts share it. */
  #queueSync(): Promise<void> {
    if (this.#isSyncQueued) return this.#syncing
    this.#isSyncQueued = true
    this.#syncing = this.#syncing
      .then(() => nextTurn())
      .then(() => {
        this.#isSyncQueued = false
        return this.#isClosed ? undefined : this.#sync()
      })
      .catch((error) => {
        // The changes that it had taken are lost, so the next one reads everything.
        this.#caughtUp.clear()
        this.#logError(error)
      })
    return this.#syncing
  }

  async #sync(): Promise<void> {
    const { sessions, now } = this.#context
    this.#followKept()
    const needed = this.#needed()
    this.#openAll(needed)
    const boards = this.all
    const behind = boards.filter((board) => !this.#caughtUp.has(board))
    // Marked first, so that a reset in the middle of the reading is not lost.
    for (const board of behind) this.#caughtUp.add(board)
    for (const { checkout } of behind.flatMap(({ checkouts }) => checkouts.all)) {
      checkout.reload()
      this.#changes.include(checkout.tracker.state.runs.values())
    }
    if (behind.length > 0) await this.#changes.includeSince(now() - RETIRE_MS)
    const batch = await this.#changes.read()
    for (const board of boards) if (!board.isClosed) board.applySessions(batch)
    for (const board of behind) {
      const writers = await writersBelow(sessions, board.checkouts.lead.root)
      if (!board.isClosed) board.applyPastWrites(writers)
    }
    // A board that came by itself stays while it has a run or a viewer. No viewer keeps one whose sessions were hidden.
    for (const board of this.#automatic().filter(({ root }) => !needed.has(root))) {
      for (const { checkout } of board.checkouts.all) checkout.tracker.tidy()
      if (board.runs.length > 0) continue
      const isWanted = board.hasViewer || now() - (this.#askedAt.get(board) ?? 0) < BOOKMARK_MS
      if (!isWanted || (behind.includes(board) && !(await hasSessionsIn(sessions, board.root)))) this.#drop(board)
    }
    const announced = JSON.stringify([this.tabs, this.#changes.version])
    if (announced !== this.#announced) for (const board of this.all) board.announce()
    this.#announced = announced
  }

  /** The repositories of the open sessions. */
  #needed(): Set<string> {
    const folders = new Map(this.#changes.open.map(({ cwd, worktree, projectPath }) => [cwd, worktree && projectPath]))
    // A session stays open when its worktree is removed.
    const rootFor = (folder: string | null): string | undefined =>
      folder ? rootOfSession(this.#store, folder, this.#home) : undefined
    return new Set([...folders].flatMap(([cwd, repository]) => rootFor(cwd) ?? rootFor(repository) ?? []))
  }

  /** As far as there is room. */
  #openAll(roots: Set<string>): void {
    for (const root of roots) {
      const hasAsSubfolder = (board: Board): boolean =>
        !this.#wide.has(board.root) && isWithin(board.root, root) && !statOf(join(root, '.git'))
      if (this.#boards.has(root) || this.all.some(hasAsSubfolder) || !this.#makeRoom(roots)) continue
      forgetRemoval(this.#store, root)
      this.#open(root)
    }
  }

  /** False when every place for a board that is not named is in use. */
  #makeRoom(needed: Set<string>): boolean {
    const isIdle = ({ root, isQuiet }: Board): boolean => !needed.has(root) && isQuiet
    const isFull = (): boolean => this.#automatic().length >= LIMITS.automaticRepositories
    const idle = isFull() && this.#automatic().find(isIdle)
    if (idle) this.#drop(idle)
    return !isFull()
  }

  #automatic(): Board[] {
    return this.all.filter(({ root }) => !this.#kept.includes(root) && !this.#wide.has(root))
  }

  #open(root: string): Board {
    const board = new Board(this.#context, root, () => this.#changes.open)
    this.#boards.set(root, board)
    return board
  }

  #drop(board: Board): void {
    if (board.isClosed) return
    void board.close()
    this.#boards.delete(board.root)
    this.#caughtUp.delete(board)
  }
}

function atMost(ms: number, work: Promise<unknown>): Promise<unknown> {
  return Promise.race([work, delay(ms, undefined, { ref: false })])
}
