// One served repository: its checkouts, which of them each session belongs to, and the event that its viewers wait for.

import { EventEmitter } from 'node:events'
import { basename, join } from 'node:path'
import { logOnce } from '../../model/errors.ts'
import { groups } from '../../model/groups.ts'
import { isWithin } from '../../model/paths.ts'
import type { Session, Write } from '../../model/session.ts'
import { checkoutName } from '../../model/state-words.ts'
import { gitFoldersOf } from '../../system/git.ts'
import { type Folders, folderWatch } from '../../system/tree-folder-watch.ts'
import type { FeatureContext } from '../feature.ts'
import { storedMemory, storeMemory } from './extension.ts'
import { holderAmong, locator } from './paths.ts'
import type { LoadedPlan } from './plan/loaded.ts'
import type { SessionBatch, Writer } from './sessions.ts'
import { isPast, KEPT, type SessionProgress } from './state/runs.ts'
import { keyOf } from './state/state.ts'
import type { Cycle, Model, Run } from './types.ts'
import { changesOf } from './worktrees/changes.ts'
import { Checkouts, type Entry } from './worktrees/checkouts.ts'
import { type Memory, mergeMemory, parseMemory } from './worktrees/memory.ts'
import { Ticks } from './worktrees/ticks.ts'
import { nodesOf, planOnMap, type RepositoryTick, repositoryTick } from './worktrees/view.ts'

const REFRESH_MS = 150
/** Git announces a worktree before it has filled it. */
const ARRIVAL_MS = 3000

/** Emits `change`. */
export class Board extends EventEmitter {
  readonly root: string
  readonly project: string
  readonly checkouts: Checkouts
  /** Counts changes of any kind. */
  revision = 0
  isClosed = false
  readonly #context: FeatureContext
  readonly #openSessions: () => Session[]
  readonly #logError: (error: unknown) => void
  readonly #memory: Memory
  readonly #ticks: Ticks
  readonly #arrivals: Folders
  /** By `keyOf`, the root of the checkout that each run's session is in. */
  readonly #homes = new Map<string, string>()
  /** What each worktree's changes were worked out from. */
  readonly #compared = new WeakMap<Entry, unknown[]>()
  #stored: string | undefined
  /** What the viewers were last told of the worktrees. */
  #announced = ''
  #refreshing = Promise.resolve()
  #isRefreshQueued = false
  #hasSessions = false
  #timer: NodeJS.Timeout | undefined
  #arrivalUntil = 0

