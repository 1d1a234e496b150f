// Keeps the store and the list of open sessions current, by polling after each file event and now and then besides.

import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Outdated } from '../../model/errors.ts'
import { messageOf, uncheckedWarning } from '../../model/errors.ts'
import type { OpenSession } from '../../model/session.ts'
import type { Watch } from '../../system/machine.ts'
import { isAlive } from '../../system/processes/liveness.ts'
import { spoolFolder } from '../../system/spool/folder.ts'
import { type Folders, folderWatch } from '../../system/tree-folder-watch.ts'
import { configSignature } from '../config.ts'
import type { Extension } from '../extension.ts'
import type { Perch } from '../perch.ts'
import { reloadConfig, repairStore, whyOutdated } from '../perch.ts'
import { isDamage } from '../store/failures.ts'
import { runMaintenance } from '../store/maintenance.ts'
import { forgottenSignature } from '../store/sessions.ts'
import { unreadableSources } from '../store/sources.ts'
import { History } from './history.ts'
import type { Live } from './live-session.ts'
import type { PollResult } from './poll.ts'
import { poll } from './poll.ts'
import { StoredElsewhere } from './stored-elsewhere.ts'
import { mayBeVisited } from './visits.ts'

/** `changed` has the keys of the sessions that did. With `reset`, any other may have too. */
type Listener = (changed: ReadonlySet<number>, reset: boolean) => void

/** Events come in bursts, and a busy machine's never stop. */
const GATHER_MS = 20
const REST_FACTOR = 3
/** Some changes leave no file event, but follow one closely: a request for approval follows its tool call. */
const FOLLOW_UP_MS = 150
const POLL_EVERY_MS = { working: 1000, waiting: 2000, otherSide: 5000, quiet: 20_000 }
const CHECK_EVERY_MS = 2000

export class Monitor {
  /** The last poll that succeeded. */
  latest: PollResult = {
    open: [],
    all: [],
    silent: [],
    closed: [],
    changed: new Set(),
    problems: [],
    unchecked: [],
    donePanes: [],
  }
  /** What went wrong in the last poll, such as a full disk or a config that is not valid. */
  failures: string[] = []
  /** Resolves, with the reason, when the package or the store is upgraded. Polling ends there. */
  readonly outdated: Promise<Outdated>
  whyOutdated: Outdated | undefined
  #onOutdated: (reason: Outdated) => void = () => {}
  readonly #perch: Perch<Extension>
  readonly #log: (message: string) => void
  readonly #history: History
  readonly #spool: Folders
  readonly #elsewhere: StoredElsewhere
  readonly #afterPoll: ((open: Live[]) => void)[]
  readonly #listeners = new Set<Listener>()
  readonly #watch: Watch = { eventAt: 0, sessions: [], awaited: [] }
  readonly #checkTimer = setInterval(() => this.#check(), CHECK_EVERY_MS)
  /** The last fault of each step of a poll. */
  readonly #logged: string[] = []
  #timer: NodeJS.Timeout | undefined
  #polling: Promise<void> = Promise.resolve()
  #isPollDue = true
  #isResetDue = true
  #isClosed = false
  #eventAt = 0
  #restUntil = 0
  #nextPollAt = 0
  /** As JSON, what the listeners last heard: of each open session, and of the rest. */
  #announced = { sessions: new Map<string, string>(), rest: '' }
  /** Of the config that was last tried, valid or not. */
  #configSignature: string
  #openings: number
  #forgotten = ''

