// The session API in this process. Each call brings the store up to date first, unless the engine is watching: then
// a monitor does so on file events, and a call only waits for it.

import { once } from 'node:events'
import type { Problem, Warning } from '../model/errors.ts'
import { logOnce, messageOf, Outdated, UsageError, uncheckedWarning, warningOf } from '../model/errors.ts'
import { countsOf } from '../model/session.ts'
import type { ACTIONS } from './actions/index.ts'
import type {
  Actions,
  Answer,
  ReadOptions,
  SearchOptions,
  SearchRequest,
  SearchResult,
  SessionApi,
  ShowRequest,
  ShowResult,
  Status,
  Update,
} from './api.ts'
import type { Extension } from './extension.ts'
import { rereadSession, updateIndex } from './ingest/indexing.ts'
import type { IndexOptions, Ingested } from './ingest/ingest.ts'
import type { Monitor } from './live/monitor.ts'
import type { Depth, PollResult, Snapshot } from './live/poll.ts'
import { poll } from './live/poll.ts'
import type { Perch } from './perch.ts'
import { reloadConfig, repairStore, whyOutdated } from './perch.ts'
import type { SearchCache } from './search/cache.ts'
import { checkHost } from './sessions/record.ts'
import { isHidden } from './store/filter.ts'
import { runMaintenance } from './store/maintenance.ts'
import { sessionAt } from './store/sessions.ts'
import { sessionsOfSource, unreadableSources } from './store/sources.ts'

export interface EngineOptions extends Pick<IndexOptions, 'onProgress' | 'onWait'> {
  /** Called when an index ends, however it does. */
  onIndexed?(): void
  /** Gets what no caller is waiting to hear, such as a repair or a fault while watching. */
  log?(message: string): void
  /** Gets each answer's warnings too. */
  onWarnings?(warnings: Warning[]): void
  /** Makes a call to another process that watches this store. Undefined when there is none. */
  askDaemon?<Result>(call: (api: SessionApi) => Promise<Result>): Promise<Result | undefined>
}

type Polled = Pick<PollResult, 'all' | 'silent' | 'closed' | 'problems' | 'unchecked'>

