// One served repository: its watcher, its state, its file tree, and the event that its viewers wait for.

import { EventEmitter } from 'node:events'
import { basename } from 'node:path'
import { messageOf } from '../../model/errors.ts'
import type { Write } from '../../model/session.ts'
import type { Environment } from '../../system/environment.ts'
import { isMountDown } from '../../system/mounts/guard.ts'
import { realFolder } from '../../system/places.ts'
import type { FeatureContext } from '../feature.ts'
import { isTooWide } from './paths.ts'
import type { SessionBatch } from './sessions.ts'
import { tickOf } from './state/view.ts'
import { Tracker } from './tracker.ts'
import type { Tree } from './types.ts'
import { Ignored } from './watch/ignored.ts'
import { readTree } from './watch/tree.ts'
import { WorkWatcher } from './watch/work.ts'

const SAVE_MS = 500
const UNREAD_TREE: Tree = { tree: [], treeTruncated: true, treeAbridged: ['depth'] }

/** Emits `change`. */
export class Board extends EventEmitter {
  readonly root: string
  readonly project: string
  readonly tracker: Tracker
  /** None for a folder that is too wide to watch: only what sessions report is known there. */
  readonly watcher: WorkWatcher | undefined
  /** Each counts changes: of any kind, of the plan, and of the tree. */
  readonly revision = { any: 0, plan: 0, tree: 0 }
  isClosed = false
  readonly #context: FeatureContext
  readonly #ignored: Ignored
  #tree: Tree | undefined
  #saveTimer: NodeJS.Timeout | undefined

  constructor(context: FeatureContext, root: string) {
    super()
    this.setMaxListeners(0)
    this.root = root
    this.project = basename(root) || root
    this.#context = context
    const { store, roots } = context.engine.perch
    const env = context.env()
    // perch's own writes, and the clients', would otherwise show as work.
    this.#ignored = new Ignored(root, [store.folder, ...roots.map(({ path }) => path)].map(realFolder))
    this.tracker = new Tracker(store, context.now, root, this.#ignored)
    this.watcher = isTooWide(root, env.home) ? undefined : this.#watch(env)
    this.#changed()
  }

  get hasViewer(): boolean {
    return this.listenerCount('change') > 0
  }

  get tree(): Tree {
    if (!this.#tree && isMountDown(this.root)) return UNREAD_TREE
    this.#tree ??= this.watcher ? readTree(this.root, this.#ignored) : UNREAD_TREE
    return this.#tree
  }

  tick(): ReturnType<typeof tickOf> & { polling: boolean } {
    this.checkPlan()
    this.tracker.reload()
    this.tracker.tidy()
    const { state, plan, runs } = this.tracker
    const isWatched = this.watcher?.partial === false
    return { ...tickOf(state, runs, plan, isWatched, this.#context.now()), polling: this.watcher?.polling ?? false }
  }

  /** Called before each use of the plan, since a plan that is a symlink changes with no event here. */
  checkPlan(): void {
    if (!this.tracker.readPlan(this.watcher !== undefined)) return
    this.watcher?.planChanged()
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
    if (writes.length === 0) return
    this.tracker.addPastWrites(writes)
    this.#changed()
    // At once, for the same reason.
    this.#save()
  }

  announce(): void {
    this.revision.any++
    this.emit('change')
  }

  close(): void {
    this.watcher?.close()
    if (this.#saveTimer) this.#save()
    this.isClosed = true
    this.emit('change')
  }

  #changed(): void {
    this.tracker.tidy()
    this.#saveTimer ??= setTimeout(() => this.#save(), SAVE_MS)
    this.announce()
  }

  #watch(env: Environment): WorkWatcher {
    return new WorkWatcher(this.root, this.#ignored, {
      env,
      log: this.#context.log,
      onChange: (reshaped) => this.#filesChanged(reshaped),
      onWork: (files) => {
        this.tracker.addFiles(files.keys(), files)
        this.#changed()
      },
      onPlan: (arrival) => {
        this.tracker.settlePlan(arrival)
        this.#changed()
      },
    })
  }

  #filesChanged(reshaped: boolean): void {
    this.checkPlan()
    if (!reshaped) return
    this.#tree = undefined
    this.revision.tree++
    this.#changed()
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
