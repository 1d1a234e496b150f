// One checkout of a served repository: its watcher, its state and its file tree.

import { join } from 'node:path'
import { messageOf } from '../../model/errors.ts'
import type { Write } from '../../model/session.ts'
import { isFolder, statOf } from '../../system/files.ts'
import { isMountDown } from '../../system/mounts/guard.ts'
import { realFolder } from '../../system/places.ts'
import type { FeatureContext } from '../feature.ts'
import { isTooWide } from './paths.ts'
import type { LoadedPlan } from './plan/loaded.ts'
import type { SessionBatch } from './sessions.ts'
import { evidenceOf } from './state/tasks.ts'
import { tickOf } from './state/view.ts'
import { Tracker } from './tracker.ts'
import type { TaskEvidence, Tree } from './types.ts'
import { Ignored } from './watch/ignored.ts'
import { readTree } from './watch/tree.ts'
import { WorkWatcher } from './watch/work.ts'

export type CheckoutTick = ReturnType<typeof tickOf> & { polling: boolean }

const SAVE_MS = 500
/** With no watcher and no run, only time changes a tick. */
const IDLE_TICK_MS = 15_000
/** Removing a worktree begins by deleting its files, and a large one takes a while. */
const DELETION = { fewMs: 500, many: 5, manyMs: 15_000 }
const UNREAD_TREE: Tree = { tree: [], treeTruncated: true, treeAbridged: ['depth'] }

export class Checkout {
  readonly root: string
  readonly tracker: Tracker
  /** None for an idle worktree, or a folder that is too wide to watch: only what sessions report is known there. */
  watcher: WorkWatcher | undefined
  /** Each counts changes: of the plan, and of the tree. */
  readonly revision = { plan: 0, tree: 0 }
  readonly #context: FeatureContext
  readonly #ignored: Ignored
  readonly #isLinked: boolean
  readonly #isTooWide: boolean
  readonly #onChange: () => void
  /** Files that are gone, and when. They are work unless the whole worktree follows. */
  readonly #deleted = new Map<string, number>()
  #isFrozen = false
  #shownPlan: LoadedPlan | undefined
  #tree: Tree | undefined
  #idleTick: CheckoutTick | undefined
  #saveTimer: NodeJS.Timeout | undefined
  #deletionTimer: NodeJS.Timeout | undefined

