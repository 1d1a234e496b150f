// Tells work from what git and formatters write, for one checkout or one folder without git. It remembers what each
// changed file last held. Any other file still holds what the commit had that was checked out at the start.
import { dirname, join } from 'node:path'
import { setImmediate as otherWork } from 'node:timers/promises'
import type { Environment } from '../../../system/environment.ts'
import { statOf } from '../../../system/files.ts'
import type { Arrival } from '../state/tasks.ts'
import type { Suspect } from './git-evidence.ts'
import { addContents, addFiltered, addHeld, addHeldWithoutGit, addOlder, looksLikeWork } from './git-evidence.ts'
import { addMerged } from './git-merges.ts'
import { GitMoves } from './git-moves.ts'
import { GitObjects } from './git-objects.ts'
import type { GitPlace } from './git-place.ts'
import { involvesGit, originOf } from './origin.ts'
import { fileStats, isAbsent, isSame, readVersion, UNKNOWN, type Version } from './versions.ts'

export interface Verdict {
  isWork: boolean
  /** When the file was written. */
  at: number
  /** Set if git had a hand in it. */
  arrival: Arrival | undefined
}

interface Watching {
  /** When it began. */
  since: number
  wasRenamedIn(file: string): boolean
}

const MOST_REMEMBERED = 20_000
const READ_AT_START = { files: 5000, bytes: 8 * 2 ** 20 }
const FILES_AT_ONCE = 200
/** Then newer files go first, so that an edit does not wait for all of a large checkout. */
const TURN_MS = 300
/** A file that is empty or gone may be half saved, and git logs an operation only after it has written the files. */
const SECOND_LOOK_MS = 400
/** After this long, a file is judged even if git is still at work. */
const LAST_LOOK_MS = 10_000

export class Judge {
  readonly #root: string
  readonly #since: number
  readonly #wasRenamedIn: Watching['wasRenamedIn']
  readonly #tellsBirth: boolean
  readonly #hash: GitPlace['hash']
  readonly #git: { objects: GitObjects; moves: GitMoves } | undefined
  /** The one that changed longest ago comes first. */
  readonly #versions = new Map<string, Version>()

  constructor(env: Environment, root: string, place: GitPlace | undefined, { since, wasRenamedIn }: Watching) {
    this.#root = root
    this.#since = since
    this.#wasRenamedIn = wasRenamedIn
    this.#tellsBirth = env.platform !== 'win32'
    this.#hash = place?.hash ?? 'sha1'
    const objects = place && new GitObjects(env, root, place)
    this.#git = objects && { objects, moves: new GitMoves(env, objects, since) }
  }

  /** Git has done something that `judge` has not taken in. */
  get isBehind(): boolean {
    return this.#git?.moves.isCurrent === false
  }

