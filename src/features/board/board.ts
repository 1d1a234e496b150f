// One served repository: its watcher, what was seen in it, and the news that something changed.

import { EventEmitter } from 'node:events'
import { basename } from 'node:path'
import type { Perch } from '../../engine/perch.ts'
import { messageOf } from '../../model/errors.ts'
import { isMountDown } from '../../system/mounts/guard.ts'
import { realFolder } from '../../system/places.ts'
import { Journal } from './journal.ts'
import { tickOf } from './model/view.ts'
import { isTooWide } from './place.ts'
import type { Tree } from './types.ts'
import { Ignored } from './watch/ignored.ts'
import type { Changes } from './watch/snapshot.ts'
import { readTree } from './watch/tree.ts'
import { RepositoryWatcher } from './watch/watcher.ts'

const SAVE_MS = 500
const UNREAD_TREE: Tree = { tree: [], treeTruncated: true, treeAbridged: ['depth'] }

/** Emits `change`. */
export class Board extends EventEmitter {
  readonly root: string
  readonly project: string
  readonly journal: Journal
  /** None for a folder that is too wide to watch: only what sessions report is known there. */
  readonly watcher: RepositoryWatcher | undefined
  /** Each counts changes: of any kind, of the plan, and of the tree. */
  readonly revision = { any: 0, plan: 0, tree: 0 }
  isClosed = false
  readonly #perch: Perch
  readonly #log: (message: string) => void
  readonly #ignored: Ignored
  #tree: Tree | undefined
  #saveTimer: NodeJS.Timeout | undefined

  constructor(perch: Perch, root: string, log: (message: string) => void) {
    super()
    this.setMaxListeners(0)
    this.root = root
    this.project = basename(root) || root
    this.#perch = perch
    this.#log = log
    // perch's own writes, and the clients', would otherwise show as work.
    this.#ignored = new Ignored(root, [perch.store.folder, ...perch.roots.map(({ path }) => path)].map(realFolder))
    this.journal = new Journal(perch, root, this.#ignored)
    const options = { platform: perch.env.platform, log, onChange: (changes: Changes) => this.#filesChanged(changes) }
    this.watcher = isTooWide(root, perch.env.home) ? undefined : new RepositoryWatcher(root, this.#ignored, options)
    this.changed()
  }

  get tree(): Tree {
    if (!this.#tree && isMountDown(this.root)) return UNREAD_TREE
    this.#tree ??= this.watcher ? readTree(this.root, this.#ignored) : UNREAD_TREE
    return this.#tree
  }

  tick(): ReturnType<typeof tickOf> & { polling: boolean } {
    this.checkPlan()
    this.journal.followStore()
    this.journal.tidy()
    const { observed, declared } = this.journal
    const isWatched = this.watcher?.partial === false
    return { ...tickOf(observed, declared, isWatched, this.#perch.now()), polling: this.watcher?.polling ?? false }
  }

  /** Asked at every turn, since a plan that is a symlink changes with no event here. */
  checkPlan(): void {
    if (!this.journal.readPlan()) return
    this.revision.plan++
    this.changed()
  }

  /** Call after noting something in the journal. */
  changed(): void {
    this.journal.tidy()
    this.#saveTimer ??= setTimeout(() => this.#save(), SAVE_MS)
    this.announce()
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

  #filesChanged({ written, reshaped }: Changes): void {
    this.checkPlan()
    if (reshaped) {
      this.#tree = undefined
      this.revision.tree++
    }
    this.journal.noteFiles(written)
    if (reshaped || written.size > 0) this.changed()
  }

  #save(): void {
    clearTimeout(this.#saveTimer)
    this.#saveTimer = undefined
    try {
      this.journal.save()
    } catch (error) {
      this.#log(`cannot save the board of ${this.root}: ${messageOf(error)}`)
    }
  }
}
