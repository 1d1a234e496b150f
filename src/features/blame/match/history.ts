// Goes through a file's commits, oldest first, and gives each one's new lines to the edits that were there to be committed.

import { memoizeByKey } from '../../../model/memoize.ts'
import { type Credits, creditLines, type Rules, seedsOf } from './align.ts'
import { addedLines, countsOf, type Hunk, isDistinctive, type Line, removedLines } from './hunks.ts'
import { addTo, type FileEdit, replayEdits, type WrittenHunk, type WrittenLine } from './written.ts'

/** What one commit did to one file, or what has been done to it since the last commit. */
export interface Revision {
  sha: string
  /** Those of the file's revisions that it follows directly. */
  parents: string[]
  authoredAt: number
  committedAt: number
  hunks: Hunk[]
  /** The checkout that it was made in, where that is known. */
  root?: string | undefined
  /** The first commit of a shallow clone, which seems to add every line. */
  isCutOff?: boolean
  /** Git had the file before it. */
  hadFile?: boolean
}

/** For each line, the hunks that added it: when they were committed, and their distinctive lines. */
export type KnownLines = Map<string, { at: number; lines: Line[] }[]>

export interface FileHistory<Edit extends FileEdit> {
  /** Each after its parents. */
  revisions: Revision[]
  /** Oldest first. */
  edits: Edit[]
  /** What git has on other branches, or in commits that were rewritten since. */
  knownElsewhere: KnownLines
}

/** Git counts whole seconds. */
const SECOND_MS = 1000
/** A client may record an edit only after the command that followed it in the same reply. */
const LATE_RECORD_MS = 5000

/** By the revision's hash. */
export function creditHistory<Edit extends FileEdit>(history: FileHistory<Edit>): Map<string, Credits<Edit>> {
  const { revisions, edits, knownElsewhere } = history
  const seeds = seedsOf(replayEdits(edits))
  const addedBy = new Map<string, Revision[]>()
  for (const revision of revisions) for (const { key } of addedLines(revision.hunks)) addTo(addedBy, key, revision)
  const existedSince = [...knownElsewhere.values()]
    .flat()
    .reduce((least, { at }) => Math.min(least, at), Number.POSITIVE_INFINITY)
  const firstEdits = new Set(new Map(edits.toReversed().map((edit) => [edit.root, edit])).values())
  // Sets of revisions, with a bit for each.
  const committedIn = new Map<WrittenLine<Edit>, bigint>()
  const done = new Map<string, { lineage: bigint; authoredAt: number }>()

  return new Map(
    revisions.map((revision, place) => {
      const { sha, hunks, authoredAt, isCutOff, hadFile } = revision
      const parents = revision.parents.flatMap((parent) => done.get(parent) ?? [])
      const [own, ancestors] = [1n << BigInt(place), parents.reduce((all, { lineage }) => all | lineage, 0n)]
      done.set(sha, { lineage: ancestors | own, authoredAt })
      const rules = rulesFor<Edit>(revision, {
        knownElsewhere,
        previousAt: Math.max(0, ...parents.map((parent) => parent.authoredAt)),
        isSpent: (line) => ((committedIn.get(line) ?? 0n) & ancestors) !== 0n,
        isAddedLater: (key, at) =>
          addedBy.get(key)?.some((other) => !done.has(other.sha) && other.authoredAt + SECOND_MS > at) ?? false,
      })
      const credits = creditLines(hunks, seeds, rules)
      for (const credit of credits.values()) {
        const { edit } = credit
        // The file that it wrote over may have had the line, uncommitted.
        const overwrote = isCutOff || hadFile || !firstEdits.has(edit) || existedSince + LATE_RECORD_MS < edit.at
        if (edit.isWhole && overwrote) credit.how = 'likely'
        for (let line = credit.line; line; line = line.earlier)
          committedIn.set(line, (committedIn.get(line) ?? 0n) | own)
      }
      return [sha, credits]
    }),
  )
}

/** The rest of the history, as seen from one revision. */
interface Surroundings<Edit extends FileEdit> extends Pick<FileHistory<Edit>, 'knownElsewhere'> {
  /** When the file was last committed before it. */
  previousAt: number
  /** An ancestor has committed this line of an edit, so an equal line now is somebody else's. */
  isSpent(line: WrittenLine<Edit>): boolean
  /** A later revision, written after `at`, adds such a line. */
  isAddedLater(key: string, at: number): boolean
}

function rulesFor<Edit extends FileEdit>(
  { hunks, root, authoredAt, committedAt }: Revision,
  { knownElsewhere, previousAt, isSpent, isAddedLater }: Surroundings<Edit>,
): Rules<Edit> {
  const [added, removed] = [countsOf(addedLines(hunks)), countsOf(removedLines(hunks))]
  const isLate = ({ at }: Edit): boolean => at >= authoredAt + SECOND_MS
  const isRemoved = ({ removedAt }: WrittenLine<Edit>): boolean => removedAt <= authoredAt

  /** An edit between a commit's two dates was amended into it, or else the commit was only rebased past it. */
  const isForLater = ({ edit, after, written }: WrittenHunk<Edit>): boolean => {
    const keys = after.filter((line, index) => written[index] && isDistinctive(line)).map(({ key }) => key)
    const later = keys.filter((key) => isAddedLater(key, edit.at))
    return later.length === keys.length || later.some((key) => !added.has(key))
  }

  const isCarried = memoizeByKey(
    (lines: Line[]) => lines.filter(({ key }) => added.has(key)).length * 2 >= lines.length,
  )
  /** An edit of a part may repeat a line of another branch by chance, but then the rest of that hunk is not here. */
  const wasInGit = ({ edit, hunk: { after }, index }: WrittenLine<Edit>): boolean => {
    const blocks = knownElsewhere.get((after[index] as Line).key) ?? []
    if (edit.isWhole || blocks.length === 0) return blocks.some(({ at }) => at + SECOND_MS <= edit.at)
    // A common line goes with the distinctive one before it.
    const leader = after.slice(0, index + 1).findLast(isDistinctive)
    return blocks.some(
      ({ at, lines }) =>
        at + LATE_RECORD_MS <= edit.at && isCarried(lines) && lines.some(({ key }) => key === leader?.key),
    )
  }

  return {
    isRemoved,
    isSpent,
    rankOf: (edit) => 2 * Number(isLate(edit)) + Number(root !== undefined && root !== edit.root),
    isInTime(hunk) {
      if (hunk.edit.at >= committedAt + (hunk.edit.isWhole ? SECOND_MS : LATE_RECORD_MS)) return false
      return !isLate(hunk.edit) || !isForLater(hunk)
    },
    authorOf(line) {
      const text = line.hunk.after[line.index] as Line
      if (isRemoved(line)) return undefined
      let first: WrittenLine<Edit> | undefined = line
      // The revision only moves it, so it stays with whoever had it.
      if ((removed.get(text.key) ?? 0) >= (added.get(text.key) ?? 1) && isDistinctive(text)) {
        while (first && !isSpent(first)) first = first.earlier
        while (first?.earlier) first = first.earlier
        return first && { line: first, isMoved: true }
      }
      while (first.earlier && !isSpent(first.earlier)) first = first.earlier
      const { foundAt } = first
      const wasInFile = foundAt !== undefined && foundAt >= previousAt
      return isSpent(first) || wasInFile || wasInGit(first) ? undefined : { line: first, isMoved: false }
    },
  }
}
