// One repository's state: takes in its plan, its watcher's writes and its sessions, and keeps the result in the store.

import { isAbsolute } from 'node:path'
import type { SessionName } from '../../engine/api.ts'
import type { Store } from '../../engine/store/store.ts'
import { memoize } from '../../model/memoize.ts'
import type { Write } from '../../model/session.ts'
import { storeBoard, storedBoard } from './extension.ts'
import { locator } from './paths.ts'
import { PLAN_FILE } from './plan/file.ts'
import { type LoadedPlan, loadPlan } from './plan/loaded.ts'
import type { SessionProgress } from './state/runs.ts'
import {
  addRunWrite,
  agedCard,
  cardOf,
  countCalls,
  enterComponent,
  isPast,
  KEPT,
  RETIRE_MS,
  remapPaths,
  retireRun,
  retireRuns,
  runsOf,
} from './state/runs.ts'
import type { BoardState, SessionCard, WriteSource } from './state/state.ts'
import {
  applyStoredChange,
  dropRun,
  keyOf,
  parseState,
  pruneWrites,
  recordWrite,
  SAME_WRITE_MS,
  stateJson,
} from './state/state.ts'
import { type Arrival, creditTasks, followTasks, notePlanWrite, type Replaced, settleTasks } from './state/tasks.ts'
import type { Run, Touch } from './types.ts'
import { type Ignored, parentOf } from './watch/ignored.ts'

export class Tracker {
  readonly state: BoardState
  plan: LoadedPlan
  /** Where the plan is read from. A worktree with none of its own works to another checkout's. */
  planFolder: string
  /** What the session API last said of each run that is shown. It is not stored. */
  readonly #cards = new Map<string, SessionCard>()
  readonly #store: Store
  readonly #now: () => number
  readonly #root: string
  readonly #ignored: Ignored
  /** What the store had when it was last read or written here. */
  #stored: string | undefined
  /** By the changes to the plan that are not settled yet. */
  #replaced: Replaced[] = []

