// Tells from file events which sources changed, so that the daemon need not stat them all.

import { dirname, sep } from 'node:path'
import { LIMITS } from '../../model/limits.ts'
import type { Environment } from '../../system/environment.ts'
import { type Listed, lister, statOf } from '../../system/files.ts'
import { atOrBelow } from '../../system/folder-watch.ts'
import { isMountDown } from '../../system/mounts/guard.ts'
import { OpenFileWatch } from '../../system/open-file-watch.ts'
import { type Folders, folderWatch } from '../../system/tree-folder-watch.ts'
import { hasTreeWatch } from '../../system/tree-watch.ts'
import type { SourceRef } from '../store/sources.ts'
import { formatOf, type ReadRoot, type Root, sourcesOf, withNoteTakers } from './roots.ts'

export interface WatchEvents {
  onChange(): void
  onFailure(error: unknown): void
}

export class HistoryWatch {
  readonly #env: Environment
  readonly #watch: Folders
  readonly #budget: number
  /** For the files of open sessions and the latest others, which their clients may be keeping open. */
  readonly #fileWatch: OpenFileWatch
  #latestFiles: string[] = []
  /** The folders that adapters list are the ones to watch. A listing is kept until its folder changes. */
  #listings = new Map<string, Listed[]>()
  /** Each source, by its own path and by those of its companions. */
  #sources = new Map<string, SourceRef>()
  readonly #touched = new Set<SourceRef>()
  /** Files come and go in these all the time, and none is a source. */
  #extraWatchDirs = new Set<string>()
  /** Folders that could not be listed or watched, because their mount was down. */
  #awaited: string[] = []
  #isStale = true
  /** The folders that the last `take` tried to list, and could not. */
  readonly unlisted = new Set<string>()