  constructor(perch: Perch<Extension>, log: (message: string) => void) {
    this.#perch = perch
    this.#log = log
    this.#afterPoll = perch.extensions.flatMap((each) => each.onWatch?.(perch) ?? [])
    this.#history = new History(
      perch,
      (isIndexed = false) => {
        this.#isResetDue ||= isIndexed
        this.#wake()
      },
      log,
    )
    this.#spool = folderWatch(perch.env.platform, { onChange: () => this.#wake(), onFailure: () => {} })
    this.#elsewhere = new StoredElsewhere(perch.store)
    this.#configSignature = perch.configSignature
    this.#openings = perch.store.openings
    this.outdated = new Promise((resolve) => {
      this.#onOutdated = resolve
    })
  }

  /** False when `latest` may be out of date. */
  get isPolled(): boolean {
    return this.failures.length === 0 && !this.whyOutdated
  }

  /** False while the index may be behind the disk. */
  get isIndexed(): boolean {
    return this.isPolled && this.#history.isCurrent && this.#openings === this.#perch.store.openings
  }

  get history(): Pick<History, 'indexing' | 'problems'> {
    return this.#history
  }

  /** Gives the function that ends the subscription. */
  onChange(listener: Listener): () => void {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  /** Resolves once every file that changed before the call has been read. */
  async settle(): Promise<void> {
    // File events that are already queued are delivered in this turn of the loop.
    await nextTurn()
    if (this.#checkUpToDate() && this.#isSetUpChanged()) this.#isPollDue = true
    this.#polling = this.#polling.then(() => (this.#isPollDue ? this.#poll() : undefined))
    await this.#polling
  }

  /** As `settle`, with a new poll for what leaves no file event. */
  refresh(): Promise<void> {
    this.#isPollDue = true
    return this.settle()
  }

  /** As `refresh`, with every source compared against the store. */
  sweep(): Promise<void> {
    this.#history.sweepSoon()
    return this.refresh()
  }

  /** As `sweep`, for a store that was changed in a way that polling does not show. */
  reset(): Promise<void> {
    this.#isResetDue = true
    return this.sweep()
  }

  async close(): Promise<void> {
    this.#isClosed = true
    await this.#polling
    clearTimeout(this.#timer)
    clearInterval(this.#checkTimer)
    this.#history.close()
    this.#spool.watchOnly([])
  }

  #wake(): void {
    this.#eventAt = performance.now()
    this.#watch.eventAt = Date.now()
    if (this.#isPollDue) return
    this.#isPollDue = true
    this.#pollIn(Math.max(GATHER_MS, this.#restUntil - this.#eventAt))
  }

  #pollIn(ms: number): void {
    clearTimeout(this.#timer)
    this.#nextPollAt = performance.now() + ms
    this.#timer = setTimeout(() => void this.refresh(), ms)
  }

  async #poll(): Promise<void> {
    if (!this.#checkUpToDate()) return
    const startedAt = performance.now()
    this.#isPollDue = false
    const changed = new Set<number>()
    await this.#attempt([
      () => this.#checkConfig(),
      () => this.#checkStore(),
      async () => {
        this.#spool.watchOnly([spoolFolder(this.#perch.env)])
        const own = this.latest.all.flatMap(({ fragments }) => fragments.filter(({ agent }) => !agent))
        for (const key of await this.#history.update(own.map(({ source }) => source.path))) changed.add(key)
      },
      async () => {
        const [before] = this.latest.unchecked
        this.latest = await poll(this.#perch, this.#watchNow(changed))
        const [failed] = this.latest.unchecked
        if (failed && failed.why !== before?.why) this.#log(uncheckedWarning(failed.why).message)
        for (const key of this.latest.changed) changed.add(key)
        for (const each of this.#afterPoll) each(this.latest.open)
      },
      () => {
        // A large index ends in a reset.
        if (this.#history.indexing !== null) return
        if (this.#isResetDue) this.#elsewhere.forget()
        for (const key of this.#elsewhere.since(changed)) changed.add(key)
      },
    ])
    if (this.whyOutdated) return
    this.#announce(changed)
    const now = performance.now()
    this.#restUntil = now + Math.min((now - startedAt) * REST_FACTOR, FOLLOW_UP_MS)
    if (!this.#isPollDue) this.#pollIn(this.#nextPollMs(now))
  }

  /** Where folders cannot be watched, a change in the history is the only event. */
  #watchNow(changed: Set<number>): Watch {
    if (changed.size > 0) this.#watch.eventAt = Date.now()
    const sessions = this.latest.all.map(({ session }) => session)
    const isAwaited = ({ state, detail, evidence }: OpenSession): boolean =>
      state === 'waiting' &&
      detail === 'permission' &&
      evidence.some(({ source, unsure }) => unsure || source === 'hooks')
    this.#watch.sessions = sessions.flatMap(({ pid }) => pid ?? [])
    this.#watch.awaited = sessions.filter(isAwaited).map(({ pid }) => pid)
    return this.#watch
  }

  /** A step that fails does not stop the others. A fault is logged once, however many polls meet it. */
  async #attempt(steps: (() => unknown)[]): Promise<void> {
    const failures = new Set<string>()
    for (const [index, step] of steps.entries()) {
      try {
        await step()
      } catch (error) {
        if (!this.#isClosed && !this.#checkUpToDate()) return
        this.#perch.store.isDamaged ||= isDamage(error)
        if (this.#logged[index] !== messageOf(error) && !failures.has(messageOf(error))) this.#log(messageOf(error))
        this.#logged[index] = messageOf(error)
        failures.add(messageOf(error))
      }
    }
    this.failures = [...failures]
  }

  #nextPollMs(now: number): number {
    const has = (wanted: string): boolean => this.latest.all.some(({ session }) => session.state === wanted)
    const isActive = has('working') || this.#history.isPolling || mayBeVisited(this.#perch, this.latest.donePanes)
    const isWaiting = has('waiting') || this.latest.unchecked.length > 0
    const usual = isActive ? POLL_EVERY_MS.working : isWaiting ? POLL_EVERY_MS.waiting : POLL_EVERY_MS.quiet
    // No event comes from the other side of WSL.
    const limit = this.#perch.roots.some(({ side, sharedWith }) => side ?? sharedWith) ? POLL_EVERY_MS.otherSide : usual
    // Each wait is as long as the quiet so far, so polls thin out after an event.
    return Math.min(usual, limit, Math.max(FOLLOW_UP_MS, now - this.#eventAt))
  }

  /** Compares with the last poll, since another process may have stored a change first. */
  #announce(changed: Set<number>): void {
    const before = this.#announced
    const sessions = new Map<string, string>()
    for (const { session, activity, key } of this.latest.all) {
      // Evidence can count the seconds.
      const isUnsure = session.evidence.some(({ unsure }) => unsure)
      const [name, state] = [
        `${session.client}\n${session.id}`,
        JSON.stringify([{ ...session, evidence: isUnsure }, activity]),
      ]
      sessions.set(name, state)
      if (key !== undefined && before.sessions.get(name) !== state) changed.add(key)
    }
    const { indexing, problems } = this.#history
    const unreadable = this.isPolled ? unreadableSources(this.#perch.store) : []
    const rest = JSON.stringify([
      this.failures,
      this.latest.unchecked,
      this.latest.problems,
      problems,
      unreadable,
      indexing,
      this.isIndexed,
    ])
    this.#announced = { sessions, rest }
    const reset = this.#isResetDue
    this.#isResetDue = false
    const isSame =
      sessions.size === before.sessions.size &&
      [...sessions].every(([name, state]) => before.sessions.get(name) === state)
    if (isSame && rest === before.rest && changed.size === 0 && !reset) return
    for (const listener of this.#listeners) listener(changed, reset)
  }

  async #checkConfig(): Promise<void> {
    this.#configSignature = configSignature(this.#perch.env)
    if (!(await reloadConfig(this.#perch))) return
    this.#history.sweepSoon()
    this.#isResetDue = true
  }

  async #checkStore(): Promise<void> {
    const { store } = this.#perch
    if (store.isDamaged) await repairStore(this.#perch, this.#log)
    store.reopenIfReplaced()
    // Counted, since any write may have been the one to reopen it.
    const forgotten = forgottenSignature(store)
    if (store.openings !== this.#openings || forgotten !== this.#forgotten) {
      this.#history.sweepSoon()
      this.#isResetDue = true
    }
    this.#openings = store.openings
    this.#forgotten = forgotten
    await runMaintenance(this.#perch)
  }

  #isSetUpChanged(): boolean {
    const { env, store } = this.#perch
    return this.#openings !== store.openings || configSignature(env) !== this.#configSignature
  }

  #checkUpToDate(): boolean {
    if (this.#isClosed || this.whyOutdated) return false
    const reason = whyOutdated(this.#perch)
    if (!reason) return true
    this.whyOutdated = reason
    this.#onOutdated(reason)
    return false
  }

  /** For what leaves no file event here: a killed process, an upgrade, a repair, a new config, a `forget`, a key. */
  #check(): void {
    if (!this.#checkUpToDate()) return
    const hasDied = this.latest.all.some(({ session: { pid } }) => pid !== null && !isAlive(pid))
    if (hasDied || this.#isSetUpChanged() || this.#hasForgotten()) this.#wake()
    else if (this.#hasSnoozeEnded() || mayBeVisited(this.#perch, this.latest.donePanes)) this.#pollSoon()
    else if (this.#watch.kept?.isPollDue()) this.#pollSoon()
  }

  /** Not as after an event, since no more changes follow. */
  #pollSoon(): void {
    if (this.#nextPollAt - performance.now() > POLL_EVERY_MS.working) this.#pollIn(0)
  }

  #hasSnoozeEnded(): boolean {
    return this.latest.all.some(({ session: { snoozedUntil } }) => snoozedUntil && snoozedUntil <= this.#perch.now())
  }

  /** `forget` tells only the daemon. A store that cannot say is left to the next poll, which reports why. */
  #hasForgotten(): boolean {
    try {
      return forgottenSignature(this.#perch.store) !== this.#forgotten
    } catch {
      return false
    }
  }
}
