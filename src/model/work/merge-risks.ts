// Whether changes to one file in two checkouts of a repository are still to meet, and how that is worded.
import { lastName } from '../paths.ts'
import type { Session } from '../session.ts'
import { fileList, sessionLabel } from './collisions.ts'
import type { Concern, MergeRisk } from './work.ts'

/** A file's text. Undefined where there is no such file. */
export type Version = string | undefined

/** A file as it is in one checkout now, and then as any of that one's own commits had it. */
export type Versions = [now: Version, ...earlier: Version[]]

/** Each has a change since `base` that the other never had. By lines, since a squash or a cherry-pick leaves no ancestry. */
export function haveDiverged(base: Version, one: Versions, other: Versions): boolean {
  const before = countLines(base)
  const isTaken = ([now]: Versions, holders: Versions): boolean => {
    const changed = countLines(now)
    return holders.some((holder) => hasChange(before, changed, countLines(holder)))
  }
  return !isTaken(one, other) && !isTaken(other, one)
}

type Lines = Map<string, number>

/** Without a byte order mark, and without the line ends, which git may convert. */
function countLines(text: Version): Lines {
  const counts: Lines = new Map()
  for (const line of text?.match(/[^\r\n\uFEFF]+/g) ?? []) counts.set(line, (counts.get(line) ?? 0) + 1)
  return counts
}

/** Whether `holder` has each line that `changed` added to `base`, and none that it removed. */
function hasChange(base: Lines, changed: Lines, holder: Lines): boolean {
  return [...base.keys(), ...changed.keys()].every((line) => {
    const [before, after, held] = [base.get(line) ?? 0, changed.get(line) ?? 0, holder.get(line) ?? 0]
    return after === before || (after > before ? held >= after : held <= after)
  })
}

/** `other` is the latest of those that may be named. */
export function mergeRiskWith(other: Pick<Session, 'client' | 'id' | 'title'> | undefined, merge: MergeRisk): Concern {
  const { there, files } = merge
  const where = there?.branch ? `on ${there.branch}` : `in ${there ? lastName(there.checkout) : 'another worktree'}`
  const paths = fileList(files.map(({ path }) => path))
  return {
    kind: 'mergeRisk',
    says: `another session wrote ${paths} ${where}, which will meet this at the merge${other ? `: ${sessionLabel(other)}` : ''}`,
    brief: `the same ${files.length > 1 ? 'files' : 'file'} changed ${where}`,
    merge,
  }
}
