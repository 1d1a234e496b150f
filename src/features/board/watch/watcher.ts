// Follows a repository's files. Linux gets a watch for each folder that is not ignored, since a recursive one there
// spends a limit shared with the user's editor on node_modules. Elsewhere a recursive watch is a single handle.

import { watch } from 'node:fs'
import { join, posix, sep } from 'node:path'
import { setTimeout as delay, setImmediate as otherWork } from 'node:timers/promises'
import { codeOf, messageOf } from '../../../model/errors.ts'
import { LIMITS } from '../../../model/limits.ts'
import { isMissing } from '../../../system/files.ts'
import { isMountDown } from '../../../system/mounts/guard.ts'
import { hasTreeWatch, watchTree } from '../../../system/tree-watch.ts'
import { type Ignored, parentOf, RULES_FILE } from './ignored.ts'
import { Renames } from './renames.ts'
import { type Changes, Snapshot } from './snapshot.ts'
import { childOf } from './tree.ts'

export interface WatchOptions {
  platform: NodeJS.Platform
  /** Also called with no changes: an ignored file may matter to the caller. */
  onChange(changes: Changes): void
  log(message: string): void
}

/** One save is several events. */
const GATHER_MS = 20
const POLL_MS = 1000
/** Polling rests this many times as long as it works. */
const POLL_REST = 20
const SLICE_MS = 10
/** libuv does not pass on that macOS dropped events, and a file that is held open leaves none there or on Windows. */
const SWEEP_MS = 10 * 60_000

export class RepositoryWatcher {
  /** Settles when every folder that was there at the start is watched. */
  readonly ready: Promise<void>
  polling = false
  /** There are more folders than are watched. */
  partial = false
  readonly #root: string
  readonly #ignored: Ignored
  readonly #options: WatchOptions
  readonly #snapshot: Snapshot
  /** By folder, what ends its watch. */
  readonly #watches = new Map<string, () => void>()
  /** By watched folder. Only Linux gives every event, in order. */
  readonly #renames = new Map<string, Renames>()
  /** The paths to check, and whether each was added, removed or replaced. */
  #pending = new Map<string, boolean>()
  #timer: NodeJS.Timeout | undefined
  #work = Promise.resolve()
  #closed = false

