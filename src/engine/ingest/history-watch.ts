// Tells from file events which sources changed, so that the daemon need not stat them all.

import { dirname, sep } from 'node:path'
import { LIMITS } from '../../model/limits.ts'
import type { Environment } from '../../system/environment.ts'
import { type Listed, lister, statOf } from '../../system/files.ts'
import { atOrBelow, FolderWatch } from '../../system/folder-watch.ts'
import { isMountDown } from '../../system/mounts/guard.ts'
import type { SourceRef } from '../store/sources.ts'
import { formatOf, type ReadRoot, type Root, sourcesOf, withNoteTakers } from './roots.ts'

export interface WatchEvents {
  onChange(): void
  onFailure(error: unknown): void
}

export class HistoryWatch {
  readonly #env: Environment
  readonly #watch: FolderWatch
  readonly #budget: number
  /**
   * macOS tells a folder's watcher nothing of a file that its writer keeps open, so the latest files are watched
   * singly.
   */
  readonly #fileWatch: FolderWatch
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
    this.#budget = budget
    this.#watch = new FolderWatch({
      onFailure,
      onChange: (path, isStructural) => {
        const source = this.#sources.get(path)
        if (source) this.#touched.add(source)
        else if (isStructural && !this.#extraWatchDirs.has(dirname(path))) this.#forget(path)
        onChange()
      },
    })
    this.#fileWatch = new FolderWatch({
      onFailure,
      onChange: (path) => {
        // A change to a watched file comes as if the file were a folder that held itself.
        const source = this.#sources.get(path) ?? this.#sources.get(dirname(path))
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

  /** The sources that may have changed since the last call. */
  take(roots: Root[]): SourceRef[] {
    this.unlisted.clear()
    if (!this.#awaited.every(isMountDown)) this.#isStale = true
    while (this.#isStale) this.#list(withNoteTakers(roots, this.#env))
    const touched = [...this.#touched]
    this.#touched.clear()
    if (this.#env.platform === 'darwin') this.#watchLatest(touched)
    return touched
  }

  close(): void {
    this.#watch.watchOnly([])
    this.#fileWatch.watchOnly([])
  }

  #watchLatest(touched: SourceRef[]): void {
    const known = this.#latestFiles.length > 0 ? this.#latestFiles : this.#sources.keys()
    this.#latestFiles = [...new Set([...known, ...touched.flatMap(namesOf)])]
      .map((path) => ({ path, at: statOf(path)?.mtimeMs ?? 0 }))
      .filter(({ at }) => at > 0)
      .sort((a, b) => b.at - a.at)
      .slice(0, LIMITS.historyFiles)
      .map(({ path }) => path)
    this.#fileWatch.watchOnly(this.#latestFiles)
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
   * The system's limit on watches is shared with the user's editor. Past the budget, the folders that changed longest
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
