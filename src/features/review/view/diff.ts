// A session's edits by file, each file's in the order in which it made them.
import { grouped } from '../../../model/conversation/item.ts'
import { LIMITS } from '../../../model/limits.ts'
import type { Edit } from '../../../model/work/work.ts'
import type { Paint } from '../../../ui/terminal/palette.ts'
import { withControlsSpelled } from '../controls.ts'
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

function editRows(edit: Edit, review: Shown, style: Style, width: number): Row[] {
  const { cyan, dim, green, red, yellow } = style.palette
  const { diff, added, movedFrom, isDeleted, isWhole, isCut, how } = edit
  const paints: Record<string, Paint> = { '+': green, '-': red, '@': cyan }
  const note = (text: string | false | null, paint = dim): Row[] => (text ? hanging([], `(${text})`, width, paint) : [])
  const lines = (diff?.replace(/\n$/, '').split('\n') ?? []).flatMap((line): Row[] => {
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
  const isUnknown = diff === null && added === null && !isDeleted && !movedFrom
  return [
    ...note(movedFrom && `moved from ${visible(nameOf(movedFrom, review, style))}`),
    ...note(isWhole && diff !== null && 'the whole file, as written'),
    ...note(
      isUnknown &&
        (how === 'shell'
          ? 'changed by a shell command: the lines are not known'
          : 'its client did not record the lines'),
      yellow,
    ),
    ...note(diff === null && added !== null && 'the lines are withheld: this is a file of secrets', yellow),
    ...lines,
    ...note(isCut && `cut: only the first ${LIMITS.editChars / 1024} KiB of an edit are kept`, yellow),
    ...note(isDeleted && 'deleted'),
  ]
}
