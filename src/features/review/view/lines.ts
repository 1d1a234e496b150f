import type { Edit } from '../../../model/work/work.ts'
import { lineOf } from '../../../ui/terminal/spans.ts'
import { diffRows, editRows } from './diff.ts'
import type { Shown, Style } from './rows.ts'
import { type Room, summaryRows } from './summary.ts'

/** The review as inert lines to print, with its diffs if it has them. Those are never wrapped or cut. */
export function reviewLines(review: Shown, style: Style, room: Room): string[] {
  const diffs = review.diffs ? [[], ...diffRows(review, style, Number.POSITIVE_INFINITY)] : []
  return [...summaryRows(review, style, room), ...diffs].map(lineOf)
}

/** One edit's diff and its notes, as inert lines to print. */
export function editLines(edit: Omit<Edit, 'call' | 'at'>, session: Pick<Shown, 'cwd'>, style: Style): string[] {
  return editRows(edit, session, style, Number.POSITIVE_INFINITY).map(lineOf)
}