  constructor(root: string, ignored: Ignored, options: WatchOptions) {
    this.#root = root
    this.#ignored = ignored
    this.#options = options
    this.#snapshot = new Snapshot(root, ignored, {
      entered: (folder) => this.#watch(folder),
      left: (folder) => this.#unwatch(folder),
      full: () => {
        if (!this.partial) options.log(`${root}: only its first ${LIMITS.watchedFolders} folders are watched`)
        this.partial = true
      },
    })
    this.ready = this.#queue(this.#snapshot.enter(''))
  }

  get startedAt(): number {
    return this.#snapshot.takenAt
  }

  files(): Iterable<string> {
    return this.#snapshot.files()
  }

  /** False where that cannot be known. */
  wasRenamedIn(file: string): boolean {
    return this.#renames.get(parentOf(file))?.has(posix.basename(file)) ?? false
  }

  /** Call when the ignore rules have changed in a way that no file here shows. */
  refilter(): Promise<void> {
    return this.#queue(this.#refilter({ written: new Set(), reshaped: false }))
  }

  close(): void {
    this.#closed = true
    this.#release()
  }

  #watch(folder: string): void {
    const isTree = hasTreeWatch(this.#options.platform)
    if (this.polling || this.#closed || (isTree && folder)) return
    this.#unwatch(folder)
    if (isMountDown(join(this.#root, folder))) return
    try {
      this.#watches.set(folder, isTree ? this.#watchTree() : this.#watchFolder(folder))
    } catch (error) {
      if (!isMissing(error) && codeOf(error) !== 'EACCES') this.#startPolling(error)
    }
  }

  #watchFolder(folder: string): () => void {
    const watcher = watch(join(this.#root, folder), (event, name) => {
      if (name) this.#renames.get(folder)?.add(name, event === 'rename', Date.now())
      this.#onEvent(name ? childOf(folder, name) : folder, event === 'rename')
    })
    if (this.#options.platform === 'linux') this.#renames.set(folder, new Renames())
    watcher.on('error', (error) => this.#startPolling(error))
    return () => watcher.close()
  }

  #watchTree(): () => void {
    const { platform } = this.#options
    const onLost = (): void => this.#onEvent('', false)
    const close = watchTree(this.#root, platform, {
      onChange: (name, isStructural) => {
        const path = this.#snapshot.asListed(name.replaceAll(sep, '/'))
        // On macOS a change to a folder may stand for any number below it.
        this.#onEvent(path, isStructural || (platform === 'darwin' && this.#snapshot.has(path)))
      },
      onLost,
      onEnd: (error) => this.#startPolling(error),
    })
    const timer = setInterval(onLost, SWEEP_MS).unref()
    return () => {
      clearInterval(timer)
      close()
    }
  }

  #unwatch(folder: string): void {
    this.#watches.get(folder)?.()
    this.#watches.delete(folder)
    this.#renames.delete(folder)
  }

  #release(): void {
    clearTimeout(this.#timer)
    for (const folder of this.#watches.keys()) this.#unwatch(folder)
  }

  #onEvent(path: string, replaced: boolean): void {
    if (!this.#snapshot.has(parentOf(path))) return
    if (this.#pending.size === 0) this.#timer = setTimeout(() => this.#queue(this.#checkPending()), GATHER_MS)
    this.#pending.set(path, replaced || this.#pending.get(path) === true)
  }

  #startPolling(error: unknown): void {
    if (this.polling || this.#closed) return
    this.polling = true
    this.#release()
    const isOut = codeOf(error) === 'ENOSPC' || codeOf(error) === 'EMFILE'
    const cause = isOut ? "the system's file watches ran out" : `it cannot be watched (${messageOf(error)})`
    this.#options.log(`${this.#root}: ${cause}, so perch is polling it, and changes show later`)
    void this.#poll()
  }

  async #poll(): Promise<void> {
    const startedAt = Date.now()
    await this.#queue(this.#checkPending())
    const rest = Math.max(POLL_MS, (Date.now() - startedAt) * POLL_REST)
    if (!this.#closed) this.#timer = setTimeout(() => this.#poll(), rest)
  }

  *#checkPending(): Generator<void> {
    const changes: Changes = { written: new Set(), reshaped: false }
    const pending = this.#pending
    this.#pending = new Map()
    // The top stands for events that were lost.
    if (this.polling || pending.has('')) yield* this.#snapshot.scan(changes)
    for (const [path, replaced] of pending) {
      if (path) yield* this.#snapshot.check(path, changes, replaced)
      yield
    }
    // A file of rules may ignore itself.
    if (![...changes.written, ...pending.keys()].some((path) => posix.basename(path) === RULES_FILE)) {
      return this.#options.onChange(changes)
    }
    this.#ignored.reload()
    yield* this.#refilter(changes)
  }

  *#refilter(changes: Changes): Generator<void> {
    yield* this.#snapshot.refilter(changes)
    changes.written = new Set([...changes.written].filter((path) => !this.#ignored.file(path)))
    this.#options.onChange(changes)
  }

  /** One job at a time, in slices, so that the server keeps answering. */
  #queue(job: Generator<void>): Promise<void> {
    const run = async (): Promise<void> => {
      while (!this.#closed) {
        // The job waits, or every file would seem to be gone.
        if (isMountDown(this.#root)) {
          await delay(POLL_MS, undefined, { ref: false })
          continue
        }
        for (const sliceEnd = Date.now() + SLICE_MS; Date.now() < sliceEnd; )
          if (this.#closed || job.next().done) return
        await otherWork()
      }
    }
    this.#work = this.#work.then(run).catch((error) => this.#options.log(`${this.#root}: ${messageOf(error)}`))
    return this.#work
  }
}