  /** Reads the files whose content git does not have: all of `files`, where there is no git. */
  async readStart(files: Iterable<string>, isWanted: (file: string) => boolean): Promise<void> {
    const left = { ...READ_AT_START }
    for (const file of (await this.#git?.objects.differingFrom(this.#git.moves.start)) ?? files) {
      if (left.files <= 0 || left.bytes <= 0) return
      if (!isWanted(file)) continue
      const version = this.#read(file, true)
      if (this.#writtenAt(file, version) < this.#since && !this.#versions.has(file)) this.#versions.set(file, version)
      left.files--
      left.bytes -= version.size ?? 0
      await otherWork()
    }
  }

  /**
   * `reported` says when the watcher told of each file. One with no verdict is to be given again. There may be verdicts
   * on others, which were committed or stashed before the watcher told of them.
   */
  async judge(reported: ReadonlyMap<string, number>): Promise<Map<string, Verdict>> {
    const moves = this.#git?.moves
    const verdicts = new Map<string, Verdict>()
    const isOverdue = [...reported.values()].some((at) => Date.now() - at > LAST_LOOK_MS)
    if (moves?.isBusy && reported.size > 0 && !isOverdue) return verdicts
    await moves?.read()
    const unreported = this.#movedUnreported(reported)
    const files = [...unreported, ...[...reported].sort(([, a], [, b]) => b - a)]
    const turnEnd = Date.now() + TURN_MS
    for (let from = 0; from < files.length; from += FILES_AT_ONCE) {
      const suspects = await this.#examine(files.slice(from, from + FILES_AT_ONCE))
      // A commit that was made meanwhile would pass for one that git had before.
      if (!isOverdue && moves && (moves.isBusy || !moves.isCurrent)) break
      for (const suspect of suspects) verdicts.set(suspect.file, this.#decide(suspect))
      if (Date.now() > turnEnd && from + FILES_AT_ONCE >= unreported.length) break
    }
    if (moves?.files.size === 0) moves.commits.clear()
    return verdicts
  }

  #movedUnreported(reported: ReadonlyMap<string, number>): [file: string, at: number][] {
    const moved = this.#git?.moves.files ?? new Map()
    return [...moved.keys()].flatMap((file: string): [string, number][] => {
      if (reported.has(file)) return []
      const changedAt = fileStats(join(this.#root, file))?.ctimeMs ?? this.#folderWrittenAt(file)
      if (changedAt > (this.#versions.get(file)?.changedAt ?? this.#since)) return [[file, changedAt]]
      moved.delete(file)
      return []
    })
  }

  /** Leaves out the files that need a second look. */
  async #examine(files: [file: string, at: number][]): Promise<Suspect[]> {
    const all: Suspect[] = []
    for (const [file, at] of files) {
      const { brought = [], saved = [], broughtOver } = this.#git?.moves.files.get(file) ?? {}
      const [before, after] = [this.#versions.get(file) ?? UNKNOWN, this.#read(file, false)]
      const unasked = { held: [], older: [], contents: new Map(), isUnmerged: false, mayBeGits: false }
      // This also lets the watcher catch up with what was read.
      await otherWork()
      const how = { tellsBirth: this.#tellsBirth, wasRenamedIn: this.#wasRenamedIn(file) }
      all.push({ file, at, before, after, brought, saved, broughtOver, ...how, ...unasked })
    }
    const later = new Set<Suspect>()
    const open = (): Suspect[] => all.filter((suspect) => !later.has(suspect) && looksLikeWork(suspect))
    if (open().length === 0) return all
    const { objects, moves } = this.#git ?? {}
    if (objects && moves) {
      await addHeld(open(), objects, moves)
      await addFiltered(open(), objects, moves)
    } else addHeldWithoutGit(open(), this.#root)
    for (const suspect of open()) {
      const { tokens, ...again } = this.#read(suspect.file, true)
      if (isSame(again, suspect.after)) suspect.after = { ...suspect.after, tokens }
      else if (Date.now() - suspect.at < LAST_LOOK_MS) later.add(suspect)
      await otherWork()
    }
    if (objects) await addContents(open(), objects)
    for (const suspect of open()) if (needsSecondLook(suspect)) later.add(suspect)
    if (objects && moves) {
      await addOlder(open(), objects, moves)
      await addMerged(open(), objects, moves)
    }
    return all.filter((suspect) => !later.has(suspect))
  }

  #decide(suspect: Suspect): Verdict {
    const { file, before, after, at, brought } = suspect
    const origin = originOf(suspect)
    const moves = this.#git?.moves
    const kept = isSame(before, after) && { blobs: before.blobs, tokens: after.tokens ?? before.tokens }
    const writtenAt = this.#writtenAt(file, after)
    moves?.files.delete(file)
    this.#versions.delete(file)
    this.#versions.set(file, { ...after, ...kept, changedAt: writtenAt })
    if (this.#versions.size > MOST_REMEMBERED) this.#versions.delete(this.#versions.keys().next().value ?? '')
    return {
      isWork: origin === 'work',
      // A file in a folder that was moved keeps its times.
      at: Math.floor(writtenAt > (before.changedAt ?? this.#since) ? writtenAt : at),
      arrival: involvesGit(suspect, origin)
        ? { left: brought.length > 0 ? moves?.left : moves?.head, head: moves?.head }
        : undefined,
    }
  }

  #read(file: string, withTokens: boolean): Version {
    return readVersion(join(this.#root, file), this.#hash, withTokens)
  }

  #writtenAt(file: string, version: Version): number {
    return version.changedAt ?? this.#folderWrittenAt(file)
  }

  /** The latest time at which a file that is gone can have gone. */
  #folderWrittenAt(file: string): number {
    const folder = dirname(file)
    return statOf(join(this.#root, folder))?.mtimeMs ?? (folder === '.' ? 0 : this.#folderWrittenAt(folder))
  }
}

function needsSecondLook({ before, after, at, saved, mayBeGits }: Suspect): boolean {
  if (Date.now() - at >= SECOND_LOOK_MS || saved.length > 0) return false
  return after.size === 0 ? !isAbsent(before) : isAbsent(after) || mayBeGits
}
