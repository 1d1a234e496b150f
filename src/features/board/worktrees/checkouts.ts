// A repository's checkouts as they come and go, and which of them are watched.
import { basename, join, relative, resolve } from 'node:path'
import { LIMITS } from '../../../model/limits.ts'
import { isWithin } from '../../../model/paths.ts'
import type { Session } from '../../../model/session.ts'
import { checkoutName } from '../../../model/state-words.ts'
import { isFolder, statOf } from '../../../system/files.ts'
import { branchOf, checkoutOf } from '../../../system/git.ts'
import { realFolder } from '../../../system/places.ts'
import type { FeatureContext } from '../../feature.ts'
import { Checkout } from '../checkout.ts'
import { deleteBoard, storedBoard } from '../extension.ts'
import { missingOf } from '../paths.ts'
import { PLAN_FILE } from '../plan/file.ts'
import type { LoadedPlan } from '../plan/loaded.ts'
import { KEPT } from '../state/runs.ts'
import { mergeState, parseState } from '../state/state.ts'
import type { RepositoryTab } from '../types.ts'
import type { Change } from './changes.ts'
import type { PlanHistory } from './history.ts'
import { type Head, headOf, isBare, type Linked, linkedWorktrees } from './list.ts'
import type { Memory, WorktreeRecord } from './memory.ts'

/** A checkout, with its place in the repository. */
export interface Entry {
  /** Its top, or for the board of a subfolder, that subfolder in it. */
  root: string
  top: string
  checkout: Checkout
  record: WorktreeRecord
  head: Head
  name: string
  isHidden: boolean
  /** Its own plan, as it was when git was last at rest. None for the trunk, and for one that shares the lead's. */
  read?: { plan: LoadedPlan; history: PlanHistory; head: string; trunkHead: string } | undefined
  changes: Change[]
}

export class Checkouts {
  readonly main: Entry
  /** Where work is merged: the main checkout, or in a bare repository the worktree on its default branch. */
  trunk: Entry | undefined
  /** The one whose plan and files the board shows. */
  lead: Entry
  missing: RepositoryTab['missing'] = null
  /** From a checkout's top to its `root`. */
  readonly prefix: string
  readonly #context: FeatureContext
  readonly #memory: Memory
  readonly #onChange: () => void
  readonly #entries = new Map<string, Entry>()
  #isBare = false
  /** Of the main checkout's folder. Its watches end with it, even if another takes its place. */
  #inode: number | undefined

  constructor(context: FeatureContext, root: string, memory: Memory, onChange: () => void) {
    this.#context = context
    this.#memory = memory
    this.#onChange = onChange
    const found = checkoutOf(root, realFolder(context.env().home))
    if (found) memory.prefix = found.worktree ? '' : relative(found.repository, root)
    this.prefix = memory.prefix
    this.main = this.lead = this.#open(root)
    for (const { path } of memory.worktrees) this.#open(path)
  }

