// A table in columns that fit a width, or as a list where they would be too narrow to read.
import { type Align, linesOfRuns, plainRuns, type Run, textOfRuns } from '../markdown/blocks.ts'
import { fitted } from './columns.ts'
import { spaces, widthOfRuns, wrappedRuns } from './runs.ts'

type Cell = Run[]

const GAP = ' │ '
const LEAST_COLUMN = 10
/** Also off a terminal, since one long cell would pad every row. */
const WIDEST = 240
const LABEL_COLUMNS = 24

/** The first row is the head. */
export function tableRows(rows: Cell[][], align: Align[], width: number): Run[][] {
  const natural: number[] = []
  for (const row of rows) {
    for (const [column, cell] of row.entries()) {
      natural[column] = Math.max(natural[column] ?? 1, ...linesOfRuns(cell).map(widthOfRuns))
    }
  }
  const widths = fittedColumns(natural, Math.min(width, WIDEST) - GAP.length * (natural.length - 1))
  if (!widths) return listed(rows)
  const [head = [], ...body] = rows.map((row) => inColumns(row, widths, align))
  const rule = plainRuns(widths.map((each) => '─'.repeat(each)).join('─┼─'), 'faint')
  // Once cells wrap, only a rule tells where a row ends.
  const isRuled = body.some((lines) => lines.length > 1)
  return [...head, rule, ...body.flatMap((lines, index) => (isRuled && index > 0 ? [rule, ...lines] : lines))]
}

/** Narrow columns keep their width, and the others share what is left. */
function fittedColumns(natural: number[], room: number): number[] | undefined {
  const widths = [...natural]
  const narrowestFirst = [...natural.entries()].sort((a, b) => a[1] - b[1])
  let left = room
  for (const [done, [column, wanted]] of narrowestFirst.entries()) {
    const given = Math.min(wanted, Math.floor(left / (natural.length - done)))
    if (given < Math.min(wanted, LEAST_COLUMN)) return undefined
    widths[column] = given
    left -= given
  }
  return widths
}

function inColumns(row: Cell[], widths: number[], align: Align[]): Run[][] {
  const cells = widths.map((width, column) => wrappedRuns(row[column] ?? [], width))
  return Array.from({ length: Math.max(...cells.map(({ length }) => length)) }, (_, line) =>
    widths.flatMap((width, column) => {
      const runs = cells[column]?.[line] ?? []
      const room = width - widthOfRuns(runs)
      const before = { left: 0, center: Math.floor(room / 2), right: room }[align[column] ?? 'left']
      const isLast = column === widths.length - 1
      const gap = column === 0 ? [] : plainRuns(isLast && runs.length === 0 ? GAP.trimEnd() : GAP, 'faint')
      if (isLast && runs.length === 0) return gap
      return [...gap, ...spaces(before), ...runs, ...spaces(isLast ? 0 : room - before)]
    }),
  )
}

function listed([head = [], ...body]: Cell[][]): Run[][] {
  const titles = head.flatMap((cell, column) => [...(column > 0 ? plainRuns(GAP, 'faint') : []), ...cell])
  const labels = head.map((cell) => fitted(textOfRuns(cell).slice(0, 4 * LABEL_COLUMNS), LABEL_COLUMNS))
  const labelled = (cell: Cell, column: number): Run[] =>
    labels[column] ? [...plainRuns(`${labels[column]}: `, 'faint'), ...cell] : cell
  return [titles, ...body.flatMap((row) => [[], ...row.map(labelled)])].flatMap(linesOfRuns)
}