  constructor(store: Store, now: () => number, root: string, ignored: Ignored) {
    this.#store = store
    this.#now = now
    this.#root = this.planFolder = root
    this.#ignored = ignored
    this.#stored = storedBoard(store, root)
    this.state = parseState(this.#stored)
    this.plan = loadPlan(root, now())
    this.#applyPlan(false)
    // Git may have changed it while perch was stopped.
    this.settlePlan({})
  }

  get runs(): Run[] {
    return runsOf(this.state, this.#cards)
  }

  /** Takes in what another process did to this board's row: a backup that it restored, or sessions that it forgot. */
  reload(): void {
    const stored = storedBoard(this.#store, this.#root)
    if (stored !== this.#stored) applyStoredChange(this.state, parseState(this.#stored), parseState(stored))
    this.#stored = stored
  }

  save(): void {
    this.#stored = this.#store.write(() => {
      this.reload()
      const json = stateJson(this.state)
      if (json !== this.#stored) storeBoard(this.#store, this.#root, json)
      return json
    })
  }

  /** True when the plan has changed. With `settlesLater`, no new tick is said to lack edits until `settlePlan`. */
  readPlan(settlesLater = false): boolean {
    const known = this.plan
    this.plan = loadPlan(this.planFolder, this.#now(), known)
    if (this.plan === known) return false
    this.#applyPlan(true)
    if (!settlesLater) this.settlePlan(undefined)
    return true
  }

  /** Says how the plan's latest changes came: by git, or with no `arrival`, by somebody's edit. */
  settlePlan(arrival: Arrival | undefined): void {
    settleTasks(this.state, this.#replaced.splice(0), arrival)
  }

  /** Reads its own plan as at a start. */
  reopenPlan(): void {
    this.planFolder = this.#root
    this.plan = loadPlan(this.#root, this.#now())
    this.#applyPlan(false)
    this.settlePlan({})
  }

  /** For a time without a watcher: what was done for the tasks under way may have gone unseen. */
  missWrites(): void {
    for (const task of this.state.tasks.values()) task.watched &&= task.status === 'pending' || task.status === 'done'
  }

  /** Files that the watcher has just seen written. `times` says when, where that is known. */
  addFiles(files: Iterable<string>, times?: ReadonlyMap<string, number>): void {
    const now = this.#now()
    for (const file of files) if (isWork(file)) this.#addWrite(file, Math.min(times?.get(file) ?? now, now), 'watcher')
  }

  /** Writes by any sessions, however long ago. */
  addPastWrites(writes: Write[]): void {
    for (const { file, at } of this.#within(writes, locator(this.#root, this.#root)))
      this.#addWrite(file, at, 'session')
  }

  /** False for a session that has nothing to do with this repository. */
  setSession({ session, progress }: SessionProgress): boolean {
    const { client, id, cwd } = session
    if (!cwd || !isAbsolute(cwd)) return false
    const { state } = this
    const key = keyOf(session)
    const locate = locator(this.#root, cwd)
    const writes = this.#within(progress.writes, locate)
    if (locate(cwd) === undefined && writes.length === 0 && !state.runs.has(key)) return false
    const card = cardOf({ session, progress }, this.#root, this.#cards.get(key))
    if (isPast(card, this.#now()) && !state.runs.has(key)) {
      for (const { file, at } of writes) this.#addWrite(file, at, 'session')
      return writes.length > 0
    }
    const record = state.runs.get(key) ?? { client, id, path: [], writes: [], calls: { count: 0, until: 0 } }
    delete record.summary
    delete record.posted
    state.runs.set(key, record)
    this.#cards.set(key, card)
    countCalls(record, card)
    const planWrite = progress.writes.findLast(({ path }) => path.endsWith(PLAN_FILE) && locate(path) === PLAN_FILE)
    if (planWrite) notePlanWrite(state.tasks, Math.min(planWrite.at, this.#now()), SAME_WRITE_MS)
    for (const [index, { file, at }] of writes.entries()) {
      // Those that the record has no room for would seem new at every update.
      const fits = writes.length - index <= KEPT.writes
      if (fits && !addRunWrite(record, file, at)) continue
      this.#addWrite(file, at, 'session')
      const component = fits ? this.plan.claims(file).at(-1) : undefined
      if (component !== undefined) enterComponent(state, this.#cards, record, component, at)
    }
    return true
  }

  /**
   * For a session that lists leave out, or that `isGone` from the record. The path of one that is only hidden is kept
   * for as long as its run would have been, in case the hide rule is removed. False if it had no run here.
   */
  unsetSession(name: SessionName, isGone: boolean): boolean {
    const key = keyOf(name)
    const record = this.state.runs.get(key)
    if (record?.posted) return false
    const hadCard = this.#cards.delete(key)
    if (!record) return hadCard
    const lastAt = Math.max(record.calls.until, record.writes.at(-1)?.[1] ?? 0)
    if (record.summary) retireRun(this.state, record, record.summary)
    else if (isGone) dropRun(this.state, name)
    else if (this.#now() - lastAt > RETIRE_MS) this.state.runs.delete(key)
    return true
  }

  /** Credits tasks and drops what is old. Call once after a batch of changes. */
  tidy(): void {
    const { state } = this
    const { plan, claims } = this.plan
    creditTasks(state.tasks, plan, claims, state.writes.values())
    pruneWrites(state, claims)
    for (const [key, { posted }] of state.runs) if (posted) this.#cards.set(key, agedCard(posted, this.#now()))
    retireRuns(state, this.#cards, this.#now())
    for (const key of this.#cards.keys()) if (!state.runs.has(key)) this.#cards.delete(key)
  }

  #within(writes: Write[], locate: (path: string) => string | undefined): Touch[] {
    const now = this.#now()
    const isElsewhere = memoize((folder: string) => this.#ignored.isElsewhere(folder), writes.length)
    return writes.flatMap(({ path, at }) => {
      const file = locate(path)
      return file && isWork(file) && !isElsewhere(parentOf(file)) ? { file, at: Math.min(at, now) } : []
    })
  }

  #addWrite(file: string, at: number, source: WriteSource): void {
    const { claims } = this.plan
    const counts = source === 'watcher' || this.state.writes.has(file) || claims(file).length > 0
    if (counts || !this.#ignored.file(file)) recordWrite(this.state, claims, file, at, source)
  }

  #applyPlan(wasWatching: boolean): void {
    const { plan, claims, savedAt } = this.plan
    this.#replaced.push(...followTasks(this.state.tasks, plan, savedAt ?? 0, wasWatching))
    if (plan.components.length > 0) remapPaths(this.state, claims, new Set(plan.components.map(({ id }) => id)))
    this.tidy()
  }
}

/** Every agent is asked to keep the plan, so writing it is neither work nor a collision. */
const isWork = (file: string): boolean => file !== PLAN_FILE