export class Engine implements SessionApi {
  readonly perch: Perch<Extension>
  readonly #options: EngineOptions
  #monitor: Monitor | undefined
  #watching: Promise<Monitor> | undefined
  /** Calls that are made together take turns, so that they share one indexing. */
  #queue: Promise<unknown> = Promise.resolve()
  #latest: Polled = {
    all: [],
    silent: [],
    closed: [],
    problems: [],
    unchecked: [],
  }
  /** Kept, since imports may resolve in any order, and actions must start in the order of their calls. */
  #actions: Promise<typeof ACTIONS> | undefined
  #searched: { revision: string; cache: SearchCache } | undefined

  constructor(perch: Perch<Extension>, options: EngineOptions = {}) {
    this.perch = perch
    this.#options = options
  }

  async status({ all, cached }: ReadOptions = {}): Promise<Status> {
    const { perch } = this
    const snapshot = await this.snapshot(cached ? 'cached' : 'open')
    const lives = all ? snapshot.all : snapshot.open
    const sessions = lives.map(({ session }) => session)
    const clients = new Set([...perch.roots.map(({ client }) => client.name), ...sessions.map(({ client }) => client)])
    const counts = [...clients].map((name) => [name, countsOf(sessions.filter(({ client }) => client === name))])
    const added = perch.extensions.map((each) => each.status?.(perch, lives))
    return Object.assign({ sessions, counts: Object.fromEntries(counts) }, ...added, {
      warnings: snapshot.warnings,
      isCurrent: snapshot.isCurrent && snapshot.unchecked.length === 0,
    })
  }

  async search(request: SearchRequest, options: SearchOptions = {}): Promise<SearchResult> {
    const snapshot = await this.snapshot(request.cached ? 'cached' : 'history')
    const { answerSearch, searchCacheOf } = await import('./search/index.ts')
    const cacheOf = (): SearchCache => {
      const { store } = this.perch
      // One key's search in the picker reads much the same as the last one's. The daemon has no memory to spare for that.
      if (!request.cached || this.#monitor) this.#searched = undefined
      else if (this.#searched?.revision !== store.revision) {
        this.#searched = { revision: store.revision, cache: searchCacheOf(store) }
      }
      return this.#searched?.cache ?? searchCacheOf(store)
    }
    const { warnings = [], ...results } = await answerSearch(this.perch, request, snapshot.all, cacheOf, options)
    if (request.choices) results.choices = (await import('./search/choices.ts')).choicesOf(this.perch, request)
    if (warnings.length > 0) this.#options.onWarnings?.(warnings)
    const all = new Map([...snapshot.warnings, ...warnings].map((each) => [each.message, each]))
    const isStopped = request.output !== undefined && options.signal?.aborted === true
    return { ...results, warnings: [...all.values()], isCurrent: snapshot.isCurrent && !isStopped }
  }

  async show(request: ShowRequest): Promise<ShowResult> {
    checkHost(request.session)
    const snapshot = await this.snapshot(request.cached ? 'cached' : 'history')
    if (request.include?.some((each) => each === 'work' || each === 'edits' || each === 'diffs')) {
      await this.#inTurn(() => rereadSession(this.perch, request.session))
    }
    const { show } = await import('./sessions/show.ts')
    return { ...(await show(this.perch, request, snapshot.all)), ...answerOf(snapshot) }
  }

  async subscribe({ all }: ReadOptions, listener: (update: Update) => void, signal: AbortSignal): Promise<void> {
    const { perch } = this
    const send = (snapshot: Snapshot, keys: Iterable<number>, reset: boolean): void => {
      if (signal.aborted) return
      const hide = all ? [] : perch.config.hide
      const changed = [...keys]
        .flatMap((key) => sessionAt(perch.store, key) ?? [])
        .flatMap((row) => (isHidden(hide, row) ? [] : { client: row.client, id: row.id }))
      const sessions = (all ? snapshot.all : snapshot.open).map(({ session }) => session)
      listener({ sessions, changed, reset, indexing: this.#monitor?.history.indexing ?? null, ...answerOf(snapshot) })
    }
    // The open sessions need not wait for the history to be read.
    if (!this.#watching) send({ ...(await this.snapshot('open')), isCurrent: false }, [], true)
    if (signal.aborted) return
    const monitor = await this.#watch()
    const logError = logOnce((message) => this.#log(message))
    const follow = (keys: Iterable<number>, reset: boolean): void => {
      try {
        send(this.#watched(monitor, 'history'), keys, reset)
      } catch (error) {
        logError(error)
      }
    }
    const unsubscribe = monitor.onChange(follow)
    follow([], true)
    const reason = await Promise.race([monitor.outdated, signal.aborted || once(signal, 'abort')])
    unsubscribe()
    if (reason instanceof Outdated) throw reason
  }

  async act<Name extends keyof Actions>(name: Name, input: Actions[Name]['input']): Promise<Actions[Name]['output']> {
    this.#actions ??= import('./actions/index.ts').then((module) => module.ACTIONS)
    const actions = await this.#actions
    if (!Object.hasOwn(actions, name)) throw new UsageError(`there is no action "${name}"`)
    await this.snapshot('cached')
    return actions[name](this, input)
  }

  /** The first step of every call, for a feature that goes on to read `perch.store` itself. */
  async snapshot(depth: Depth): Promise<Snapshot> {
    const monitor = this.#monitor
    if (monitor && depth === 'open') await monitor.refresh()
    // No event says that a folder can be listed again.
    if (monitor && depth === 'history') await (monitor.history.problems.length > 0 ? monitor.sweep() : monitor.settle())
    if (monitor?.whyOutdated) throw monitor.whyOutdated
    const snapshot = monitor ? this.#watched(monitor, depth) : await this.#inTurn(() => this.#update(depth))
    this.#options.onWarnings?.(snapshot.warnings)
    return snapshot
  }

  /** Compares every file with the store here, even if a daemon does too. */
  index(options: IndexOptions = {}): Promise<Ingested> {
    return updateIndex(this.perch, { ...this.#options, ...options }).finally(this.#options.onIndexed)
  }

  /** To call after writing to the store, so that whoever watches it catches up. */
  async announceChange(change: Actions['refresh']['input'] = {}): Promise<void> {
    await (change.openOnly ? this.#monitor?.refresh() : this.#monitor?.reset())
    await this.#options.askDaemon?.((daemon) => daemon.act('refresh', change))
  }

  /** From now on, follows the clients' files. Resolves after the first poll. */
  async watch(): Promise<void> {
    await this.#watch()
  }

  async close(): Promise<void> {
    await this.#queue
    await (await this.#watching)?.close()
    this.perch.store.close()
  }

  #watch(): Promise<Monitor> {
    this.#watching ??= this.#inTurn(async () => {
      const monitor = new (await import('./live/monitor.ts')).Monitor(this.perch, (message) => this.#log(message))
      await monitor.settle()
      this.#monitor = monitor
      return monitor
    })
    return this.#watching
  }

  #log(message: string): void {
    this.#options.log?.(message)
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(work)
    this.#queue = result.catch(() => {})
    return result
  }

  async #update(depth: Depth): Promise<Snapshot> {
    const { perch } = this
    if (perch.store.isDamaged) await repairStore(perch, (message) => this.#log(message))
    const outdated = whyOutdated(perch)
    if (outdated) throw outdated
    const warnings: Warning[] = []
    await reloadConfig(perch).catch((error) => {
      // What is already known can still be shown, by the last valid config.
      if (depth !== 'cached') throw error
      warnings.push({ path: null, message: messageOf(error) })
    })
    try {
      if (depth === 'history') warnings.push(...(await this.#updateHistory()))
      if (depth === 'cached') await runMaintenance(perch)
      else this.#latest = await poll(perch)
      return snapshotOf(this.#latest, warnings, depth !== 'cached')
    } catch (error) {
      // An upgrade may have come in the middle of it.
      throw whyOutdated(perch) ?? error
    }
  }

  async #updateHistory(): Promise<Warning[]> {
    const daemons = await this.#options.askDaemon?.((daemon) => daemon.search({ limit: 0 }))
    return daemons?.isCurrent ? daemons.warnings : historyWarnings(this.perch, (await this.index()).problems)
  }

  #watched(monitor: Monitor, depth: Depth): Snapshot {
    const failures = monitor.failures.map((message) => ({ path: null, message }))
    const warnings =
      depth === 'history' && monitor.isPolled ? historyWarnings(this.perch, monitor.history.problems) : []
    const isCurrent = depth === 'history' ? monitor.isIndexed : depth === 'open' && monitor.isPolled
    return snapshotOf(monitor.latest, [...failures, ...warnings], isCurrent)
  }
}

const answerOf = ({ warnings, isCurrent }: Answer): Answer => ({ warnings, isCurrent })

function snapshotOf(
  { all, silent, closed, problems, unchecked }: Polled,
  others: Warning[],
  isCurrent: boolean,
): Snapshot {
  const failed = unchecked.map(({ why }) => uncheckedWarning(why))
  const warnings = new Map([...failed, ...others, ...problems.map(warningOf)].map((each) => [each.message, each]))
  return {
    all,
    silent,
    closed,
    unchecked,
    open: all.filter(({ hidden }) => !hidden),
    warnings: [...warnings.values()],
    isCurrent,
  }
}

/** Adds the files that the store lists as unreadable, so that all processes warn of the same, whichever tried them. */
function historyWarnings({ store, config }: Perch, problems: Problem[]): Warning[] {
  const unreadable = unreadableSources(store)
  // A path names the project and the id of a session.
  const isOfHidden = ({ key }: { key: number }): boolean => {
    const rows = sessionsOfSource(store, key).flatMap((session) => sessionAt(store, session) ?? [])
    return rows.length > 0 && rows.every((row) => isHidden(config.hide, row))
  }
  const paths = new Set(unreadable.map(({ path }) => path))
  return [...problems.filter(({ path }) => !paths.has(path)), ...unreadable.filter((each) => !isOfHidden(each))].map(
    warningOf,
  )
}
