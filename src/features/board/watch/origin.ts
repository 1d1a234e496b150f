// Whether a change to a file is somebody's work, from what the file held and what git has.
import type { FileMoves } from './git-moves.ts'
import { hasSameTokens, isAbsent, isSame, type Version } from './versions.ts'

/** `none`: it is as it was, or only laid out anew. */
export type Origin = 'work' | 'git' | 'none'

/** The more of it is filled in, the fewer changes are `work`. */
export interface Change extends FileMoves {
  before: Version
  after: Version
  /** The blobs that HEAD, a stash or a merge has for this file, and `ABSENT` if git removed it. */
  held: string[]
  /** The blobs that older commits or the index had for it before it was written, or that git made by a merge. */
  older: string[]
  /** By blob. */
  contents: ReadonlyMap<string, Version>
  isUnmerged: boolean
  /** A file's birth time is new once it is replaced, which Windows hides. */
  tellsBirth: boolean
  /** The watcher saw it written under another name, and then renamed. */
  wasRenamedIn: boolean
}

/** Git has filled a file within this time of making it, and as long again for each megabyte. */
const WRITING_MS = 1000

/** Git never writes into a file, nor renames one into its place: it removes it and makes another. */
export function wasWrittenByOther({ before, after, tellsBirth, wasRenamedIn }: Change): boolean {
  if (wasRenamedIn && !isAbsent(after)) return true
  const { bornAt, changedAt, modifiedAt = 0, size = 0 } = after
  // Where the file system keeps no birth time, it is given as zero or as the change time.
  if (!tellsBirth || !bornAt || bornAt === changedAt) return false
  if (before.bornAt !== undefined) return before.bornAt === bornAt
  return modifiedAt - bornAt > WRITING_MS * (1 + size / 2 ** 20)
}

/** What a commit or a stash took after the version that was last seen. */
export function unseenSaves({ before, saved, older }: Change): string[] {
  const seen = saved.findLastIndex((blob) => before.blobs.includes(blob))
  return saved.slice(seen + 1).filter((blob) => !older.includes(blob))
}

export function originOf(change: Change): Origin {
  const { before, after, brought, held, older, contents, isUnmerged } = change
  const contentOf = (blob: string): Version => contents.get(blob) ?? { blobs: [blob] }
  const earlier = [before, ...[...before.blobs, ...brought].map(contentOf)]
  const isLaidOut = (version: Version, from: Version[]): boolean => from.some((each) => hasSameTokens(each, version))
  // Not against what was brought, which a rebase may have made from the save itself.
  const last = [before, ...before.blobs.map(contentOf)]
  const saves = unseenSaves(change).map((blob) => (after.blobs.includes(blob) ? after : contentOf(blob)))
  if (!saves.every((save) => isLaidOut(save, last))) return 'work'
  if (isSame(before, after)) return 'none'
  const isGits = [...brought, ...held, ...older].some((blob) => after.blobs.includes(blob))
  const isNewConflict = isUnmerged && after.hasConflict && !before.hasConflict
  if ((isGits || isNewConflict) && !wasWrittenByOther(change)) return 'git'
  return isLaidOut(after, earlier) ? 'none' : 'work'
}

/** Whether git had a hand in it, even if somebody else had too. A conflict's lines come from git however they end. */
export function involvesGit(change: Change, origin: Origin): boolean {
  const { before, after, brought, saved, held } = change
  if (origin === 'git' || brought.length > 0 || before.hasConflict) return true
  if (origin === 'none') return saved.length > 0
  // It was edited, and then stashed.
  const has = (blobs: string[]): boolean => blobs.some((blob) => after.blobs.includes(blob))
  return saved.length > 0 && !has(saved) && has(held)
}
