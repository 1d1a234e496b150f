// The daemon's view of now: the same looks that commands take, taken on file events instead of once.
import { setImmediate as nextTurn } from 'node:timers/promises'
import { trackActiveTime } from '../../features/pet/active-time.ts'
import { logOnce } from '../../model/log-once.ts'
import { statOf } from '../../system/files.ts'
import { FolderWatch } from '../../system/folder-watch.ts'
import { isAlive } from '../../system/processes/liveness.ts'
import { spoolFolder } from '../../system/spool/layout.ts'
import { configFile, loadConfig } from '../config.ts'
import { repairStore } from '../mend.ts'
import { whyOutdated } from '../outdated.ts'
import type { Perch } from '../perch.ts'
import { isDamage } from '../store/failures.ts'
import { upkeep } from '../upkeep.ts'
import { History } from './history.ts'
import type { Live } from './live-session.ts'
import { poll } from './poll.ts'

/** Called after each look at which something changed, with the keys of the sessions that did. */
type Listener = (changed: ReadonlySet<number>) => void

/** Events come in bursts, and a busy machine's never stop. */
const GATHER_MS = 20
const REST_FACTOR = 3
/** Some signs leave no file event, but follow one closely: a request for approval follows its tool call. */
const FOLLOW_UP_MS = 150
const LOOK_EVERY_MS = { working: 1000, waiting: 2000, quiet: 20_000 }
const ALIVE_EVERY_MS = 2000

export class Monitor {
  /** Most urgent first. */
  open: Live[] = []
  /** With those that the config hides. */
  all: Live[] = []
  /** False when the last look failed, and `open` is from an earlier one. */
  isObserving = false
  /** Resolves, with the reason, when the package or the store is upgraded. No look is taken after that. */
  readonly outdated: Promise<Error>
  #onOutdated: (reason: Error) => void = () => {}
  #isOutdated = false
  readonly #perch: Perch
  readonly #log: (message: string) => void
  readonly #complain: (error: unknown) => void
  readonly #history: History
  readonly #spool: FolderWatch
  readonly #witness: (open: Live[]) => void
  readonly #listeners = new Set<Listener>()
  readonly #aliveTimer = setInterval(() => this.#checkAlive(), ALIVE_EVERY_MS)
  #timer: NodeJS.Timeout | undefined
  #looking: Promise<void> = Promise.resolve()
  #hasNews = true
  #isClosed = false
  #eventAt = 0
  #restUntil = 0
  #shown = new Map<string, string>()
  #configSignature: number | undefined
  #openings: number

  constructor(perch: Perch, log: (message: string) => void) {
    this.#perch = perch
    this.#log = log
    this.#complain = logOnce(log)
    this.#witness = trackActiveTime(perch)
    this.#history = new History(perch, this.wake, log)
    this.#spool = new FolderWatch({ onChange: this.wake, onFailure: () => {} })
    this.#configSignature = statOf(configFile(perch.env))?.ctimeMs
    this.#openings = perch.store.openings
    this.outdated = new Promise((resolve) => {
      this.#onOutdated = resolve
    })
  }

  /** False while the index may be behind the disk. */
  get isIndexed(): boolean {
    return this.#history.isCurrent && !this.#isOutdated && this.#openings === this.#perch.store.openings
  }

