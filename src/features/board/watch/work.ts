// Follows a checkout's files, and tells of the writes that are work. The judges decide which those are.
import { join, relative, sep } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { logOnce } from '../../../model/errors.ts'
import type { Environment } from '../../../system/environment.ts'
import { fileSignature, statOf } from '../../../system/files.ts'
import { gitFoldersOf } from '../../../system/git.ts'
import { isMountDown } from '../../../system/mounts/guard.ts'
import { realFolder } from '../../../system/places.ts'
import { PLAN_FILE } from '../plan/file.ts'
import type { Arrival } from '../state/tasks.ts'
import { type GitPlace, gitPlaceOf } from './git-place.ts'
import { foldersOf, type Ignored } from './ignored.ts'
import { Judge, type Verdict } from './judge.ts'
import type { Changes } from './snapshot.ts'
import { childOf } from './tree.ts'
import { RepositoryWatcher } from './watcher.ts'

export interface WorkOptions {
  env: Environment
  /** At once, for any change at all. `reshaped`: an entry came or went. */
  onChange(reshaped: boolean): void
  /** The files that somebody worked on, and when. */
  onWork(files: Map<string, number>): void
  /** Every change to the plan so far has been judged. With an `arrival`, git had a hand in them. */
  onPlan(arrival: Arrival | undefined): void
  log(message: string): void
}

/** Git's own files and the user's rules are not watched. */
const GIT_POLL_MS = 2000
const RETRY_MS = 60
const MOST_NESTED = 32

export class WorkWatcher {
  /** Settles when every folder is watched, and it is known what the files held at the start. */
  readonly ready: Promise<void>
  readonly #root: string
  readonly #ignored: Ignored
  readonly #options: WorkOptions
  readonly #watcher: RepositoryWatcher
  readonly #timer: NodeJS.Timeout
  readonly #logError: (error: unknown) => void
  /** By folder: the top, and each submodule or other repository below it that has been written to. */
  readonly #judges = new Map<string, Judge>()
  /** The files that await a verdict: when each was first told of, and the number of its latest report. */
  readonly #pending = new Map<string, { at: number; report: number }>()
  #reports = 0
  #place: GitPlace | undefined
  #marker: string | undefined
  #arrival: Arrival | undefined
  #planJudgedAt: number | undefined
  #judging: Promise<void> | undefined
  #refreshing: Promise<void> | undefined
  #closed = false

  constructor(root: string, ignored: Ignored, options: WorkOptions) {
    this.#root = root
    this.#ignored = ignored
    this.#options = options
    this.#logError = logOnce((message) => this.#closed || options.log(`${root}: ${message}`))
    const onChange = (changes: Changes): void => this.#filesChanged(changes)
    this.#watcher = new RepositoryWatcher(root, ignored, { platform: options.env.platform, log: options.log, onChange })
    this.#timer = setInterval(() => void this.#poll(), GIT_POLL_MS).unref()
    this.ready = this.#start().catch(this.#logError)
  }

  get polling(): boolean {
    return this.#watcher.polling
  }

  /** There are more folders than are watched. */
  get partial(): boolean {
    return this.#watcher.partial
  }

  /** Has `onPlan` called, once it is known how the plan changed. */
  planChanged(): void {
    this.#report([this.#planFile()])
  }

