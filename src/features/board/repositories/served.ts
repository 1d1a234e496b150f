// Which repositories have a board: those that were named, those of open sessions, and those of bookmarks.

import { join } from 'node:path'
import type { Store } from '../../../engine/store/store.ts'
import { Failure } from '../../../model/errors.ts'
import { LIMITS } from '../../../model/limits.ts'
import { isWithin } from '../../../model/paths.ts'
import { countByGroup, type Session } from '../../../model/session.ts'
import { statOf } from '../../../system/files.ts'
import { realFolder } from '../../../system/places.ts'
import type { FeatureContext } from '../../feature.ts'
import { Board } from '../board.ts'
import { isTooWide, missingOf } from '../paths.ts'
import type { RepositoryTab } from '../types.ts'
import { forgetRemoval, keepRepository, keptRepositories } from './kept.ts'
import { rootOfSession } from './roots.ts'

/** A script has no stream open between its requests. */
const BOOKMARK_MS = 10 * 60_000

export class Served {
  /** Answers when none is chosen. */
  first: string | undefined
  readonly #context: FeatureContext
  readonly #store: Store
  readonly #openSessions: () => Session[]
  readonly #boards = new Map<string, Board>()
  /** The roots that stay until they are removed, as the store last had them. */
  #kept: string[] = []
  /** Those that are named but not kept: a home folder is only where perch happened to be started. */
  readonly #wide = new Set<string>()
  /** When each board that only an address keeps open was last asked for. */
  readonly #askedAt = new WeakMap<Board, number>()

  constructor(context: FeatureContext, openSessions: () => Session[]) {
    this.#context = context
    this.#store = context.engine.perch.store
    this.#openSessions = openSessions
  }

  /** The default first, and then the named ones. */
  get all(): Board[] {
    const roots = new Set([this.first ?? '', ...this.#kept, ...this.#boards.keys()])
    return [...roots].flatMap((root) => this.#boards.get(root) ?? [])
  }

  get tabs(): RepositoryTab[] {
    return this.all.map(({ root: path, project, runs, checkouts: { missing } }, index) => {
      const { working, waiting, failed } = countByGroup(runs)
      return {
        path,
        project,
        isDefault: index === 0,
        working,
        waiting,
        failed,
        isKept: this.#kept.includes(path),
        missing,
      }
    })
  }

  /** Those that nobody has named. */
  get automatic(): Board[] {
    return this.all.filter(({ root }) => !this.#kept.includes(root) && !this.#wide.has(root))
  }

  get(root: string): Board | undefined {
    return this.#boards.get(root)
  }

  isKept(root: string): boolean {
    return this.#kept.includes(root)
  }

  /** A home folder that is the default needs no address, and is not kept for one. */
  needsAddress(root: string): boolean {
    return root !== this.first || !this.#wide.has(root)
  }

  name(root: string): void {
    const kept = keptRepositories(this.#store)
    if (isTooWide(root, this.#home)) this.#wide.add(root)
    else if (kept.includes(root)) return
    else if (kept.length < LIMITS.repositories) keepRepository(this.#store, root)
    else throw new Failure(`${kept.length} repositories are kept already. Make room with \`perch repos remove DIR\`.`)
  }

  /** Serves what the store's list has, which `perch repos` changes from another process. True if it has changed. */
  followKept(): boolean {
    const before = this.#kept
    this.#kept = keptRepositories(this.#store)
    const removed = before.filter((root) => !this.#kept.includes(root))
    if (this.first === undefined || removed.includes(this.first)) {
      this.first = this.#kept.find((root) => !missingOf(root)) ?? this.#kept[0] ?? realFolder(this.#home)
      if (this.#kept.length === 0) this.#wide.add(this.first)
    }
    const needed = removed.length > 0 ? this.needed() : undefined
    for (const root of removed) {
      const board = this.#boards.get(root)
      if (board && !needed?.has(root)) this.drop(board)
    }
    for (const root of [...this.#kept, ...this.#wide]) if (!this.#boards.has(root)) this.#open(root)
    return before.join('\0') !== this.#kept.join('\0')
  }

  /** The repositories of the open sessions. */
  needed(): Set<string> {
    const folders = new Map(
      this.#openSessions().map(({ cwd, worktree, projectPath }) => [cwd, worktree && projectPath]),
    )
    // A session stays open when its worktree is removed.
    const rootFor = (folder: string | null): string | undefined =>
      folder ? rootOfSession(this.#store, folder, this.#home) : undefined
    return new Set([...folders].flatMap(([cwd, repository]) => rootFor(cwd) ?? rootFor(repository) ?? []))
  }

  /** As far as there is room. */
  openAll(roots: Set<string>): void {
    for (const root of roots) {
      const hasAsSubfolder = (board: Board): boolean =>
        !this.#wide.has(board.root) && isWithin(board.root, root) && !statOf(join(root, '.git'))
      if (this.#boards.has(root) || this.all.some(hasAsSubfolder) || !this.#makeRoom(roots)) continue
      forgetRemoval(this.#store, root)
      this.#open(root)
    }
  }

  openForBookmark(root: string): Board {
    if (!this.#boards.has(root)) this.#makeRoom(this.needed())
    const board = this.#boards.get(root) ?? this.#open(root)
    this.#askedAt.set(board, this.#context.now())
    return board
  }

  /** Keeps it for longer, if it was opened for a bookmark. */
  noteRequest(board: Board): void {
    if (this.#askedAt.has(board)) this.#askedAt.set(board, this.#context.now())
  }

  isWanted(board: Board): boolean {
    return board.hasViewer || this.#context.now() - (this.#askedAt.get(board) ?? 0) < BOOKMARK_MS
  }

  drop(board: Board): void {
    if (board.isClosed) return
    void board.close()
    this.#boards.delete(board.root)
  }

  get #home(): string {
    return this.#context.env().home
  }

  /** False when every place for a board that is not named is in use. */
  #makeRoom(needed: Set<string>): boolean {
    const isIdle = ({ root, isQuiet }: Board): boolean => !needed.has(root) && isQuiet
    const isFull = (): boolean => this.automatic.length >= LIMITS.automaticRepositories
    const idle = isFull() && this.automatic.find(isIdle)
    if (idle) this.drop(idle)
    return !isFull()
  }

  #open(root: string): Board {
    const board = new Board(this.#context, root, this.#openSessions)
    this.#boards.set(root, board)
    return board
  }
}
