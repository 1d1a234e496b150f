// What an edit's lines do not tell, in the words of every surface: docs/review.md.
import { LIMITS } from '../limits.ts'
import type { Edit } from './work.ts'

export interface EditNote {
  text: string
  /** Some or all of the lines are missing. */
  isGap: boolean
}

/** Those to put before its lines, and those after. `nameOf` gives a path as the surface shows it. */
export function notesOn(
  { diff, added, how, movedFrom, isDeleted, isWhole, isNew, isCut }: Omit<Edit, 'call' | 'at'>,
  nameOf: (path: string) => string,
): Record<'before' | 'after', EditNote[]> {
  const fact = (text: string | false | null): EditNote[] => (text ? [{ text, isGap: false }] : [])
  const gap = (text: string | false): EditNote[] => (text ? [{ text, isGap: true }] : [])
  const isUnknown = added === null && !isDeleted && !movedFrom
  const whyUnknown =
    how === 'shell' ? 'changed by a shell command: the lines are not known' : 'its client did not record the lines'
  return {
    before: [
      ...fact(movedFrom && `moved from ${nameOf(movedFrom)}`),
      ...fact(isNew ? 'a new file' : isWhole && diff !== null && 'the whole file, as written'),
      ...gap(isUnknown && whyUnknown),
      ...gap(diff === null && added !== null && 'the lines are withheld: this is a file of secrets'),
    ],
    after: [
      ...gap(isCut && `cut: only the first ${LIMITS.editChars / 1024} KiB of an edit are kept`),
      ...fact(isDeleted && 'deleted'),
    ],
  }
}
