// The review without its diffs: a head, and sections that share the screen's rows.
import { fromHome } from '../../../model/paths.ts'
import { clientWithLabel } from '../../../model/session.ts'
import { GONE_MARK, stateLabel } from '../../../model/state-words.ts'
import { momentOf } from '../../../model/time.ts'
import { type Paint, statePaint } from '../../../ui/terminal/palette.ts'
import { type Span, widthOfSpans } from '../../../ui/terminal/spans.ts'
import { checks } from './checks.ts'
import { cutRow, fittedEnd, type Row, type Shown, type Style } from './rows.ts'
import { alarms, files, results, type Section, words } from './sections.ts'

const LABEL_COLUMNS = 10
const MIN_FOLDER_COLUMNS = 18
/** Enough to name it. Some clients' ids begin with the time. */
const ID_CHARS = 13
const SEPARATOR = ' · '

/** With no `height`, nothing is folded. */
export interface Room {
  width: number
  height?: number
}

export function summaryRows(review: Shown, style: Style, { width, height = Number.POSITIVE_INFINITY }: Room): Row[] {
  const context = { ...style, width: Math.max(1, width - LABEL_COLUMNS), now: Date.now() }
  const groups = [
    alarms(review, context),
    words(review, context),
    [checks(review, context), files(review, context), ...results(review, context)],
  ]
    .map((group) => group.filter(({ whole }) => whole.length > 0))
    .filter((group) => group.length > 0)
  const head = headRows(review, style, width)
  const sections = groups.flat()
  // Blank rows between the groups, unless they would leave a section fewer than two.
  const wanted = sections.reduce((sum, { whole }) => sum + Math.min(whole.length, 2), 0)
  const gaps = head.length + groups.length + wanted <= height ? groups.length : 0
  const shares = sharesOf(sections, height - head.length - gaps)
  const body = groups.flatMap((group) => [
    ...(gaps > 0 ? [[]] : []),
    ...group.flatMap((section) => labelled(section, shares.get(section) ?? [], style)),
  ])
  return [...head, ...body].map((row) => cutRow(row, width))
}

/** Short of room, the time goes first, then the start of the folder, then the end of the branch. */
export function headRows(review: Shown, { palette, home }: Style, width: number): Row[] {
  const { bold, dim, cyan, green, magenta, yellow } = palette
  const { title, id, cwd, branch, updatedAt } = review
  const part = (text: string | null, paint: Paint): Row =>
    text
      ? [
          [SEPARATOR, dim],
          [text, paint],
        ]
      : []
  const lead: Row = [
    [stateLabel(review), statePaint(review, palette)],
    ...part(review.sourceGone ? GONE_MARK : null, yellow),
    ...part(clientWithLabel(review), magenta),
  ]
  const room = width - widthOfSpans([...lead, ...part(branch, green)]) - SEPARATOR.length
  const folder = cwd && fittedEnd(fromHome(cwd, home), Math.max(MIN_FOLDER_COLUMNS, room))
  const facts = [...lead, ...part(folder, cyan), ...part(branch, green)]
  const timed = [...facts, ...part(momentOf(updatedAt), dim)]
  const name: Row = [[`  ${id.slice(0, ID_CHARS)}`, dim]]
  return [
    [...cutRow([[title ?? '(no prompt yet)', bold]], width - widthOfSpans(name)), ...name],
    widthOfSpans(timed) <= width ? timed : facts,
  ]
}

/** Each section gets a row. Each further one goes to the section that has the fewest for its weight, and can use it. */
function sharesOf(sections: Section[], height: number): Map<Section, Row[]> {
  if (sections.reduce((sum, { whole }) => sum + whole.length, 0) <= height) {
    return new Map(sections.map((section) => [section, section.whole]))
  }
  const rowsOf = ({ whole, folded }: Section, count: number): Row[] => (whole.length <= count ? whole : folded(count))
  const shares = sections.map((section) => ({ section, offered: 1, rows: rowsOf(section, 1) }))
  for (;;) {
    const spare = height - shares.reduce((sum, { rows }) => sum + rows.length, 0)
    // A section may leave an offer unused, as when its next item needs two rows.
    const [next] = shares
      .filter(({ section, offered, rows }) => offered < section.whole.length && offered - rows.length < spare)
      .sort((a, b) => a.offered / a.section.weight - b.offered / b.section.weight)
    if (!next) return new Map(shares.map(({ section, rows }) => [section, rows]))
    next.rows = rowsOf(next.section, ++next.offered)
  }
}

function labelled({ label, paint }: Section, rows: Row[], { palette }: Style): Row[] {
  const indent: Span = [' '.repeat(LABEL_COLUMNS)]
  return rows.map((row, index) => {
    if (index === 0) return [[label.padEnd(LABEL_COLUMNS), paint ?? palette.dim], ...row]
    return row.some(([text]) => text) ? [indent, ...row] : []
  })
}
