// Takes in what the watcher, the sessions' files and posted hooks say of one repository, and keeps it.

import { isAbsolute } from 'node:path'
import { readPosted } from '../../clients/posted.ts'
import type { Perch } from '../../engine/perch.ts'
import { forgottenAmong } from '../../engine/store/sessions.ts'
import { type Json, string } from '../../model/json.ts'
import { shortened } from '../../model/paths.ts'
import type { Write } from '../../model/session.ts'
import { currentPlan, type PlanFile } from './declared.ts'
import { creditTasks, followTasks } from './model/evidence.ts'
import { loggedRun, type SessionSnapshot } from './model/logged.ts'
import {
  dropSession,
  followObserved,
  forgetOldWrites,
  noteWrite,
  type Observed,
  observedFrom,
  observedJson,
  type WriteSource,
} from './model/observed.ts'
import { afterPosted, noProgress } from './model/posted.ts'
import { extendTrail, isRetired, repinTrails, retireRuns, trailOf } from './model/runs.ts'
import type { Trail } from './model/trail.ts'
import { locator } from './place.ts'
import { PLAN_FILE } from './plan/file.ts'
import { storeBoard, storedBoard } from './tables.ts'
import type { Ignored } from './watch/ignored.ts'

export type SessionWithWrites = SessionSnapshot & { writes: Write[] }

export class Journal {
  readonly observed: Observed
  declared: PlanFile
  readonly #perch: Perch
  readonly #root: string
  readonly #ignored: Ignored
  /** What the store had when it was last read or written here. */
  #stored: string | undefined

  constructor(perch: Perch, root: string, ignored: Ignored) {
    this.#perch = perch
    this.#root = root
    this.#ignored = ignored
    this.#stored = storedBoard(perch.store, root)
    this.observed = observedFrom(this.#stored)
    this.declared = currentPlan(root, perch.now())
    this.#followPlan(false)
  }

  /** Takes in what another process did to the store: a backup that it restored, or sessions that it forgot. */
  followStore(): void {
    const { store } = this.#perch
    const stored = storedBoard(store, this.#root)
    if (stored !== this.#stored) followObserved(this.observed, observedFrom(this.#stored), observedFrom(stored))
    this.#stored = stored
    for (const id of forgottenAmong(store, [...this.observed.trails.keys()])) dropSession(this.observed, id)
  }

  save(): void {
    const { store } = this.#perch
    this.#stored = store.write(() => {
      this.followStore()
      const json = observedJson(this.observed)
      storeBoard(store, this.#root, json)
      return json
    })
  }

  /** True when the plan has changed. */
  readPlan(): boolean {
    const known = this.declared
    this.declared = currentPlan(this.#root, this.#perch.now(), known)
    if (this.declared !== known) this.#followPlan(true)
    return this.declared !== known
  }

  noteFiles(files: Iterable<string>): void {
    const at = this.#perch.now()
    for (const file of files) this.#noteWrite(file, at, 'watcher')
  }

  /** False for a session that has nothing to do with this repository. */
  noteSession(snapshot: SessionWithWrites): boolean {
    const { id, client, cwd, startedAt, updatedAt, state } = snapshot.session
    if (!cwd || !isAbsolute(cwd)) return false
    const now = this.#perch.now()
    const locate = locator(this.#root, cwd)
    const writes = snapshot.writes.flatMap(({ path, at }) => {
      const file = locate(path)
      return file ? { file, at: Math.min(at, now) } : []
    })
    if (locate(cwd) === undefined && writes.length === 0) return false
    const isPast = state === 'ended' && isRetired(updatedAt, now) && !this.observed.trails.has(id)
    const trail = isPast ? undefined : trailOf(this.observed, { id, agent: client, cwd, startedAt })
    if (trail) {
      const before = trail.logged
      trail.logged = loggedRun(snapshot, before, (detail) => shortened(this.#root, detail), now)
      trail.agent = client
      trail.startedAt = Math.min(trail.startedAt, startedAt)
      const counted = new Set(before?.recentTools.map(({ callId }) => callId))
      if (!trail.posted) trail.tools += trail.logged.recentTools.filter(({ callId }) => !counted.has(callId)).length
    }
    for (const { file, at } of writes) this.#noteWrite(file, at, 'log', trail)
    return true
  }

  /** False for a payload from outside this repository. */
  notePosted(payload: Json): boolean {
    const cwd = string(payload.cwd)
    if (!cwd || !isAbsolute(cwd)) return false
    const locate = locator(this.#root, cwd)
    const posted = locate(cwd) !== undefined && readPosted(payload, (path) => locate(path) || path)
    if (!posted) return false
    const { session: id, agent, event } = posted
    const now = this.#perch.now()
    const trail = trailOf(this.observed, { id, agent, cwd, startedAt: now })
    trail.posted = afterPosted(trail.posted ?? noProgress(now), event, now)
    if (event.type === 'toolEnded') {
      trail.tools++
      const file = event.writes && locate(event.writes)
      if (file) this.#noteWrite(file, now, 'hook', trail)
    }
    return true
  }

  /** Writes from the index, by sessions long gone too. */
  noteRecorded(writes: Write[]): void {
    const locate = locator(this.#root, this.#root)
    for (const { path, at } of writes) this.#noteWrite(locate(path) ?? '', Math.min(at, this.#perch.now()), 'log')
  }

  #noteWrite(file: string, at: number, witness: WriteSource, trail?: Trail): void {
    // Every agent is asked to keep the plan, so writing it is neither work nor a collision.
    if (!file || file === PLAN_FILE) return
    const { claims } = this.declared
    if (trail) extendTrail(this.observed, trail, claims, file, at)
    const counts = witness === 'watcher' || this.observed.writes.has(file) || claims(file).length > 0
    if (counts || !this.#ignored.file(file)) noteWrite(this.observed, claims, file, at, witness)
  }

  #followPlan(watching: boolean): void {
    const { plan, claims, savedAt } = this.declared
    followTasks(this.observed.tasks, plan, savedAt ?? 0, watching)
    if (plan.components.length > 0) repinTrails(this.observed, claims, new Set(plan.components.map(({ id }) => id)))
    this.tidy()
  }

  /** To call after noting things, once for a batch. */
  tidy(): void {
    const { plan, claims } = this.declared
    creditTasks(this.observed.tasks, plan, claims, this.observed.writes.values())
    forgetOldWrites(this.observed, claims)
    retireRuns(this.observed, this.#perch.now())
  }
}
