// Watches a chosen set of folders, each without its subfolders, with a watch for each. That suits Linux: callers take
// `folderWatch` from tree-folder-watch.ts, which chooses by the system.

import { type FSWatcher, watch } from 'node:fs'
import { dirname, join, sep } from 'node:path'
import { isMissing } from './files.ts'
import { isMountDown } from './mounts/guard.ts'

export interface FolderEvents {
  /** Something at `path` was written or, with `isStructural`, may have come or gone. */
  onChange(path: string, isStructural: boolean): void
  /** The system would not watch a folder, or stopped doing so. */
  onFailure(error: unknown): void
}

/** Runs for each folder of a tree that is being removed, so it builds no strings. */
export function atOrBelow(folder: string, paths: Iterable<string>): string[] {
  return [...paths].filter((path) => (path[folder.length] ?? sep) === sep && path.startsWith(folder))
}

export class FolderWatch {
  readonly #events: FolderEvents
  readonly #watchers = new Map<string, FSWatcher>()
  #wanted = new Set<string>()
  /** Folders that do not exist yet, each watched for from its parent. */
  #awaited = new Set<string>()

  constructor(events: FolderEvents) {
    this.#events = events
  }

  /** Gives those of `folders` that were not watched until now. */
  watchOnly(folders: Iterable<string>): string[] {
    this.#wanted = new Set(folders)
    this.#awaited = new Set()
    const before = new Set(this.#watchers.keys())
    const needed = new Set([...this.#wanted].map((folder) => this.#watchNearest(folder)))
    for (const folder of before) if (!needed.has(folder)) this.#drop(folder)
    return [...this.#wanted].filter((folder) => this.#watchers.has(folder) && !before.has(folder))
  }

  #watchNearest(folder: string): string | undefined {
    if (this.#watchers.has(folder)) return folder
    if (isMountDown(folder)) return undefined
    try {
      const watcher = watch(folder, (kind, name) => this.#receive(folder, name, kind === 'rename'))
      watcher.on('error', (error) => {
        this.#drop(folder)
        this.#events.onFailure(error)
      })
      this.#watchers.set(folder, watcher)
      return folder
    } catch (error) {
      if (!isMissing(error) || folder === dirname(folder)) return void this.#events.onFailure(error)
      this.#awaited.add(folder)
      return this.#watchNearest(dirname(folder))
    }
  }

  #receive(folder: string, name: string | null, isStructural: boolean): void {
    const path = name ? join(folder, name) : folder
    // A folder's own removal or move arrives under its own name. Its watch would follow it, or be dead.
    const isItself = isStructural && folder.endsWith(sep + name)
    const replaced = isItself ? folder : isStructural && this.#watchers.has(path) ? path : undefined
    if (replaced) {
      for (const each of atOrBelow(replaced, this.#watchers.keys())) this.#drop(each)
      this.#events.onChange(replaced, true)
    }
    if (this.#wanted.has(folder) || this.#awaited.has(path)) this.#events.onChange(path, isStructural)
  }

  #drop(folder: string): void {
    this.#watchers.get(folder)?.close()
    this.#watchers.delete(folder)
  }
}
