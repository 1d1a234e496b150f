// The parser takes time by the square of several things, and recurses as deep as the text nests.
import { LIMITS } from '../../model/limits.ts'

const MARKS = /[*_~[\]<`]/g
const NESTED = new RegExp(
  `^(?:[ \\t]*(?:>|(?:[-*+]|\\d{1,9}[.)])[ \\t]|\\[\\^[^\\]\\s]+\\]:)){${LIMITS.markdownDepth + 1}}`,
)
const CONTAINERS = /^(?:[ \t>]|[-*+](?=[ \t])|\d{1,9}[.)](?=[ \t]))*/
const ADDRESSES = /(?:www\.|:\/\/)\S+/gi

const squares = (counts: number[]): number => counts.reduce((sum, count) => sum + count ** 2, 0)

/** Whether the parser can be trusted to be quick with it. */
export function isWithinBounds(text: string): boolean {
  if (text.length > LIMITS.markdownChars) return false
  const lines = text.split('\n')
  if (lines.length > LIMITS.markdownLines || lines.some((line) => NESTED.test(line))) return false
  const opened = lines.flatMap((line) => line.match(CONTAINERS)?.[0].match(/[>*+.)-]/g) ?? [])
  const marks = text.split(/\n[ \t]*\n/).map((paragraph) => paragraph.match(MARKS)?.length ?? 0)
  const addresses = (text.match(ADDRESSES) ?? []).map(({ length }) => length)
  return opened.length <= LIMITS.markdownLines && squares([...marks, ...addresses]) <= LIMITS.markdownMarks ** 2
}
