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
  const isTaken = ([now]: Versions, holders: Versions): boolean => holders.some(holdsChange(base, now))
  return !isTaken(one, other) && !isTaken(other, one)
}

/** Tells whether a version has each line that `changed` added to `base`, and none that it removed. */
export function holdsChange(base: Version, changed: Version): (holder: Version) => boolean {
  const [before, after] = [countLines(base), countLines(changed)]
  return (holder) => hasChange(before, after, countLines(holder))
}

export const hasConflict = (text: Version): boolean => /^<{7} /m.test(text ?? '') && /^>{7} /m.test(text ?? '')

type Lines = Map<string, number>

/** Without a byte order mark, and without the line ends, which git may convert. */
export function countLines(text: Version): Lines {
  const counts: Lines = new Map()
  for (const line of text?.match(/[^\r\n\uFEFF]+/g) ?? []) counts.set(line, (counts.get(line) ?? 0) + 1)
  return counts
}

function hasChange(base: Lines, changed: Lines, holder: Lines): boolean {
  return [...base.keys(), ...changed.keys()].every((line) => {
    const [before, after, held] = [base.get(line) ?? 0, changed.get(line) ?? 0, holder.get(line) ?? 0]
    return after === before || (after > before ? held >= after : held <= after)
  })
}

/** `other` is the latest of those that may be named. */
export function mergeRiskWith(other: Pick<Session, 'client' | 'id' | 'title'> | undefined, merge: MergeRisk): Concern {
  const { there, files, isMerged } = merge
  const where = there?.branch ? `on ${there.branch}` : `in ${there ? lastName(there.checkout) : 'another worktree'}`
  const paths = fileList(files.map(({ path }) => path))
  const fact = isMerged
    ? `another session's change to ${paths} is now ${there ? where : 'in the main checkout'}, and`
    : `another session wrote ${paths} ${where}, which`
  return {
    kind: 'mergeRisk',
    says: `${fact} will meet this at the merge${other ? `: ${sessionLabel(other)}` : ''}`,
    brief: `the same ${files.length > 1 ? 'files' : 'file'} changed ${isMerged && !there ? 'in the main checkout' : where}`,
    merge,
  }
}
