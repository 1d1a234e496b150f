// A session's edits by file, each file's in the order in which it made them.

import { withControlsSpelled } from '../../../model/controls.ts'
import { grouped } from '../../../model/conversation/item.ts'
import { type EditNote, notesOn } from '../../../model/work/edit-notes.ts'
import type { Edit } from '../../../model/work/work.ts'
import type { Paint } from '../../../ui/terminal/palette.ts'
import { counts, hanging, nameOf, type Row, type Shown, type Style, wrappedLine } from './rows.ts'

const TAB = '    '

const visible = (line: string): string => withControlsSpelled(line).replaceAll('\t', TAB)

export function diffRows(review: Shown, style: Style, width: number): Row[] {
  const { bold, dim, yellow } = style.palette
  if (review.edits.length === 0) return [[['No edits recorded.', dim]]]
  const byPath = grouped(review.diffs ?? [], ({ path }) => path)
  const open = new Set(review.uncommitted)
  return review.edits.flatMap((file, index): Row[] => {
    const head = hanging([['── ', dim]], visible(nameOf(file.path, review, style)), width, bold)
    if (file.added !== null) head.at(-1)?.push(['  '], ...counts(file, style.palette))
    if (open.has(file.path)) head.at(-1)?.push(['  uncommitted', yellow])
    const edits = byPath.get(file.path) ?? []
    if (edits.length === 0) head.push([['(the lines were not kept)', yellow]])
    return [...(index > 0 ? [[]] : []), ...head, ...edits.flatMap((edit) => editRows(edit, review, style, width))]
  })
}

export function editRows(
  edit: Omit<Edit, 'call' | 'at'>,
  review: Pick<Shown, 'cwd'>,
  style: Style,
  width: number,
): Row[] {
  const { cyan, dim, green, red, yellow } = style.palette
  const paints: Record<string, Paint> = { '+': green, '-': red, '@': cyan }
  const note = ({ text, isGap }: EditNote): Row[] => hanging([], `(${text})`, width, isGap ? yellow : dim)
  const lines = (edit.diff?.replace(/\n$/, '').split('\n') ?? []).flatMap((line): Row[] => {
    const [sign, paint] = [line.charAt(0), paints[line.charAt(0)]]
    const rows = wrappedLine(visible(line.slice(1)), width - 1)
    // A mark of its own, so that the rest of a long line cannot pass for another line.
    return rows.map(
      (row, index): Row =>
        index === 0
          ? [[sign + row, paint]]
          : [
              ['↪', dim],
              [row, paint],
            ],
    )
  })
  const { before, after } = notesOn(edit, (path) => visible(nameOf(path, review, style)))
  return [...before.flatMap(note), ...lines, ...after.flatMap(note)]
}