  constructor(env: Environment, { onChange, onFailure }: WatchEvents, budget: number = LIMITS.historyFolders) {
    this.#env = env
    this.#budget = hasTreeWatch(env.platform) ? Number.POSITIVE_INFINITY : budget
    this.#watch = folderWatch(env.platform, {
      onFailure,
      onChange: (path, isStructural) => {
        const source = this.#sources.get(path)
        if (source) this.#touched.add(source)
        else if (isStructural && !this.#extraWatchDirs.has(dirname(path))) this.#forget(path)
        onChange()
      },
    })
    this.#fileWatch = new OpenFileWatch(env.platform, {
      onFailure,
      onChange: (path) => {
        const source = this.#sources.get(path)
        if (source) this.#touched.add(source)
        onChange()
      },
    })
  }

  /** Lists every folder again at the next `take`. */
  reset(): void {
    this.#listings.clear()
    this.#latestFiles = []
    this.#isStale = true
  }

  /** The sources that may have changed since the last call. `inUse` has the files of the open sessions. */
  take(roots: Root[], inUse: string[] = []): SourceRef[] {
    this.unlisted.clear()
    if (!this.#awaited.every(isMountDown)) this.#isStale = true
    while (this.#isStale) this.#list(withNoteTakers(roots, this.#env))
    const touched = [...this.#touched]
    this.#touched.clear()
    if (hasTreeWatch(this.#env.platform)) this.#watchLatest(touched, inUse)
    return touched
  }

  close(): void {
    this.#watch.watchOnly([])
    this.#fileWatch.watchOnly([])
  }

  #watchLatest(touched: SourceRef[], inUse: string[]): void {
    const known = this.#latestFiles.length > 0 ? this.#latestFiles : this.#sources.keys()
    const first = new Set(inUse.flatMap((path) => this.#sources.get(path) ?? []).flatMap(namesOf))
    this.#latestFiles = [...new Set([...first, ...known, ...touched.flatMap(namesOf)])]
      .flatMap((path) => {
        const stats = statOf(path)
        return stats?.isFile() ? { path, at: first.has(path) ? Number.MAX_SAFE_INTEGER : stats.mtimeMs } : []
      })
      .sort((a, b) => b.at - a.at)
      .slice(0, LIMITS.historyFiles)
      .map(({ path }) => path)
    // A file's watch begins only in the loop's next turn, which may be after the caller has read it.
    for (const path of this.#fileWatch.watchOnly(this.#latestFiles)) {
      const source = this.#sources.get(path)
      if (source) this.#touched.add(source)
    }
  }

  #forget(path: string): void {
    const mayHaveHeldMore = !statOf(path)?.isFile()
    const below = mayHaveHeldMore ? atOrBelow(path, this.#listings.keys()) : []
    for (const folder of [dirname(path), ...below]) this.#listings.delete(folder)
    this.#isStale = true
  }

  #list(roots: ReadRoot[]): void {
    const earlier = this.#listings
    const read = lister(({ path }) => {
      if (isMountDown(path)) this.#awaited.push(path)
      else this.unlisted.add(path)
    })
    for (const folder of this.#awaited) earlier.delete(folder)
    this.#awaited = []
    this.#listings = new Map()
    const list = (folder: string): Listed[] => {
      const listing = this.#listings.get(folder) ?? earlier.get(folder) ?? read(folder)
      this.#listings.set(folder, listing)
      return listing
    }
    const [known, sources] = [this.#sources, new Map<string, SourceRef>()]
    const folders = new Set<string>()
    for (const { client, path: root } of roots) {
      for (const { path, format } of sourcesOf({ client, path: root }, list, this.#env)) {
        const source = known.get(path) ?? { client: client.name, root, path, format }
        if (!known.has(path)) this.#touched.add(source)
        for (const name of namesOf(source)) sources.set(name, source)
        folders.add(path.slice(0, path.lastIndexOf(sep)))
      }
    }
    for (const [path, source] of known) if (!sources.has(path)) this.#touched.add(source)
    this.#sources = sources

    const extraDirs = roots.flatMap(({ client, path }) => client.extraWatchDirs?.(path) ?? [])
    this.#extraWatchDirs = new Set(extraDirs.filter((folder) => !this.#listings.has(folder) && !folders.has(folder)))
    const always = [...roots.map(({ path }) => path), ...extraDirs]
    const added = new Set(this.#watch.watchOnly([...always, ...this.#withinBudget([...folders])]))
    // What happened in a folder between its listing and its watch left no event.
    for (const folder of added) this.#listings.delete(folder)
    for (const source of added.size > 0 ? sources.values() : []) {
      if (added.has(source.path.slice(0, source.path.lastIndexOf(sep)))) this.#touched.add(source)
    }
    this.#isStale = added.size > 0
  }

  readonly #changedAt = new WeakMap<Listed[], number>()

  /**
   * Linux's limit on watches is shared with the user's editor. Past the budget, the folders that changed longest
   * ago are left to the periodic scan.
   */
  #withinBudget(holders: string[]): string[] {
    const folders = [...new Set([...this.#listings.keys(), ...holders])]
    if (folders.length <= this.#budget) return folders
    const recency = (folder: string): number => {
      const listing = this.#listings.get(folder)
      // New projects and days appear in folders of folders, however long those have been still.
      if (!listing || listing.some(({ isFolder }) => isFolder)) return Number.MAX_SAFE_INTEGER
      if (!this.#changedAt.has(listing)) this.#changedAt.set(listing, statOf(folder)?.mtimeMs ?? 0)
      return this.#changedAt.get(listing) ?? 0
    }
    const ranked = folders.map((folder) => ({ folder, at: recency(folder) })).sort((a, b) => b.at - a.at)
    return ranked.slice(0, this.#budget).map(({ folder }) => folder)
  }
}

function namesOf(source: SourceRef): string[] {
  const format = formatOf(source)
  const companions = format?.kind === 'snapshot' ? (format.companions ?? []) : []
  return [source.path, ...companions.map((suffix) => source.path + suffix)]
}
