// What a repository holds, as last seen. A file event or a poll only names a path: comparing finds what changed.

import { lstatSync, type Stats } from 'node:fs'
import { join, posix } from 'node:path'
import { LIMITS } from '../../../model/limits.ts'
import { checkMount } from '../../../system/mounts/guard.ts'
import { type Ignored, parentOf } from './ignored.ts'
import { childOf, entriesOf } from './tree.ts'

export interface Changes {
  /** Created, changed or deleted. */
  written: Set<string>
  /** An entry came or went. */
  reshaped: boolean
}

interface FolderListener {
  /** Called before the folder is listed, so that nothing falls between the listing and a watch. */
  entered(folder: string): void
  left(folder: string): void
  full(): void
}

/** A file's time is read only once it may have changed: a large repository has too many. */
const NOT_READ = -1
/** File times come from a coarser clock. */
const FILE_CLOCK_LAG_MS = 10
/** A folder that new rules let in may have been written to before they were read. */
const RULES_LAG_MS = 3000

/** The steps that can take long are generators, which yield where other work may go first. */
export class Snapshot {
  readonly #root: string
  readonly #ignored: Ignored
  readonly #listener: FolderListener
  readonly takenAt = Date.now() - FILE_CLOCK_LAG_MS
  /** For each folder, its files' modification times and its folders' names. */
  readonly #folders = new Map<string, { files: Map<string, number>; folders: Set<string> }>()

  constructor(root: string, ignored: Ignored, listener: FolderListener) {
    this.#root = root
    this.#ignored = ignored
    this.#listener = listener
  }

  has(folder: string): boolean {
    return this.#folders.has(folder)
  }

  /** macOS takes an accent that is part of its letter, and one that follows it, for the same name. */
  asListed(path: string): string {
    if (path.normalize('NFC') === path.normalize('NFD')) return path
    return path.split('/').reduce((folder, name) => {
      const known = this.#folders.get(folder)
      const forms = [name, name.normalize('NFC'), name.normalize('NFD')]
      return childOf(folder, forms.find((form) => known?.files.has(form) || known?.folders.has(form)) ?? name)
    }, '')
  }

  /** Some of them may be ignored. */
  *files(): Generator<string> {
    for (const [folder, { files }] of this.#folders) for (const name of files.keys()) yield childOf(folder, name)
  }

  /** Takes in a folder and all below it. With `changes`, its files are new: all, or those written after `since`. */
  *enter(top: string, changes?: Changes, since = 0): Generator<void> {
    const queue = [top]
    for (const folder of queue) {
      if (this.#folders.size >= LIMITS.watchedFolders) return this.#listener.full()
      const known = { files: new Map<string, number>(), folders: new Set<string>() }
      this.#folders.set(folder, known)
      if (folder) this.#folders.get(parentOf(folder))?.folders.add(posix.basename(folder))
      this.#listener.entered(folder)
      for (const entry of entriesOf(this.#root, folder)) {
        const path = childOf(folder, entry.name)
        if (entry.isDirectory()) {
          if (!this.#ignored.entry(path, true)) queue.push(path)
          continue
        }
        const stats = changes && this.#stat(path)
        if (changes && stats && stats.mtimeMs >= since) this.#checkFile(path, stats, changes, false)
        else known.files.set(entry.name, NOT_READ)
      }
      yield
    }
  }

  leave(folder: string, changes?: Changes): void {
    const known = this.#folders.get(folder)
    if (!known) return
    for (const name of known.folders) this.leave(childOf(folder, name), changes)
    if (changes) for (const name of known.files.keys()) this.#report(childOf(folder, name), changes, true)
    this.#folders.delete(folder)
    this.#folders.get(parentOf(folder))?.folders.delete(posix.basename(folder))
    this.#listener.left(folder)
  }

  /** `replaced`: the name may now stand for another file or folder. */
  *check(path: string, changes: Changes, replaced: boolean): Generator<void> {
    const folder = parentOf(path)
    if (!this.has(folder)) return
    // `git worktree add` makes the folder before it says what that is.
    if (folder && posix.basename(path) === '.git' && this.#ignored.entry(folder, true)) {
      changes.reshaped = true
      return this.leave(folder)
    }
    const stats = this.#stat(path)
    this.#checkFile(path, stats, changes, replaced)
    const isFolder = stats?.isDirectory() === true && !this.#ignored.entry(path, true)
    if (isFolder && this.has(path)) {
      if (replaced) yield* this.scan(changes, path, true)
    } else if (isFolder || this.has(path)) {
      changes.reshaped = true
      if (isFolder) yield* this.enter(path, changes)
      else this.leave(path, stats?.isDirectory() ? undefined : changes)
    }
  }

  /** Checks everything below a folder. `reenter`: its watches may be on folders that are gone. */
  *scan(changes: Changes, folder = '', reenter = false): Generator<void> {
    const known = this.#folders.get(folder)
    if (!known) return
    if (reenter) this.#listener.entered(folder)
    const below = [...known.folders]
    const listed = entriesOf(this.#root, folder).map(({ name }) => name)
    for (const name of new Set([...known.files.keys(), ...below, ...listed])) {
      yield* this.check(childOf(folder, name), changes, false)
      yield
    }
    for (const name of below) yield* this.scan(changes, childOf(folder, name), reenter)
  }

  /** After the ignore rules change, drops the folders that they now leave out and takes in those they let in. */
  *refilter(changes: Changes): Generator<void> {
    const since = Math.max(this.takenAt, Date.now() - RULES_LAG_MS)
    changes.reshaped = true
    for (const folder of [...this.#folders.keys()]) {
      if (!this.has(folder)) continue
      for (const entry of entriesOf(this.#root, folder).filter((each) => each.isDirectory())) {
        const path = childOf(folder, entry.name)
        if (this.#ignored.entry(path, true)) this.leave(path)
        else if (!this.has(path)) yield* this.enter(path, changes, since)
      }
      yield
    }
  }

  #checkFile(path: string, stats: Stats | undefined, changes: Changes, replaced: boolean): void {
    const files = this.#folders.get(parentOf(path))?.files
    const name = posix.basename(path)
    const before = files?.get(name)
    const after = stats?.isFile() ? stats.mtimeMs : undefined
    if (after === undefined) files?.delete(name)
    else files?.set(name, after)
    if (before === after) return
    if (before === undefined || after === undefined) this.#report(path, changes, true)
    else if (before !== NOT_READ || replaced || after >= this.takenAt) this.#report(path, changes, false)
  }

  #report(file: string, changes: Changes, reshaped: boolean): void {
    if (this.#ignored.entry(file, false)) return
    changes.written.add(file)
    changes.reshaped ||= reshaped
  }

  #stat(path: string): Stats | undefined {
    try {
      checkMount(join(this.#root, path), false)
      return lstatSync(join(this.#root, path), { throwIfNoEntry: false })
    } catch {
      return undefined
    }
  }
}
