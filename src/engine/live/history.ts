// Keeps the index current for a process that watches: small changes here, large ones in a process whose memory is given back.

import { type ChildProcess, spawn } from 'node:child_process'
import type { Problem } from '../../model/errors.ts'
import { codeOf, messageOf } from '../../model/errors.ts'
import { ownScript } from '../../system/places.ts'
import { allChanges, changesAmong } from '../ingest/changes.ts'
import { HistoryWatch } from '../ingest/history-watch.ts'
import { rereadOutdated } from '../ingest/indexing.ts'
import { ingest, isBulk } from '../ingest/ingest.ts'
import type { Perch } from '../perch.ts'
import { letSidesRest } from '../wsl/presence.ts'
import { OtherSideScan } from '../wsl/scan.ts'

/** Catches what left no event: folders past the budget, targets of symlinks, network drives. */
const SWEEP_MS = 10 * 60_000
const POLLING_MS = 15_000
const RETRY_MS = 30_000

export class History {
  readonly #perch: Perch
  readonly #watch: HistoryWatch
  readonly #otherSide = new OtherSideScan()
  readonly #onChange: (isIndexed?: boolean) => void
  #sweepAt = 0
  /** Apart from the time, which an update that is under way sets when it ends. */
  #isSweepWanted = false
  #indexer: ChildProcess | undefined
  #isBehind = true
  /** The system's watches ran out. */
  isPolling = false
  /** From 0 to 1, while another process makes a large index. */
  indexing: number | null = null
  /** The folders that the last sweep could not list. */
  problems: Problem[] = []

  /** `onChange` gets true when another process has indexed, which does not say what it read. */
  constructor(perch: Perch, onChange: (isIndexed?: boolean) => void, log: (message: string) => void) {
    this.#perch = perch
    this.#onChange = onChange
    this.#watch = new HistoryWatch(perch.env, {
      onChange,
      onFailure: (error) => {
        if (this.isPolling || codeOf(error) === 'EACCES' || codeOf(error) === 'EPERM') return
        this.isPolling = true
        log(`cannot watch the clients' folders, so polling them instead: ${messageOf(error)}`)
      },
    })
  }

  /** False while the store may lack something that is on disk. */
  get isCurrent(): boolean {
    return !this.#isBehind && !this.#isSweepWanted && !this.isPolling
  }

  sweepSoon(): void {
    this.#isSweepWanted = true
  }

  /** Gives the keys of the sessions that changed. `inUse` has the files of the open ones. */
  async update(inUse: string[]): Promise<Set<number>> {
    const { store, env, roots } = this.#perch
    if (this.#perch.sides?.length) letSidesRest(this.#perch)
    let isSweep = this.#isSweepWanted || performance.now() >= this.#sweepAt
    if (this.#indexer || (this.#isBehind && !isSweep)) return new Set()
    this.#isSweepWanted = false
    if (isSweep) this.#watch.reset()
    const watchable = roots.filter(({ side }) => !side)
    const touched = this.#watch.take(watchable, inUse)
    // Only a sweep says why a folder cannot be listed.
    isSweep ||= [...this.#watch.unlisted].some((folder) => !this.problems.some(({ path }) => path === folder))
    const nextSweep = isSweep ? performance.now() + (this.isPolling ? POLLING_MS : SWEEP_MS) : this.#sweepAt
    // Until this succeeds, the events just taken are lost, and only a sweep makes up for them.
    this.#isBehind = true
    this.#sweepAt = performance.now() + RETRY_MS
    if (isSweep) this.problems = []
    const changes = isSweep
      ? allChanges(store, roots, env, (problem) => this.problems.push(problem))
      : this.#otherSide.run(this.#perch, (across) => changesAmong(store, [...touched, ...across]))
    if (env.bundle && isBulk(changes)) {
      this.#indexInChild(ownScript(env))
      return new Set()
    }
    const { sessions } = await ingest(store, env, changes)
    for (const reread of isSweep ? await rereadOutdated(this.#perch) : []) {
      for (const session of reread.sessions) sessions.add(session)
    }
    this.#isBehind = false
    this.#sweepAt = nextSweep
    return sessions
  }

  close(): void {
    this.#indexer?.kill()
    this.#watch.close()
  }

  #indexInChild(program: string): void {
    const { variables } = this.#perch.env
    const finish = (succeeded: boolean): void => {
      this.#indexer = undefined
      this.indexing = null
      if (succeeded) this.sweepSoon()
      this.#onChange(true)
    }
    this.indexing = 0
    this.#indexer = spawn(process.execPath, [program, 'index'], {
      env: variables,
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
      windowsHide: true,
    })
      .on('message', (share) => {
        this.indexing = Number(share)
        this.#onChange()
      })
      .on('exit', (status) => finish(status === 0))
      .on('error', () => finish(false))
  }
}