  /** With those that were removed, whose runs and writes still show. */
  get all(): Entry[] {
    return [...this.#entries.values()]
  }

  get present(): Entry[] {
    const isPresent = (entry: Entry): boolean => (entry === this.main ? !this.#isBare : entry.record.goneAt === null)
    return this.all.filter((entry) => isPresent(entry) && !entry.isHidden)
  }

  /** Whether it has no plan of its own, or only a link to the lead's. */
  sharesPlan(entry: Entry): boolean {
    const planOf = ({ root }: Entry): string => realFolder(join(root, PLAN_FILE))
    return (
      entry !== this.lead && (entry.checkout.tracker.planFolder !== entry.root || planOf(entry) === planOf(this.lead))
    )
  }

  /** The folder of the worktree that a session ran in, if that is one of this repository's. */
  worktreeOf({ worktree, projectPath }: Session): string | undefined {
    const isOurs = worktree && projectPath && realFolder(projectPath) === this.main.top
    return isOurs ? join(realFolder(worktree), this.prefix) : undefined
  }

  /** For a worktree that was removed before the board knew of it. */
  addGone(path: string, name?: string | null): void {
    if (this.#entries.has(path)) return
    const entry = this.#open(path)
    entry.record.goneAt = this.#context.now()
    if (name) entry.name = entry.record.name = name
  }

  /** Reads what has changed on disk. `open` are the open sessions of any repository. */
  scan(open: Session[]): void {
    this.missing = missingOf(this.main.top)
    const inode = statOf(this.main.root)?.ino
    if (inode !== this.#inode) this.main.checkout.setWatched(false)
    this.#inode = inode
    if (this.missing) {
      for (const { checkout } of this.all) checkout.freeze()
      return
    }
    const busy = new Set(open.flatMap((session) => this.worktreeOf(session) ?? []))
    this.#isBare = isBare(this.main.top)
    this.#follow([...busy, ...this.present.map(({ root }) => root)].map((root) => this.#topOf(root)))
    for (const entry of this.all) entry.isHidden = this.#isHidden(entry.root)
    const { present } = this
    for (const entry of present) {
      Object.assign(entry, this.#headAndName(entry.top))
      if (entry !== this.main) entry.record.name = entry.name
    }
    this.#chooseLead(present)
    for (const { checkout } of present) checkout.thaw()
    this.#chooseWatched(present, busy)
    this.#dropOldest()
  }

  #follow(hints: string[]): void {
    const linked = linkedWorktrees(this.main.top, hints).filter(({ top }) => isFolder(join(top, this.prefix)))
    const byRoot = new Map(linked.slice(-LIMITS.worktrees).map((each) => [join(each.top, this.prefix), each]))
    for (const entry of this.all) {
      if (entry === this.main || byRoot.has(entry.root)) continue
      entry.record.goneAt ??= this.#context.now()
      entry.read = undefined
      entry.checkout.freeze()
    }
    for (const [root, each] of byRoot) this.#arrive(root, each)
  }

  #arrive(root: string, { id, createdAt }: Linked): void {
    const entry = this.#entries.get(root) ?? this.#open(root)
    const { record, checkout } = entry
    if (record.id !== id) {
      const before = this.all.find((each) => each.record.id === id)
      const isReused = record.id !== null || createdAt > (record.goneAt ?? createdAt)
      if (before || isReused) {
        checkout.startOver(before?.checkout)
        entry.read = undefined
        record.origins = before?.record.origins ?? []
        record.since = Math.floor(createdAt)
      }
      if (before) before.record.id = null
    }
    Object.assign(record, { id, goneAt: null })
  }

  #chooseLead(present: Entry[]): void {
    const usual = branchOf(this.main.top)
    this.trunk = this.#isBare ? present.find(({ head }) => usual && head.branch === usual) : this.main
    const hasPlan = ({ root }: Entry): boolean => statOf(join(root, PLAN_FILE)) !== undefined
    // Git takes a file away for a moment when it replaces it.
    const keepsPlan = ({ head, checkout }: Entry): boolean => head.isLocked && checkout.tracker.plan.hasText
    const choices = [...(this.trunk ? [this.trunk] : []), ...present]
    const lead = choices.find((each) => hasPlan(each) || (each === this.lead && keepsPlan(each)))
    this.lead = lead ?? choices[0] ?? this.main
    for (const entry of present) {
      // One that has had a plan never borrows: its tasks' evidence would be lost.
      const borrows = entry !== this.trunk && !hasPlan(entry) && !entry.read
      entry.checkout.tracker.planFolder = borrows ? this.lead.root : entry.root
    }
  }

  /** Watching costs by the folder, so idle worktrees get it only while there are few. */
  #chooseWatched(present: Entry[], busy: Set<string>): void {
    const ranked = present
      .filter((entry) => entry !== this.lead && entry !== this.trunk)
      .map(({ root, head, checkout }) => ({
        checkout,
        isBusy: busy.has(root) || checkout.hasOpenRun,
        activeAt: Math.max(head.movedAt, checkout.activeAt),
      }))
      .sort((a, b) => Number(b.isBusy) - Number(a.isBusy) || b.activeAt - a.activeAt)
      .filter(({ isBusy }, index) => index < (isBusy ? LIMITS.busyWorktrees : LIMITS.watchedWorktrees))
    const watched = new Set(ranked.map(({ checkout }) => checkout))
    for (const entry of this.all) {
      const isCentral = (entry === this.lead || entry === this.trunk) && present.includes(entry)
      entry.checkout.setWatched(isCentral || watched.has(entry.checkout))
    }
  }

  /** Of a worktree that was removed long ago, the main checkout keeps the cycles and handoffs. */
  #dropOldest(): void {
    const gone = this.all.filter(({ record }) => record.goneAt !== null)
    gone.sort((a, b) => (b.record.goneAt ?? 0) - (a.record.goneAt ?? 0))
    const { state } = this.main.checkout.tracker
    for (const { root, record, checkout } of gone.slice(LIMITS.removedWorktrees)) {
      if (checkout.tracker.runs.length > 0) continue
      const { cycles, handoffs } = checkout.tracker.state
      mergeState(state, { ...parseState(undefined), cycles, handoffs })
      Object.assign(state, { cycles: state.cycles.slice(-KEPT.cycles), handoffs: state.handoffs.slice(-KEPT.handoffs) })
      this.main.checkout.tracker.save()
      checkout.close()
      deleteBoard(this.#context.engine.perch.store, root)
      this.#entries.delete(root)
      this.#memory.worktrees.splice(this.#memory.worktrees.indexOf(record), 1)
    }
  }

  /** Takes in the boards that removed worktrees had for themselves in format 1. Call it after the first scan. */
  adoptOldBoards(): Entry[] {
    const { store } = this.#context.engine.perch
    const sql = 'SELECT DISTINCT repository, worktree FROM places WHERE worktree IS NOT NULL'
    const roots = store
      .all<{ repository: string; worktree: string }>(sql)
      .filter(({ repository }) => realFolder(repository) === this.main.top)
      .map(({ worktree }) => join(realFolder(worktree), this.prefix))
      .filter((root) => !this.#entries.has(root) && storedBoard(store, root) !== undefined)
    for (const root of roots) this.addGone(root)
    return this.all.filter(({ root }) => roots.includes(root))
  }

  /** A rule for the whole repository is another matter: that is on the board only if the user has named it. */
  #isHidden(root: string): boolean {
    if (root === this.main.root) return false
    return this.#context
      .config()
      .hide.some(
        ({ folder, client, headless }) =>
          folder && client === null && headless === null && isWithin(folder, root) && !isWithin(folder, this.main.root),
      )
  }

  #open(root: string): Entry {
    const known = this.#entries.get(root)
    if (known) return known
    const { worktrees } = this.#memory
    const record = worktrees.find(({ path }) => path === root) ?? {
      path: root,
      id: null,
      since: 0,
      goneAt: null,
      origins: [],
    }
    if (!worktrees.includes(record)) worktrees.push(record)
    const top = this.#topOf(root)
    const checkout = new Checkout(this.#context, root, this.#entries.size > 0, this.#onChange)
    const entry = { root, top, checkout, record, ...this.#headAndName(top), isHidden: false, changes: [] }
    entry.name = record.name ?? entry.name
    this.#entries.set(root, entry)
    return entry
  }

  #headAndName(top: string): Pick<Entry, 'head' | 'name'> {
    const head = headOf(top)
    const project = this.#entries.size > 0 && top !== this.main.top ? basename(this.main.top) : null
    return { head, name: checkoutName({ project, branch: head.branch, worktree: top }) ?? top }
  }

  #topOf(root: string): string {
    return resolve(root, this.prefix.replace(/[^\\/]+/g, '..'))
  }
}
