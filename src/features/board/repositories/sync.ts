// Keeps the served boards up to date with the sessions, and opens and drops those that come and go with them.

import { setImmediate as nextTurn } from 'node:timers/promises'
import { logOnce } from '../../../model/errors.ts'
import type { FeatureContext } from '../../feature.ts'
import type { Board } from '../board.ts'
import { hasSessionsIn, type SessionChanges, writersBelow } from '../sessions.ts'
import { RETIRE_MS } from '../state/runs.ts'
import type { Served } from './served.ts'

/** For what no file event tells: a list that another process changed, a folder that is back, an idle worktree. */
const CHECK_MS = 2000
/** A quiet board is checked only at each so many. */
const QUIET_CHECKS = 5

export class Sync {
  isClosed = false
  readonly #context: FeatureContext
  readonly #served: Served
  readonly #changes: SessionChanges
  readonly #unsubscribe: () => void
  readonly #timer = setInterval(() => this.#check(), CHECK_MS)
  readonly #logError: (error: unknown) => void
  /** Those that have read all their sessions since the last reset, and now need only the changes. */
  #caughtUp = new WeakSet<Board>()
  #syncing: Promise<void> = Promise.resolve()
  #isSyncQueued = false
  #checks = 0
  /** What every board's viewers were last told of the others. */
  #announced = ''

  constructor(context: FeatureContext, served: Served, changes: SessionChanges) {
    this.#context = context
    this.#served = served
    this.#changes = changes
    this.#logError = logOnce(context.log)
    this.#unsubscribe = context.follow((update) => {
      changes.add(update)
      if (update.reset) this.#caughtUp = new WeakSet()
      void this.queue()
    })
  }

  /** One sync runs at a time, and the updates that come before it starts share it. */
  queue(): Promise<void> {
    if (this.#isSyncQueued) return this.#syncing
    this.#isSyncQueued = true
    this.#syncing = this.#syncing
      .then(() => nextTurn())
      .then(() => {
        this.#isSyncQueued = false
        return this.isClosed ? undefined : this.#sync()
      })
      .catch((error) => {
        // The changes that it had taken are lost, so the next one reads everything.
        this.#caughtUp = new WeakSet()
        this.#logError(error)
      })
    return this.#syncing
  }

  /** Resolves when the sync under way has ended. */
  close(): Promise<void> {
    this.isClosed = true
    this.#unsubscribe()
    clearInterval(this.#timer)
    return this.#syncing
  }

  #check(): void {
    const isForAll = ++this.#checks % QUIET_CHECKS === 0
    const isDue = (board: Board): boolean => isForAll || !board.isQuiet
    if (!isForAll && !this.#served.all.some(isDue)) return
    void this.queue().then(() => Promise.all(this.#served.all.filter(isDue).map((board) => board.refresh())))
  }

  async #sync(): Promise<void> {
    const { sessions, now } = this.#context
    this.#served.followKept()
    const needed = this.#served.needed()
    this.#served.openAll(needed)
    const boards = this.#served.all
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
    for (const board of this.#served.automatic.filter(({ root }) => !needed.has(root))) {
      for (const { checkout } of board.checkouts.all) checkout.tracker.tidy()
      if (board.runs.length > 0) continue
      const isWanted = this.#served.isWanted(board)
      if (!isWanted || (behind.includes(board) && !(await hasSessionsIn(sessions, board.root))))
        this.#served.drop(board)
    }
    const announced = JSON.stringify([this.#served.tabs, this.#changes.version])
    if (announced !== this.#announced) for (const board of this.#served.all) board.announce()
    this.#announced = announced
  }
}