  constructor(context: FeatureContext, root: string, isLinked: boolean, onChange: () => void) {
    this.root = root
    this.#context = context
    this.#isLinked = isLinked
    this.#isTooWide = isTooWide(root, context.env().home)
    this.#onChange = onChange
    const { store, roots } = context.engine.perch
    // perch's own writes, and the clients', would otherwise show as work.
    this.#ignored = new Ignored(root, [store.folder, ...roots.map(({ path }) => path)].map(realFolder))
    this.tracker = new Tracker(store, context.now, root, this.#ignored)
    this.#saveSoon()
  }

  get tree(): Tree {
    if (!this.#tree && isMountDown(this.root)) return UNREAD_TREE
    this.#tree ??= this.watcher ? readTree(this.root, this.#ignored) : UNREAD_TREE
    return this.#tree
  }

  /** The plan by which its writes are placed on the map. */
  get shownPlan(): LoadedPlan {
    return this.#shownPlan ?? this.tracker.plan
  }

  get hasOpenRun(): boolean {
    return this.tracker.runs.some(({ state }) => state !== 'ended')
  }

  /** Its last known write, or the last change to a plan of its own. */
  get activeAt(): number {
    const { state, plan, planFolder } = this.tracker
    let latest = (planFolder === this.root && plan.savedAt) || 0
    for (const { at } of state.writes.values()) latest = Math.max(latest, at)
    return latest
  }

  showAs(plan: LoadedPlan | undefined): void {
    this.#shownPlan = plan
    this.#idleTick = undefined
  }

  tick(): CheckoutTick {
    const now = this.#context.now()
    if (this.#idleTick && Math.abs(now - this.#idleTick.now) < IDLE_TICK_MS) return this.#idleTick
    this.tracker.reload()
    this.tracker.tidy()
    const { state, runs } = this.tracker
    const tick = { ...tickOf(state, runs, this.shownPlan, this.#seesAll, now), polling: this.watcher?.polling ?? false }
    this.#idleTick = this.watcher || runs.length > 0 ? undefined : tick
    return tick
  }

  /** For a task that is ticked in its plan. */
  evidenceOf(task: string): TaskEvidence {
    const { plan, state } = this.tracker
    const record = state.tasks.get(task)
    const component = plan.plan.components.find(({ tasks }) => tasks.some(({ id }) => id === task))
    return record?.status === 'done' ? evidenceOf(record, this.#seesAll && !!component?.files.length) : 'unknown'
  }

  /** Takes in what another process did to its stored state. */
  reload(): void {
    this.tracker.reload()
    this.#idleTick = undefined
  }

  setWatched(isWanted: boolean): void {
    if (this.#isTooWide || isWanted === (this.watcher !== undefined)) return
    this.watcher?.close()
    this.watcher = isWanted ? this.#watch() : undefined
    this.tracker.missWrites()
    if (isWanted) this.#filesChanged(true)
  }

  /** For a folder that is gone: its plan stays as it was last read. */
  freeze(): void {
    this.#isFrozen = true
    this.#deleted.clear()
    this.setWatched(false)
  }

  /** For a folder that is there, perhaps again. */
  thaw(): void {
    this.#isFrozen = false
    this.checkPlan()
  }

  /** Another worktree is in this folder now: a new one, or `moved` from elsewhere. The runs stay where they ran. */
  startOver(moved: Checkout | undefined): void {
    this.freeze()
    const { writes = [], tasks = [], setAside = [] } = structuredClone(moved?.tracker.state) ?? {}
    Object.assign(this.tracker.state, { writes: new Map(writes), tasks: new Map(tasks), setAside })
    this.tracker.reopenPlan()
    this.#changed()
  }

  /** Called before each use of the plan, since a plan that is a symlink changes with no event here. */
  checkPlan(): void {
    const { tracker, watcher } = this
    const isOwn = tracker.planFolder === this.root
    if (this.#isFrozen || !isFolder(this.root) || !tracker.readPlan(isOwn && !this.#isTooWide)) return
    if (watcher && isOwn) watcher.planChanged()
    else if (!watcher && !this.#isTooWide) {
      // Nothing is known of how it came.
      tracker.settlePlan({})
      tracker.missWrites()
    }
    this.revision.plan++
    this.#changed()
  }

  applySessions({ listed, unlisted }: SessionBatch): void {
    if (listed.length + unlisted.length === 0) return
    const { tracker } = this
    this.checkPlan()
    tracker.reload()
    const known = new Set(tracker.state.runs.keys())
    const changes = [
      ...unlisted.map(({ name, isGone }) => tracker.unsetSession(name, isGone)),
      ...listed.map((each) => tracker.setSession(each)),
    ]
    if (!changes.includes(true)) return
    this.#changed()
    // `perch forget` removes a run from the stored row. One that was not there yet would be saved after it.
    if ([...tracker.state.runs.keys()].some((key) => !known.has(key))) this.#save()
  }

  applyPastWrites(writes: Write[]): void {
    this.tracker.addPastWrites(writes)
    this.#changed()
    // At once, for the same reason.
    this.#save()
  }

  close(): void {
    this.watcher?.close()
    this.#addDeleted()
    if (this.#saveTimer) this.#save()
  }

  /** While it is watched, no write goes unseen. */
  get #seesAll(): boolean {
    return !this.#isTooWide && !this.watcher?.partial
  }

  #changed(): void {
    this.#idleTick = undefined
    this.tracker.tidy()
    this.#saveSoon()
    this.#onChange()
  }

  #watch(): WorkWatcher {
    return new WorkWatcher(this.root, this.#ignored, {
      env: this.#context.env(),
      // A folder that has just been removed fails in many ways, and none is news.
      log: (message) => isFolder(this.root) && this.#context.log(message),
      onChange: (reshaped) => this.#filesChanged(reshaped),
      onWork: (files) => this.#addWork(files),
      onPlan: (arrival) => {
        this.tracker.settlePlan(arrival)
        this.#changed()
      },
    })
  }

  #addWork(files: Map<string, number>): void {
    if (!isFolder(this.root)) return
    const deleted = this.#isLinked ? [...files].filter(([file]) => !statOf(join(this.root, file))) : []
    for (const [file, at] of deleted) this.#deleted.set(file, at)
    if (deleted.length > 0) {
      clearTimeout(this.#deletionTimer)
      const wait = this.#deleted.size < DELETION.many ? DELETION.fewMs : DELETION.manyMs
      this.#deletionTimer = setTimeout(() => this.#addDeleted(), wait)
    }
    const held = new Set(deleted.map(([file]) => file))
    this.tracker.addFiles(
      [...files.keys()].filter((file) => !held.has(file)),
      files,
    )
    this.#changed()
  }

  #addDeleted(): void {
    clearTimeout(this.#deletionTimer)
    if (this.#deleted.size > 0 && isFolder(this.root)) {
      this.tracker.addFiles(this.#deleted.keys(), this.#deleted)
      this.#changed()
    }
    this.#deleted.clear()
  }

  #filesChanged(reshaped: boolean): void {
    this.checkPlan()
    if (!reshaped) return
    this.#tree = undefined
    this.revision.tree++
    this.#changed()
  }

  #saveSoon(): void {
    this.#saveTimer ??= setTimeout(() => this.#save(), SAVE_MS)
  }

  #save(): void {
    clearTimeout(this.#saveTimer)
    this.#saveTimer = undefined
    try {
      this.tracker.save()
    } catch (error) {
      this.#context.log(`cannot save the board of ${this.root}: ${messageOf(error)}`)
    }
  }
}
