// Goes through a file's commits, oldest first, and gives each one's new lines to the edits that were there to be committed.
import { type Credits, creditLines, type Seeds, seedsOf } from './align.ts'
import { addedLines, countsOf, type Hunk, isDistinctive, removedLines } from './hunks.ts'
import { addTo, type FileEdit, replayEdits, type WrittenHunk, type WrittenLine } from './written.ts'

/** What one commit did to one file, or what has been done to it since the last commit. */
export interface Revision {
  sha: string
  /** Those of the file's revisions that it follows directly. */
  parents: string[]
  authoredAt: number
  committedAt: number
  hunks: Hunk[]
  /** The first commit of a shallow clone, which seems to add every line. */
  isCutOff?: boolean
}

export interface FileHistory<Edit extends FileEdit> {
  /** Each after its parents. */
  revisions: Revision[]
  /** Oldest first. */
  edits: Edit[]
  /** When git first had each line on another branch, or in a commit that was rewritten since. */
  knownElsewhere: Map<string, number>
}

/** Git counts whole seconds. */
const SECOND_MS = 1000
/** A client may record an edit only after the command that followed it in the same reply. */
const LATE_RECORD_MS = 5000

/** By the revision's hash. */
export function creditHistory<Edit extends FileEdit>(history: FileHistory<Edit>): Map<string, Credits<Edit>> {
  const { revisions, edits, knownElsewhere } = history
  const seeds: Seeds<Edit> = seedsOf(replayEdits(edits))
  const added = revisions.map(({ hunks }) => countsOf(addedLines(hunks)))
  // Sets of revisions, with a bit for each.
  const lineages = new Map<string, bigint>()
  const committedIn = new Map<WrittenLine<Edit>, bigint>()
  const bySha = new Map(revisions.map((revision) => [revision.sha, revision]))
  const addedBy = new Map<string, number[]>()
  added.forEach((keys, place) => {
    for (const key of keys.keys()) addTo(addedBy, key, place)
  })

  return new Map(
    revisions.map((revision, place) => {
      const { sha, parents, authoredAt, committedAt } = revision
      const ancestors = parents.reduce((all, parent) => all | (lineages.get(parent) ?? 0n), 0n)
      lineages.set(sha, ancestors | (1n << BigInt(place)))
      const previousAt = Math.max(0, ...parents.map((parent) => bySha.get(parent)?.authoredAt ?? 0))
      const removed = countsOf(removedLines(revision.hunks))
      const isSpent = (line: WrittenLine<Edit>): boolean => ((committedIn.get(line) ?? 0n) & ancestors) !== 0n

      /** An edit between a commit's two dates was amended into it, or else the commit was only rebased past it. */
      const isForLater = ({ edit, after, written }: WrittenHunk<Edit>): boolean => {
        const keys = after.filter((line, index) => written[index] && isDistinctive(line)).map(({ key }) => key)
        const isAddedLater = (key: string): boolean =>
          addedBy
            .get(key)
            ?.some((other) => other > place && (revisions[other] as Revision).authoredAt + SECOND_MS > edit.at) ?? false
        return keys.some((key) => !added[place]?.has(key) && isAddedLater(key)) || keys.every(isAddedLater)
      }

      const credits = creditLines<Edit>(revision.hunks, seeds, {
        isInTime(hunk) {
          const { at, isWhole } = hunk.edit
          if (at >= committedAt + (isWhole ? SECOND_MS : LATE_RECORD_MS)) return false
          return at < authoredAt + SECOND_MS || !isForLater(hunk)
        },
        isLate: ({ at }) => at >= authoredAt + SECOND_MS,
        isRemoved: ({ removedAt }) => removedAt <= authoredAt,
        authorOf(line) {
          const key = line.hunk.after[line.index]?.key ?? ''
          if (line.removedAt <= authoredAt) return undefined
          // The commit only moves it, so it stays with whoever had it.
          const isMoved =
            (removed.get(key) ?? 0) >= (added[place]?.get(key) ?? 1) &&
            isDistinctive(line.hunk.after[line.index] ?? { text: '' })
          let first = line
          while (!isSpent(first) && first.earlier && (isMoved || !isSpent(first.earlier))) first = first.earlier
          if (isMoved || isSpent(first)) return isMoved && isSpent(first) ? { line: first, isMoved } : undefined
          const { edit, foundAt } = first
          if (foundAt !== undefined && foundAt >= previousAt) return undefined
          if (edit.isWhole && (knownElsewhere.get(key) ?? edit.at) + SECOND_MS <= edit.at) return undefined
          return { line: first, isMoved }
        },
      })
      for (const credit of credits.values()) {
        if (revision.isCutOff && credit.edit.isWhole) credit.how = 'likely'
        for (let line = credit.line; line; line = line.earlier) {
          committedIn.set(line, (committedIn.get(line) ?? 0n) | (1n << BigInt(place)))
        }
      }
      return [sha, credits]
    }),
  )
}
