// The parser takes time by the square of several things, and recurses as deep as the text nests.
import { LIMITS } from '../../model/limits.ts'

const MARKS = /[*_~[\]<`]/g
/** What opens a quote, an item or a footnote, with the space before it. */
const OPENERS = /[ \t]*(?:>|(?:[-*+]|\d{1,9}[.)])(?![^ \t])|\[\^[^\]\s]+\]:)/gy
const ADDRESSES = /(?:www\.|:\/\/)\S+/gi
/** More than a level of a list is indented by. */
const LEVEL_COLUMNS = 6

const squares = (counts: number[]): number => counts.reduce((sum, count) => sum + count ** 2, 0)

const isTooDeep = (openers: string[]): boolean =>
  openers.length > LIMITS.markdownDepth ||
  openers.join('').replaceAll('\t', '    ').length > LEVEL_COLUMNS * LIMITS.markdownDepth

/** Whether the parser can be trusted to be quick with it. */
export function isWithinBounds(text: string): boolean {
  if (text.length > LIMITS.markdownChars) return false
  const openers = text.split('\n').map((line): string[] => line.match(OPENERS) ?? [])
  if (Math.max(openers.length, openers.flat().length) > LIMITS.markdownLines || openers.some(isTooDeep)) return false
  const marks = text.split(/\n[ \t]*\n/).map((paragraph) => paragraph.match(MARKS)?.length ?? 0)
  const addresses = (text.match(ADDRESSES) ?? []).map(({ length }) => length)
  return squares([...marks, ...addresses]) <= LIMITS.markdownMarks ** 2
}
