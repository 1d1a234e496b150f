// The repositories that one daemon serves: those that were named, and those of open sessions.

import { randomBytes } from 'node:crypto'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { hooksInstalled } from '../../engine/hooks/install.ts'
import type { Monitor } from '../../engine/live/monitor.ts'
import type { Perch } from '../../engine/perch.ts'
import { Failure } from '../../model/errors.ts'
import type { Json } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { isWithin } from '../../model/paths.ts'
import { isFolder, statOf } from '../../system/files.ts'
import { isMountDown } from '../../system/mounts/guard.ts'
import { realFolder } from '../../system/places.ts'
import { Board } from './board.ts'
import { runsOf } from './model/runs.ts'
import { lintsOf, planNodes } from './model/view.ts'
import { repositoryOf } from './place.ts'
import { catchUp, followSessions, historyOf } from './sessions.ts'
import type { History, Model, RepositoryTab, Run, Tick } from './types.ts'

export interface BoardsOptions {
  port: number
  log(message: string): void
  /** The data is made up. */
  demo?: boolean | undefined
}

/** A huge repository is served before all of it is watched. */
const WATCH_WAIT_MS = 500
const INDEX_POLL_MS = 1000

export class Boards {
  readonly port: number
  readonly #perch: Perch
  readonly #monitor: Monitor
  readonly #options: BoardsOptions
  readonly #session = { id: randomBytes(4).toString('hex'), startedAt: new Date().toISOString() }
  readonly #boards = new Map<string, Board>()
  readonly #named = new Set<Board>()
  readonly #unsubscribe: () => void
  #indexTimer: NodeJS.Timeout | undefined
  #tabsShown = ''

  constructor(perch: Perch, monitor: Monitor, options: BoardsOptions) {
    this.port = options.port
    this.#perch = perch
    this.#monitor = monitor
    this.#options = options
    this.#unsubscribe = monitor.onChange((changed) => this.#sessionsChanged(changed))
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
    this.#sessionsChanged(new Set())
    await Promise.race([board.watcher?.ready, delay(WATCH_WAIT_MS, undefined, { ref: false })])
    return board
  }

  at(path: string | undefined): Board | undefined {
    return path ? (this.#boards.get(path) ?? this.#boards.get(realFolder(path))) : this.all[0]
  }

  /** Each board that holds the payload's `cwd` takes it. */
  post(payload: Json, boards = this.all): void {
    for (const board of boards) {
      board.checkPlan()
      if (board.journal.notePosted(payload)) board.changed()
    }
    this.#announceTabs()
  }

  tick(board: Board): Tick {
    return { ...board.tick(), repositories: this.#tabs() }
  }

  /** The model, once every session's file that changed before the call has been read. */
  async settledModel(board: Board): Promise<Model> {
    await this.#monitor.settle()
    return this.model(board)
  }

  async model(board: Board): Promise<Model> {
    const hasHooks = !isMountDown(board.root) && (await hooksInstalled(this.#perch.env, board.root).catch(() => false))
    const { partial: _, touched, compRecent, overlays, taskEvidence, ...moving } = this.tick(board)
    const { declared, observed } = board.journal
    const { port } = this
    return {
      ...{ ...moving, ...board.tree, port, repoPath: board.root, demo: this.#options.demo ?? false },
      session: { ...this.#session, project: board.project },
      boards: this.all.map((each) => ({ port, project: each.project, self: each === board })),
      plan: planNodes(declared, { touched, compRecent, overlays, taskEvidence }, board.tree.tree),
      ...{ planTitle: declared.plan.title ?? '', hasPlan: declared.hasText, planMtime: declared.savedAt },
      ...{ warnings: declared.plan.warnings, decisions: declared.plan.decisions, lints: lintsOf(declared) },
      cycles: observed.cycles,
      hooksInstalled: hasHooks || moving.runs.some(({ source }) => source.startsWith('hook')),
    }
  }

  async history(board: Board, component: string): Promise<History | undefined> {
    await this.#monitor.settle()
    board.checkPlan()
    if (!board.journal.declared.plan.components.some(({ id }) => id === component)) return undefined
    return historyOf(this.#perch, board, component, this.#monitor.latest.open)
  }

  async close(): Promise<void> {
    this.#unsubscribe()
    clearInterval(this.#indexTimer)
    for (const board of this.all) board.close()
  }

  #open(root: string): Board {
    const board = new Board(this.#perch, root, this.#options.log)
    this.#boards.set(root, board)
    catchUp(this.#perch, board, this.#monitor.latest.open)
    if (!this.#monitor.isIndexed) this.#indexTimer ??= setInterval(() => this.#checkIndex(), INDEX_POLL_MS)
    return board
  }

  /** A large index is made by another process, which does not say which sessions it read. */
  #checkIndex(): void {
    if (!this.#monitor.isIndexed) return
    clearInterval(this.#indexTimer)
    this.#indexTimer = undefined
    for (const board of this.all) catchUp(this.#perch, board, this.#monitor.latest.open)
  }

  #sessionsChanged(keys: ReadonlySet<number>): void {
    followSessions(this.#perch, this.all, this.#monitor.latest.open, keys)
    this.#followRepositories()
    this.#announceTabs()
  }

  /** A board that came by itself stays while it has a run or a viewer, or until its place is needed. */
  #followRepositories(): void {
    const automatic = (): Board[] => this.all.filter((board) => !this.#named.has(board))
    const isIdle = (board: Board): boolean =>
      board.listenerCount('change') === 0 && this.#runs(board).every(({ state }) => state === 'ended')
    const drop = (board: Board | undefined): void => {
      board?.close()
      this.#boards.delete(board?.root ?? '')
    }
    for (const board of automatic()) {
      board.journal.tidy()
      if (isIdle(board) && board.journal.observed.trails.size === 0) drop(board)
    }
    for (const cwd of new Set(this.#monitor.latest.open.flatMap(({ session }) => session.cwd ?? []))) {
      const root = repositoryOf(cwd, this.#perch.env.home)
      if (!root || this.#boards.has(root)) continue
      const isPlainSubfolder = (board: Board): boolean =>
        board.watcher !== undefined && isWithin(board.root, root) && !statOf(join(root, '.git'))
      if (this.all.some(isPlainSubfolder)) continue
      if (automatic().length >= LIMITS.automaticRepositories) drop(automatic().find(isIdle))
      if (automatic().length < LIMITS.automaticRepositories) this.#open(root)
    }
  }

  #runs({ journal }: Board): Run[] {
    return runsOf(journal.observed, this.#perch.now())
  }

  #tabs(): RepositoryTab[] {
    return this.all.map((board, index) => {
      const count = (wanted: string): number => this.#runs(board).filter(({ state }) => state === wanted).length
      const { root: path, project } = board
      return { path, project, isDefault: index === 0, working: count('working'), waiting: count('waiting') }
    })
  }

  #announceTabs(): void {
    const tabs = JSON.stringify(this.#tabs())
    if (tabs !== this.#tabsShown) for (const board of this.all) board.announce()
    this.#tabsShown = tabs
  }
}
