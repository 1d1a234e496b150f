// What `status` prints.
import type { Status } from '../../../engine/api.ts'
import { noneOpen, warningLines } from '../../../model/errors.ts'
import { widthOf } from '../../../ui/terminal/columns.ts'
import { tally } from '../../../ui/terminal/counts.ts'
import { groupPaint } from '../../../ui/terminal/palette.ts'
import { fittedLine, lineOf, type Span, widthOfSpans } from '../../../ui/terminal/spans.ts'
import { type RowStyle, statusRows } from '../../../ui/terminal/status-rows.ts'

export function statusTable({ sessions, counts, warnings }: Status, now: number, style: RowStyle): string[] {
  if (sessions.length === 0) return [`${noneOpen(warningLines(warnings))}. \`perch find\` lists past ones.`]
  const lines = statusRows(sessions, now, style).flatMap(({ head, below }) => [
    fittedLine(head, style.width),
    // Evidence is for reading whole, so it is left to wrap.
    ...below.map(({ spans, isEvidence }) => (isEvidence ? lineOf(spans) : fittedLine(spans, style.width))),
  ])
  return [...lines, '', ...Object.keys(counts).flatMap((client) => totals(client, sessions, style))]
}

/** On more than one line, where one is too short. */
function totals(client: string, sessions: Status['sessions'], { palette, width }: RowStyle): string[] {
  const counts = tally(sessions.filter((session) => session.client === client))
  const lines: Span[][] = counts.length > 0 ? [[[client, palette.magenta], [':']]] : []
  for (const [index, { group, words, reasons }] of counts.entries()) {
    const comma = index < counts.length - 1 ? ',' : ''
    if (widthOfSpans(lines.at(-1) ?? []) + widthOf(` ${words}${reasons}${comma}`) > width) lines.push([[' ']])
    lines.at(-1)?.push([' '], [words + reasons, groupPaint(group, palette)], [comma])
  }
  return lines.map((spans) => fittedLine(spans, width))
}
