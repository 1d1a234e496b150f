// The repositories that one daemon serves: those that were named, and those of open sessions.

import { randomBytes } from 'node:crypto'
import { join } from 'node:path'
import { setTimeout as delay, setImmediate as nextTurn } from 'node:timers/promises'
import { hooksInstalled } from '../../engine/hooks/install.ts'
import { Failure, logOnce } from '../../model/errors.ts'
import { LIMITS } from '../../model/limits.ts'
import { isWithin } from '../../model/paths.ts'
import { isFolder, statOf } from '../../system/files.ts'
import { isMountDown } from '../../system/mounts/guard.ts'
import { realFolder } from '../../system/places.ts'
import type { FeatureContext } from '../feature.ts'
import { Board } from './board.ts'
import { repositoryOf } from './paths.ts'
import { SessionChanges, writersOf, writesBelow } from './sessions.ts'
import { RETIRE_MS } from './state/runs.ts'
import { lintsOf, planNodes } from './state/view.ts'
import type { History, Model, RepositoryTab, Tick } from './types.ts'

/** A huge repository is served before all of it is watched. */
const WATCH_WAIT_MS = 500

export class Boards {
  readonly #context: FeatureContext
  readonly #session = { id: randomBytes(4).toString('hex'), startedAt: new Date().toISOString() }
  readonly #boards = new Map<string, Board>()
  readonly #named = new Set<Board>()
  /** Those that have read all their sessions since the last reset, and now need only the changes. */
  readonly #caughtUp = new Set<Board>()
  readonly #changes: SessionChanges
  readonly #unsubscribe: () => void
  readonly #logError: (error: unknown) => void
  #syncing: Promise<void> = Promise.resolve()
  #isSyncQueued = false
  #isClosed = false
  /** What every board's viewers were last told of the others. */
  #announced = ''

