// Watches single files. On macOS and Windows a folder's watch hears nothing of a file that its writer keeps open.

import { watch } from 'node:fs'
import { fileSignature, isMissing } from './files.ts'
import type { FolderEvents } from './folder-watch.ts'
import { isMountDown } from './mounts/guard.ts'
import { repeatCheck } from './repeat.ts'

const STAT_MS = 1000

export class OpenFileWatch {
  readonly #platform: NodeJS.Platform
  readonly #events: FolderEvents
  /** What ends each file's watch. */
  readonly #watches = new Map<string, () => void>()
  /** On Windows, each file as it last was. */
  readonly #signatures = new Map<string, string>()
  #stopComparing: (() => void) | undefined

  constructor(platform: NodeJS.Platform, events: FolderEvents) {
    this.#platform = platform
    this.#events = events
  }

  /** Gives those of `files` that were not watched until now. None may be a folder. */
  watchOnly(files: string[]): string[] {
    for (const file of this.#watches.keys()) if (!files.includes(file)) this.#drop(file)
    const added = files.filter((file) => !this.#watches.has(file) && !isMountDown(file))
    for (const file of added) {
      try {
        this.#watches.set(file, this.#platform === 'darwin' ? this.#listen(file) : this.#note(file))
      } catch (error) {
        if (!isMissing(error)) this.#events.onFailure(error)
      }
    }
    if (this.#signatures.size > 0) this.#stopComparing ??= repeatCheck(() => this.#compare(), STAT_MS)
    else this.#stopComparing = void this.#stopComparing?.()
    return added.filter((file) => this.#watches.has(file))
  }

  /** libuv gives a file to kqueue, which takes a descriptor, tells of every write and leaves the folders' stream alone. */
  #listen(file: string): () => void {
    const watcher = watch(file, (kind) => {
      // The descriptor stays with a file that was moved or replaced.
      if (kind === 'rename') this.#drop(file)
      this.#events.onChange(file, false)
    })
    watcher.on('error', () => this.#drop(file))
    return () => watcher.close()
  }

  /** Windows has only the folder's watch, which tells of a write once that has left the cache. */
  #note(file: string): () => void {
    this.#signatures.set(file, fileSignature(file))
    return () => this.#signatures.delete(file)
  }

  #compare(): void {
    for (const [file, before] of this.#signatures) {
      const now = fileSignature(file)
      this.#signatures.set(file, now)
      if (now !== before) this.#events.onChange(file, false)
    }
  }

  #drop(file: string): void {
    this.#watches.get(file)?.()
    this.#watches.delete(file)
  }
}
