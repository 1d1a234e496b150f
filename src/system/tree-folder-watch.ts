// Watches a chosen set of folders through the topmost of them. A watch for each would cost too much: macOS restarts
// its stream for every one and takes 4,096 at most, and Windows lets no folder be renamed that has one below it.

import { realpathSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { isMissing, statOf } from './files.ts'
import { atOrBelow, type FolderEvents, FolderWatch } from './folder-watch.ts'
import { isMountDown } from './mounts/guard.ts'
import { repeatCheck } from './repeat.ts'
import { hasTreeWatch, watchTree } from './tree-watch.ts'

export type Folders = Pick<FolderWatch, 'watchOnly'>

export function folderWatch(platform: NodeJS.Platform, events: FolderEvents): Folders {
  return hasTreeWatch(platform) ? new TreeFolderWatch(platform, events) : new FolderWatch(events)
}

/** Where a folder is, or will be, past any symlinks: a tree's watch does not follow those. */
interface Place {
  real: string
  key: string
  exists: boolean
  isWatched: boolean
}

const CHECK_MS = 2000

/** Both systems take these spellings for one name. On a volume that does not, the cost is an event too many. */
const keyOf = (path: string): string => path.normalize().toLowerCase()

class TreeFolderWatch {
  readonly #platform: NodeJS.Platform
  readonly #events: FolderEvents
  /** By wanted folder. One that may have been replaced is left out, so that `watchOnly` gives it as new. */
  #places = new Map<string, Place>()
  /** The wanted folders by their keys. The folders above them are here too, with none. */
  #named = new Map<string, string[]>()
  /** By key. */
  readonly #trees = new Map<string, { real: string; inode: number | undefined; close(): void }>()
  /** Missing, and in no tree. A watch on the parent, often the home folder, would have macOS send all that it holds. */
  #awaited: string[] = []
  #stopChecking: (() => void) | undefined

  constructor(platform: NodeJS.Platform, events: FolderEvents) {
    this.#platform = platform
    this.#events = events
  }

  watchOnly(folders: Iterable<string>): string[] {
    const earlier = this.#places
    this.#places = new Map()
    for (const folder of folders) {
      const known = this.#places.get(folder) ?? earlier.get(folder)
      const place = known?.exists ? known : this.#find(folder)
      if (place) this.#places.set(folder, place)
    }
    this.#index()
    const existing = new Map([...this.#places.values()].filter(({ exists }) => exists).map((each) => [each.key, each]))
    const tops = new Map([...this.#places.values()].map((place) => [place, topmost(place.key, existing)]))
    const needed = new Set(tops.values())
    for (const key of this.#trees.keys()) if (!needed.has(existing.get(key))) this.#close(key)
    for (const top of needed) if (top && !this.#trees.has(top.key)) this.#open(top)

    const added: string[] = []
    this.#awaited = []
    for (const [folder, place] of this.#places) {
      const top = tops.get(place)
      const isWatched = place.exists && top !== undefined && this.#trees.has(top.key)
      if (isWatched && !place.isWatched) added.push(folder)
      if (!top) this.#awaited.push(folder)
      place.isWatched = isWatched
    }
    if (this.#places.size > 0) this.#stopChecking ??= repeatCheck(() => this.#check(), CHECK_MS)
    else this.#stopChecking = void this.#stopChecking?.()
    return added
  }

  #find(folder: string): Place | undefined {
    if (isMountDown(folder)) return undefined
    try {
      const real = realpathSync.native(folder)
      return { real, key: keyOf(real), exists: true, isWatched: false }
    } catch (error) {
      if (!isMissing(error) || folder === dirname(folder)) return void this.#events.onFailure(error)
      const parent = this.#find(dirname(folder))
      const real = parent && join(parent.real, basename(folder))
      return real ? { real, key: keyOf(real), exists: false, isWatched: false } : undefined
    }
  }

  #index(): void {
    this.#named = new Map()
    for (const [folder, { key }] of this.#places) {
      for (let above = key; !this.#named.has(above); above = dirname(above)) this.#named.set(above, [])
      this.#named.get(key)?.push(folder)
    }
  }

  #open({ real, key }: Place): void {
    if (isMountDown(real)) return
    const inode = statOf(real)?.ino
    const fail = (error: unknown): void => {
      this.#trees.delete(key)
      if (inode !== undefined && statOf(real)?.ino === inode) this.#events.onFailure(error)
      else this.#forget(key)
    }
    try {
      const close = watchTree(real, this.#platform, {
        onChange: (name, isStructural) => this.#receive(join(real, name), isStructural),
        onLost: () => this.#forget(key),
        onEnd: fail,
      })
      this.#trees.set(key, { real, inode, close })
    } catch (error) {
      fail(error)
    }
  }

  #close(key: string): void {
    this.#trees.get(key)?.close()
    this.#trees.delete(key)
  }

  #receive(real: string, isStructural: boolean): void {
    const key = keyOf(real)
    // On macOS a change to a folder may stand for any number below it. On Windows it comes with each of those.
    if (this.#named.has(key) && (isStructural || this.#platform === 'darwin')) this.#forget(key)
    for (const folder of this.#named.get(dirname(key)) ?? []) {
      const path = join(folder, basename(real))
      // A symlink may now lead elsewhere.
      if (isStructural && this.#places.has(path)) this.#drop(atOrBelow(path, this.#places.keys()))
      this.#events.onChange(path, isStructural)
    }
  }

  /** Neither system is sure to tell of a move of the topmost folder, and on Windows the watch goes with it. */
  #check(): void {
    for (const [key, { real, inode }] of this.#trees) {
      if (isMountDown(real) || statOf(real)?.ino === inode) continue
      this.#close(key)
      this.#forget(key)
    }
    this.#drop(this.#awaited.filter((folder) => this.#places.has(folder) && statOf(folder)))
  }

  #forget(key: string): void {
    this.#drop(atOrBelow(key, this.#named.keys()).flatMap((each) => this.#named.get(each) ?? []))
  }

  #drop(folders: string[]): void {
    const dropped = new Set(folders.filter((folder) => this.#places.delete(folder)))
    for (const folder of dropped) if (!dropped.has(dirname(folder))) this.#events.onChange(folder, true)
  }
}

function topmost(key: string, places: Map<string, Place>): Place | undefined {
  return (key === dirname(key) ? undefined : topmost(dirname(key), places)) ?? places.get(key)
}
