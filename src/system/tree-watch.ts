// Watches a folder and all below it with one handle, as macOS and Windows can, and says when events were lost.
// The facts are from libuv's src/unix/fsevents.c and src/win/fs-event.c.

import { realpathSync, watch } from 'node:fs'
import { basename, win32 } from 'node:path'

export interface TreeEvents {
  /** `name` is relative to the folder. With `isStructural`, it may have come or gone. */
  onChange(name: string, isStructural: boolean): void
  /** Anything may have changed without an event. */
  onLost(): void
  /** The watch has ended. On Windows that follows the folder's removal too. */
  onEnd(error: unknown): void
}

export const hasTreeWatch = (platform: NodeJS.Platform): boolean => platform === 'darwin' || platform === 'win32'

/** Gathers a burst of losses, and outlasts the start of a new stream, of which nothing tells. */
const RESCAN_MS = 1000
/** Windows may tell of a removal by the 8.3 name. */
const SHORT_NAME = /(?:^|\\)[^\\.]{1,6}~\d+(?:\.[^\\.]{1,3})?(?:\\|$)/

/**
 * On macOS the process has one stream for all its folders. Adding or removing any of them replaces it with one that
 * begins "now", so each watcher loses what was under way. So no folder may be watched there but through this file.
 */
const sharingStream = new Set<() => void>()

/** Gives the function that ends the watch. Throws as `fs.watch` does. */
export function watchTree(folder: string, platform: NodeJS.Platform, events: TreeEvents): () => void {
  // On Windows, libuv cuts names wrongly, or aborts, under a path that has an 8.3 name in it.
  const real = realpathSync.native(folder)
  let timer: NodeJS.Timeout | undefined
  const lose = (): void => {
    timer ??= setTimeout(() => {
      timer = undefined
      events.onLost()
    }, RESCAN_MS).unref()
  }
  const onNewStream = (): void => (timer ? void timer.refresh() : lose())
  const close = (): void => {
    clearTimeout(timer)
    watcher.close()
    if (sharingStream.delete(onNewStream)) for (const each of sharingStream) each()
  }
  const end = (error: unknown): void => {
    close()
    events.onEnd(error)
  }
  const watcher = watch(real, { recursive: true }, (kind, name) => {
    // Windows had more to tell than libuv's 4 KiB hold.
    if (!name) return lose()
    // Since libuv 1.49, a removed folder's whole path comes again and again, until the watch is closed.
    if (platform === 'win32' && win32.isAbsolute(name)) return end(new Error('the folder was removed'))
    // macOS tells of the folder itself as if it held one of the same name.
    if (platform === 'darwin' ? name === basename(real) : kind === 'rename' && SHORT_NAME.test(name)) lose()
    events.onChange(name, kind === 'rename')
  }).on('error', end)
  if (platform === 'darwin') for (const each of sharingStream.add(onNewStream)) each()
  return close
}