  close(): void {
    this.#closed = true
    clearInterval(this.#timer)
    this.#watcher.close()
  }

  async #start(): Promise<void> {
    await Promise.all([this.#judgeAll(), this.#watcher.ready])
    await this.#refresh()
    const isWanted = (file: string): boolean => !this.#closed && !this.#ignored.file(file)
    await this.#judges.get('')?.readStart(this.#watcher.files(), isWanted)
  }

  async #poll(): Promise<void> {
    if (isMountDown(this.#root)) return
    if (this.#hasNewMarker() || [...this.#judges.values()].some(({ isBehind }) => isBehind)) await this.#judgeAll()
    await this.#refresh()
  }

  #filesChanged({ written, reshaped }: Changes): void {
    this.#report(written)
    this.#options.onChange(reshaped)
  }

  #report(files: Iterable<string>): void {
    const [now, report] = [Date.now(), ++this.#reports]
    for (const file of files) this.#pending.set(file, { at: this.#pending.get(file)?.at ?? now, report })
    if (this.#pending.size > 0) void this.#judgeAll()
  }

  #refresh(): Promise<void> {
    const refresh = async (): Promise<void> => {
      if (this.#place && (await this.#ignored.refresh(this.#options.env, this.#place))) await this.#watcher.refilter()
    }
    this.#refreshing ??= refresh()
      .catch(this.#logError)
      .finally(() => (this.#refreshing = undefined))
    return this.#refreshing
  }

  #judgeAll(): Promise<void> {
    const judgeAll = async (): Promise<void> => {
      do {
        await Promise.resolve()
        if (!isMountDown(this.#root)) await this.#judgeOnce().catch(this.#logError)
        if (this.#pending.size > 0) await delay(RETRY_MS, undefined, { ref: false })
      } while (this.#pending.size > 0 && !this.#closed)
      this.#judging = undefined
    }
    this.#judging ??= judgeAll()
    return this.#judging
  }

  async #judgeOnce(): Promise<void> {
    if (this.#hasNewMarker()) await this.#findGit()
    const taken = this.#reports
    const groups = await this.#byJudge()
    const [work, planFile] = [new Map<string, number>(), this.#planFile()]
    for (const [folder, judge] of this.#judges) {
      const files = groups.get(folder) ?? new Map<string, number>()
      if (files.size === 0 && !judge.isBehind) continue
      const verdicts = await judge.judge(files).catch((error): Map<string, Verdict> => {
        if (!this.#isRemoved()) this.#logError(error)
        // Nothing is known against them, or of who ticked.
        return new Map([...files].map(([file, at]) => [file, { isWork: true, at, arrival: {} }]))
      })
      for (const [name, { isWork, at, arrival }] of verdicts) {
        const file = folder ? `${folder}/${name}` : name
        const again = this.#pending.get(file)
        if (again && again.report > taken) again.at = Date.now()
        else this.#pending.delete(file)
        if (isWork && !this.#ignored.file(file)) work.set(file, at)
        if (file !== planFile) continue
        this.#planJudgedAt = Date.now()
        if (arrival) this.#arrival = { ...arrival, left: this.#arrival?.left ?? arrival.left }
      }
    }
    if (this.#closed) return
    if (this.#isRemoved()) for (const file of work.keys()) if (!statOf(join(this.#root, file))) work.delete(file)
    if (work.size > 0) this.#options.onWork(new Map([...work].sort(([, a], [, b]) => a - b)))
    this.#settlePlan(planFile)
  }

  #settlePlan(planFile: string): void {
    const judgedAt = this.#planJudgedAt
    // A tick waits for the verdicts on the writes before it.
    if (judgedAt === undefined || [...this.#pending.values()].some(({ at }) => at < judgedAt)) return
    // The listener may not have read the plan yet, and calls `planChanged` if it has changed.
    this.#options.onChange(false)
    if (this.#pending.has(planFile)) return
    this.#options.onPlan(this.#arrival)
    this.#arrival = this.#planJudgedAt = undefined
  }

  /** The pending files by their judge's folder, and relative to it. */
  async #byJudge(): Promise<Map<string, Map<string, number>>> {
    const { env } = this.#options
    const groups = new Map<string, Map<string, number>>()
    const asked = new Set<string>()
    for (const [file, { at }] of [...this.#pending]) {
      for (const folder of foldersOf(file).filter((each) => !asked.has(each) && !this.#judges.has(each))) {
        asked.add(folder)
        const path = join(this.#root, folder)
        if (this.#judges.size > MOST_NESTED || !statOf(join(path, '.git')) || this.#ignored.isElsewhere(folder))
          continue
        const place = await gitPlaceOf(env, path)
        if (place?.prefix === '') this.#addJudge(folder, place, this.#watcher.startedAt)
      }
      const folder = foldersOf(file).find((each) => this.#judges.has(each)) ?? ''
      groups.set(folder, (groups.get(folder) ?? new Map()).set(file.slice(folder ? folder.length + 1 : 0), at))
    }
    return groups
  }

  #addJudge(folder: string, place: GitPlace | undefined, since: number): Judge {
    const wasRenamedIn = (name: string): boolean => this.#watcher.wasRenamedIn(childOf(folder, name))
    const judge = new Judge(this.#options.env, join(this.#root, folder), place, { since, wasRenamedIn })
    this.#judges.set(folder, judge)
    return judge
  }

  /** `git init` may be run while the folder is watched, and `git worktree add` may not have finished. */
  #hasNewMarker(): boolean {
    return !this.#place && this.#marker !== this.#markerNow()
  }

  #markerNow(): string {
    const { own } = gitFoldersOf(this.#root)
    return fileSignature(join(this.#root, '.git'), join(own, 'HEAD'), join(own, 'commondir'))
  }

  async #findGit(): Promise<void> {
    const { env } = this.#options
    const isFirst = this.#marker === undefined
    this.#marker = this.#markerNow()
    this.#place = await gitPlaceOf(env, this.#root)
    if (!isFirst && !this.#place) return
    const judge = this.#addJudge('', this.#place, isFirst ? this.#watcher.startedAt : Date.now())
    if (isFirst) return
    await judge.judge(new Map())
    judge.readStart([], (file) => !this.#closed && !this.#pending.has(file)).catch(this.#logError)
  }

  /** As by `git worktree remove`, which takes every file with it. */
  #isRemoved(): boolean {
    return !statOf(this.#place ? join(this.#place.top, '.git') : this.#root)
  }

  /** The plan may be a symlink to another file here. */
  #planFile(): string {
    const file = relative(this.#root, realFolder(join(this.#root, PLAN_FILE))).replaceAll(sep, '/')
    return /^(?:\.\.|\w:)\//.test(file) ? PLAN_FILE : file
  }
}