  constructor(context: FeatureContext, root: string, openSessions: () => Session[]) {
    super()
    this.setMaxListeners(0)
    this.root = root
    this.project = basename(root) || root
    this.#context = context
    this.#openSessions = openSessions
    this.#logError = logOnce(context.log)
    this.#stored = storedMemory(context.engine.perch.store, root)
    this.#memory = parseMemory(this.#stored)
    this.checkouts = new Checkouts(context, root, this.#memory, () => this.#changed())
    this.#ticks = new Ticks(context, this.checkouts, this.#memory)
    const onChange = (): void => {
      this.#arrivalUntil = Date.now() + ARRIVAL_MS
      this.#refreshSoon()
    }
    // Without the watch, a new worktree is found at the next regular refresh.
    this.#arrivals = folderWatch(context.env().platform, { onChange, onFailure: () => {} })
    this.scan()
    if (this.#stored === undefined) this.#ticks.adopt(this.checkouts.adoptOldBoards())
  }

  get hasViewer(): boolean {
    return this.listenerCount('change') > 0
  }

  /** No session is open, and nobody is looking at a checkout that no file event would tell of. */
  get isQuiet(): boolean {
    const { missing, present } = this.checkouts
    const isAllWatched = !missing && present.every(({ checkout }) => checkout.watcher)
    return (!this.hasViewer || isAllWatched) && this.runs.every(({ state }) => state === 'ended')
  }

  /** Each once, but not placed on the map as those of a tick are. */
  get runs(): Run[] {
    const runs = this.#shown.flatMap(({ checkout }) => checkout.tracker.runs)
    return groups(runs, keyOf).map(([run]) => run)
  }

  get cycles(): Cycle[] {
    const cycles = this.#shown.flatMap(({ checkout }) => checkout.tracker.state.cycles)
    return cycles.sort((a, b) => a.start - b.start).slice(-KEPT.cycles)
  }

  /** Each differs once that part of the full model does. */
  get signatures(): { plan: string; tree: number } {
    const { root, checkout, record } = this.checkouts.lead
    const origins = record.origins.flatMap(([task, tick]) => (tick ? [task, tick.name] : []))
    return { plan: JSON.stringify([root, checkout.revision.plan, origins]), tree: checkout.revision.tree }
  }

  get #shown(): Entry[] {
    return this.checkouts.all.filter(({ isHidden }) => !isHidden)
  }

  tick(): RepositoryTick {
    this.checkPlan()
    return repositoryTick(this.checkouts, this.#ticks, this.#homes, this.#context.now())
  }

  nodes(tick: RepositoryTick): Model['plan'] {
    const { lead } = this.checkouts
    return nodesOf(lead, tick, this.#ticks, lead.checkout.tree.tree)
  }

  /** Called before each use of the plan. */
  checkPlan(): void {
    this.checkouts.lead.checkout.checkPlan()
    this.#compare()
  }

  /** For a write by a session: the plan that places it on the map, and the file's name. Keep it for one request. */
  namer(): (session: Session, path: string) => { file: string; plan: LoadedPlan } | undefined {
    const holderOf = holderAmong(this.checkouts.all)
    return (session, path) => {
      const holder = holderOf(path)
      const removed = this.#unknownWorktree(session, path, holder)
      const root = removed ?? holder?.root
      const file = root && locator(root, session.cwd ?? root)(path)
      const { checkout } = (!removed && holder) || this.checkouts.lead
      return file ? { file, plan: checkout.shownPlan } : undefined
    }
  }

  applySessions({ listed, unlisted }: SessionBatch): void {
    if (listed.length + unlisted.length === 0) return
    const { checkouts } = this
    const watched = new Set(checkouts.all.flatMap(({ root, checkout }) => (checkout.watcher ? root : [])))
    // A session may be in a worktree that was made a moment ago, or that was idle.
    if (listed.flatMap(({ session }) => checkouts.worktreeOf(session) ?? []).some((root) => !watched.has(root)))
      this.scan()
    for (const { session, progress } of listed) {
      const worktree = checkouts.worktreeOf(session)
      const lastEventAt = Math.max(progress.lastEventAt, session.updatedAt)
      if (worktree && !isPast({ ...session, lastEventAt }, this.#context.now()))
        checkouts.addGone(worktree, checkoutName(session))
    }
    const holderOf = holderAmong(checkouts.all)
    const batches = new Map(checkouts.all.map((entry): [Entry, SessionProgress[]] => [entry, []]))
    for (const { session, progress } of listed) {
      const key = keyOf(session)
      const home = holderOf(session.cwd ?? '')
      if (home) this.#homes.set(key, home.root)
      const writes = this.#byCheckout([{ session, writes: progress.writes }], holderOf)
      for (const [entry, batch] of batches) {
        if (entry !== home && !writes.has(entry) && !entry.checkout.tracker.state.runs.has(key)) continue
        batch.push({ session, progress: { ...progress, writes: writes.get(entry) ?? [] } })
      }
    }
    for (const [{ checkout }, batch] of batches) {
      const own = unlisted.filter(({ name }) => checkout.tracker.state.runs.has(keyOf(name)))
      checkout.applySessions({ listed: batch, unlisted: own })
    }
    const running = new Set(this.runs.map(keyOf))
    for (const key of this.#homes.keys()) if (!running.has(key)) this.#homes.delete(key)
  }

  /** Comes after the first `applySessions`. Until then no tick is judged, since its evidence may be among these. */
  applyPastWrites(writers: Writer[]): void {
    for (const [{ checkout }, writes] of this.#byCheckout(writers, holderAmong(this.checkouts.all))) {
      checkout.applyPastWrites(writes)
    }
    this.#hasSessions = true
    void this.refresh()
  }

  /** Follows the worktrees and their plans. One refresh runs at a time, and the calls before it starts share it. */
  refresh(): Promise<void> {
    if (this.#isRefreshQueued) return this.#refreshing
    this.#isRefreshQueued = true
    this.#refreshing = this.#refreshing
      .then(() => {
        this.#isRefreshQueued = false
        return this.isClosed ? undefined : this.#refresh()
      })
      .catch(this.#logError)
    return this.#refreshing
  }

  scan(): void {
    const { checkouts } = this
    checkouts.scan(this.#openSessions())
    const { shared } = gitFoldersOf(checkouts.main.top)
    const isRepository = !checkouts.missing && checkouts.main.head.movedAt > 0
    this.#arrivals.watchOnly(isRepository ? [join(shared, 'worktrees')] : [])
    this.#compare()
  }

  announce(): void {
    this.revision++
    this.emit('change')
  }

  /** Resolves when git is no longer being asked. */
  close(): Promise<void> {
    this.isClosed = true
    clearTimeout(this.#timer)
    this.#arrivals.watchOnly([])
    for (const { checkout } of this.checkouts.all) checkout.close()
    this.emit('change')
    return this.#refreshing
  }

  async #refresh(): Promise<void> {
    this.scan()
    const { missing } = this.checkouts
    const isAtRest = missing || !this.#hasSessions || (await this.#ticks.update())
    this.#compare()
    if (!isAtRest || Date.now() < this.#arrivalUntil) this.#refreshSoon()
    const worktrees = this.checkouts.present.map(({ root, name, head, checkout, changes, read }) => {
      return [root, name, head.branch, !!checkout.watcher, changes, read?.plan.fileSignature]
    })
    const announced = JSON.stringify([missing, this.checkouts.lead.root, worktrees, this.#save()])
    if (announced !== this.#announced) this.announce()
    this.#announced = announced
  }

  #changed(): void {
    this.announce()
    this.#refreshSoon()
  }

  #refreshSoon(): void {
    if (this.isClosed) return
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined
      void this.refresh()
    }, REFRESH_MS)
  }

  /** Brings each worktree's changes up to date with the lead's plan. */
  #compare(): void {
    const { lead, all } = this.checkouts
    const shown = lead.checkout.tracker.plan
    for (const entry of all) {
      const { read, checkout, name } = entry
      const verdicts = this.#memory.ticks.flatMap((tick) =>
        tick.name === name ? [tick.task, tick.commit, tick.mergedAt] : [],
      )
      const inputs = [lead, shown, checkout.tracker.plan, read?.plan, read?.history, verdicts.join()]
      const before = this.#compared.get(entry)
      if (before?.every((input, index) => input === inputs[index])) continue
      this.#compared.set(entry, inputs)
      const isUnmerged = (task: string): boolean | undefined => this.#ticks.isUnmerged(entry, task)
      const hasOwn = read && entry !== lead && checkout.tracker.plan.hasText
      entry.changes = hasOwn ? changesOf(read.plan.plan, read.history.bases, shown.plan, isUnmerged) : []
      checkout.showAs(entry === lead ? undefined : planOnMap(checkout.tracker.plan, shown, entry.changes))
    }
  }

  #byCheckout(writers: Writer[], holderOf: (path: string) => Entry | undefined): Map<Entry, Write[]> {
    const placed = writers.flatMap(({ session, writes }) =>
      writes.flatMap((write) => {
        const entry = holderOf(write.path)
        const counts = entry && write.at >= entry.record.since && !this.#unknownWorktree(session, write.path, entry)
        return counts ? { entry, write } : []
      }),
    )
    return new Map(
      groups(placed, ({ entry }) => entry.root).map((same) => [same[0].entry, same.map(({ write }) => write)]),
    )
  }

  /** A worktree that was removed long ago may have been inside the main checkout. Its files are not that one's. */
  #unknownWorktree(session: Session, path: string, holder: Entry | undefined): string | undefined {
    const isCandidate =
      session.worktree && (!holder || holder === this.checkouts.main) && isWithin(session.worktree, path)
    return isCandidate ? this.checkouts.worktreeOf(session) : undefined
  }

  /** Gives what is stored. Another process may have restored a backup meanwhile. */
  #save(): string {
    const { store } = this.#context.engine.perch
    const stored = storedMemory(store, this.root)
    if (stored !== this.#stored) mergeMemory(this.#memory, parseMemory(stored))
    const json = JSON.stringify(this.#memory)
    if (json !== stored) storeMemory(store, this.root, json)
    this.#stored = json
    return json
  }
}