  /** Gives the function that ends the subscription. */
  onChange(listener: Listener): () => void {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  /** Has a look taken soon. */
  readonly wake = (): void => {
    this.#eventAt = performance.now()
    if (this.#hasNews) return
    this.#hasNews = true
    this.#lookIn(Math.max(GATHER_MS, this.#restUntil - this.#eventAt))
  }

  /** Resolves once every change that was made before the call is in the store and in `open`. */
  async settle(): Promise<void> {
    // File events that are already queued are delivered in this turn of the loop.
    await nextTurn()
    if (statOf(configFile(this.#perch.env))?.ctimeMs !== this.#configSignature) this.#hasNews = true
    if (this.#checkUpToDate() && this.#openings !== this.#perch.store.openings) this.#hasNews = true
    this.#looking = this.#looking.then(() => (this.#hasNews && !this.#isClosed ? this.#look() : undefined))
    await this.#looking
  }

  /** As `settle`, with a new look at what leaves no file event. */
  refresh(): Promise<void> {
    this.#hasNews = true
    return this.settle()
  }

  /** As `refresh`, with every source compared against the store. */
  sweep(): Promise<void> {
    this.#history.sweepSoon()
    return this.refresh()
  }

  async close(): Promise<void> {
    this.#isClosed = true
    await this.#looking
    clearTimeout(this.#timer)
    clearInterval(this.#aliveTimer)
    this.#history.close()
    this.#spool.watchOnly([])
  }

  #lookIn(ms: number): void {
    clearTimeout(this.#timer)
    this.#timer = setTimeout(() => void this.refresh(), ms)
  }

  async #look(): Promise<void> {
    if (!this.#checkUpToDate()) return
    const startedAt = performance.now()
    this.#hasNews = false
    const changed = new Set<number>()
    await this.#attempt(() => this.#reloadConfig())
    await this.#attempt(() => this.#checkStore())
    await this.#attempt(async () => {
      this.#spool.watchOnly([spoolFolder(this.#perch.env)])
      for (const key of await this.#history.update()) changed.add(key)
    })
    await this.#attempt(async () => {
      this.isObserving = false
      const observation = await poll(this.#perch)
      this.isObserving = !this.#isOutdated
      this.open = observation.open
      this.all = observation.all
      this.#witness(this.open)
      for (const key of observation.changed) changed.add(key)
    })
    if (this.#noteDifferences(changed) || changed.size > 0) {
      for (const listener of this.#listeners) await this.#attempt(() => listener(changed))
    }
    const now = performance.now()
    this.#restUntil = now + Math.min((now - startedAt) * REST_FACTOR, FOLLOW_UP_MS)
    if (!this.#hasNews) this.#lookIn(this.#nextLookMs(now))
  }

  #nextLookMs(now: number): number {
    const has = (wanted: string): boolean => this.open.some(({ session }) => session.state === wanted)
    const isActive = has('working') || this.#history.isPolling
    const usual = isActive ? LOOK_EVERY_MS.working : has('waiting') ? LOOK_EVERY_MS.waiting : LOOK_EVERY_MS.quiet
    // Each wait is as long as the quiet so far, so looks thin out after an event.
    return Math.min(usual, Math.max(FOLLOW_UP_MS, now - this.#eventAt))
  }

  /** Compares, since another process may have stored a change first. True when any open session differs. */
  #noteDifferences(changed: Set<number>): boolean {
    const before = this.#shown
    this.#shown = new Map()
    let differs = before.size !== this.open.length
    for (const { session, activity, key } of this.open) {
      const name = `${session.client}\n${session.id}`
      // Evidence can count the seconds.
      const look = JSON.stringify([{ ...session, evidence: null }, activity])
      this.#shown.set(name, look)
      if (before.get(name) === look) continue
      differs = true
      if (key !== undefined) changed.add(key)
    }
    return differs
  }

  #reloadConfig(): void {
    const stamp = statOf(configFile(this.#perch.env))?.ctimeMs
    if (stamp === this.#configSignature) return
    this.#configSignature = stamp
    Object.assign(this.#perch, loadConfig(this.#perch.env))
    this.#history.sweepSoon()
    this.#shown = new Map([['', '']])
  }

  async #checkStore(): Promise<void> {
    const { store, env } = this.#perch
    if (store.isDamaged) await repairStore(env, this.#log)
    store.reopenIfReplaced()
    // Counted, since any write may have been the one to reopen it.
    if (store.openings !== this.#openings) this.#history.sweepSoon()
    this.#openings = store.openings
    await upkeep(this.#perch)
  }

  #checkUpToDate(): boolean {
    if (this.#isClosed || this.#isOutdated) return false
    const reason = whyOutdated(this.#perch)
    if (!reason) return true
    this.#isOutdated = true
    this.isObserving = false
    this.#onOutdated(reason)
    return false
  }

  /** A process that is killed leaves no file event, and nor does an upgrade. */
  #checkAlive(): void {
    if (!this.#checkUpToDate()) return
    if (this.#openings !== this.#perch.store.openings) this.wake()
    if (this.open.some(({ session: { pid } }) => pid !== null && !isAlive(pid))) this.wake()
  }

  /** The daemon outlives a full disk or a bad config, and says so once. */
  async #attempt(work: () => unknown): Promise<void> {
    try {
      await work()
    } catch (error) {
      if (!this.#isClosed && !this.#checkUpToDate()) return
      this.#perch.store.isDamaged ||= isDamage(error)
      this.#complain(error)
    }
  }
}