  constructor(context: FeatureContext) {
    this.#context = context
    this.#changes = new SessionChanges(context.sessions)
    this.#logError = logOnce(context.log)
    this.#unsubscribe = context.follow((update) => {
      this.#changes.add(update)
      if (update.reset) this.#caughtUp.clear()
      void this.#queueSync()
    })
  }

  get all(): Board[] {
    return [...new Set([...this.#named, ...this.#boards.values()])]
  }

  /** The first that is added answers when none is chosen. */
  async add(dir: string): Promise<Board> {
    const root = realFolder(dir)
    if (!isFolder(root)) throw new Failure(`${dir} is not a folder`)
    if (!this.#boards.has(root) && this.#named.size >= LIMITS.repositories) {
      throw new Failure(`${LIMITS.repositories} repositories are served already. Restart perch to name another.`)
    }
    const board = this.#boards.get(root) ?? this.#open(root)
    this.#named.add(board)
    const watched = Promise.race([board.watcher?.ready, delay(WATCH_WAIT_MS, undefined, { ref: false })])
    await Promise.all([this.#queueSync(), watched])
    return board
  }

  at(path: string | undefined): Board | undefined {
    return path ? (this.#boards.get(path) ?? this.#boards.get(realFolder(path))) : this.all[0]
  }

  /** Resolves once the boards show every change to a session that was made before the call. */
  async settle(): Promise<void> {
    await this.#context.sessions.status()
    await this.#queueSync()
  }

  tick(board: Board): Tick {
    return { ...board.tick(), repositories: this.#tabs(), sessionsVersion: this.#changes.version }
  }

  async model(board: Board): Promise<Model> {
    const { port, isDemo, env } = this.#context
    const hasHooks = !isMountDown(board.root) && (await hooksInstalled(env(), board.root).catch(() => false))
    const { partial: _, touched, compRecent, overlays, taskEvidence, ...shared } = this.tick(board)
    const { plan: loaded, state } = board.tracker
    const { title, warnings, decisions } = loaded.plan
    return {
      ...{ ...shared, ...board.tree, port, repoPath: board.root, demo: isDemo, planWorktree: null },
      session: { ...this.#session, project: board.project },
      boards: this.all.map((each) => ({ port, project: each.project, self: each === board })),
      plan: planNodes(loaded, { touched, compRecent, overlays, taskEvidence }, board.tree.tree),
      ...{ planTitle: title ?? '', hasPlan: loaded.hasText, planMtime: loaded.savedAt },
      ...{ warnings, decisions, lints: lintsOf(loaded), cycles: state.cycles },
      hooksInstalled: hasHooks || shared.runs.some(({ source }) => source.startsWith('hook')),
    }
  }

  /** By the component's globs as they are today. Undefined when the plan has no such component. */
  async history(board: Board, component: string): Promise<History | undefined> {
    board.checkPlan()
    const { plan, claims } = board.tracker.plan
    if (!plan.components.some(({ id }) => id === component)) return undefined
    const sessions = await writersOf(this.#context.sessions, board.root, (file) => claims(file).includes(component))
    return { component, sessions }
  }

  async close(): Promise<void> {
    this.#isClosed = true
    this.#unsubscribe()
    await this.#syncing
    for (const board of this.all) board.close()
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
    const needed = this.#openNeeded()
    const boards = this.all
    const behind = boards.filter((board) => !this.#caughtUp.has(board))
    // Marked first, so that a reset in the middle of the reading is not lost.
    for (const board of behind) this.#caughtUp.add(board)
    for (const board of behind) {
      board.tracker.reload()
      this.#changes.include(board.tracker.state.runs.values())
    }
    if (behind.length > 0) await this.#changes.includeSince(now() - RETIRE_MS)
    const hadRuns = new Set(behind.filter(({ tracker }) => tracker.runs.length > 0))
    const batch = await this.#changes.read()
    for (const board of boards) board.applySessions(batch)
    for (const board of behind) board.applyPastWrites(await writesBelow(sessions, board.root))
    // A board that came by itself stays while it has a run or a viewer. No viewer keeps one whose runs were hidden.
    for (const board of this.#automatic()) {
      board.tracker.tidy()
      const isEmpty = !needed.has(board.root) && board.tracker.runs.length === 0
      if (isEmpty && (!board.hasViewer || hadRuns.has(board))) this.#drop(board)
    }
    const announced = JSON.stringify([this.#tabs(), this.#changes.version])
    if (announced !== this.#announced) for (const board of this.all) board.announce()
    this.#announced = announced
  }

  /** Opens a board for the repository of each open session, as far as there is room. Gives those repositories. */
  #openNeeded(): Set<string> {
    const { home } = this.#context.env()
    const folders = new Set(this.#changes.open.flatMap(({ cwd }) => cwd ?? []))
    const roots = new Set([...folders].flatMap((cwd) => repositoryOf(cwd, home) ?? []))
    const isIdle = ({ root, hasViewer, tracker }: Board): boolean =>
      !roots.has(root) && !hasViewer && tracker.runs.every(({ state }) => state === 'ended')
    const isFull = (): boolean => this.#automatic().length >= LIMITS.automaticRepositories
    for (const root of roots) {
      const hasAsSubfolder = (board: Board): boolean =>
        board.watcher !== undefined && isWithin(board.root, root) && !statOf(join(root, '.git'))
      if (this.#boards.has(root) || this.all.some(hasAsSubfolder)) continue
      const idle = isFull() && this.#automatic().find(isIdle)
      if (idle) this.#drop(idle)
      if (!isFull()) this.#open(root)
    }
    return roots
  }

  #automatic(): Board[] {
    return this.all.filter((board) => !this.#named.has(board))
  }

  #open(root: string): Board {
    const board = new Board(this.#context, root)
    this.#boards.set(root, board)
    return board
  }

  #drop(board: Board): void {
    board.close()
    this.#boards.delete(board.root)
    this.#caughtUp.delete(board)
  }

  #tabs(): RepositoryTab[] {
    return this.all.map(({ root: path, project, tracker: { runs } }, index) => {
      const count = (wanted: string): number => runs.filter(({ state }) => state === wanted).length
      const failed = runs.filter(({ failure, unseen }) => failure && unseen).length
      const counts = { working: count('working'), waiting: count('waiting'), failed }
      const isKept = [...this.#named].some(({ root }) => root === path)
      return { path, project, isDefault: index === 0, ...counts, isKept, missing: null }
    })
  }
}
