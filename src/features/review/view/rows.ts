// What the review's views are made of: rows of painted text, which become inert when they are drawn.
import { fromHome, shortened } from '../../../model/paths.ts'
import type { OpenSession } from '../../../model/session.ts'
import { inertLine } from '../../../model/text.ts'
import type { EditedFile } from '../../../model/work/work.ts'
import { fitted, graphemes, widthOf } from '../../../ui/terminal/columns.ts'
import type { Paint, Palette } from '../../../ui/terminal/palette.ts'
import { type Span, widthOfSpans, wrapped } from '../../../ui/terminal/spans.ts'
import type { Review } from '../review.ts'

export type Row = Span[]

/** A caller that has the open session adds what only that tells. */
export type Shown = Review & Partial<Pick<OpenSession, 'evidence' | 'asks'>>

export interface Style {
  palette: Palette
  home: string
}

const MIN_COLUMNS = 10

/** One line of text, on as many rows as it takes. */
export function wrappedLine(text: string, width: number): string[] {
  const line = inertLine(text)
  if (2 * line.length <= width || widthOf(line) <= width) return [line]
  return wrapped(line, Math.max(MIN_COLUMNS, width)).map((range) => line.slice(...range).trimEnd())
}

/** `text` after `lead`, and wrapped under its own start. */
export function hanging(lead: Span[], text: string, width: number, paint?: Paint): Row[] {
  const indent = widthOfSpans(lead)
  return wrappedLine(text, width - indent).map((line, index) => [
    ...(index === 0 ? lead : [[' '.repeat(indent)] as Span]),
    [line, paint],
  ])
}

/** At most `width` columns. */
export function cutRow(row: Row, width: number): Row {
  const kept: Row = []
  let room = width
  for (const [given, paint] of row) {
    const whole = inertLine(given)
    const text = fitted(whole, room)
    kept.push([text, paint])
    room -= widthOf(text)
    if (text !== whole) break
  }
  return kept
}

/** For a path, whose end tells the most. */
export function fittedEnd(text: string, width: number): string {
  const line = inertLine(text)
  if (widthOf(line) <= width) return line
  let kept = ''
  for (const grapheme of graphemes(line).reverse()) {
    if (widthOf(grapheme + kept) >= Math.max(MIN_COLUMNS, width)) break
    kept = grapheme + kept
  }
  // From a separator, unless that leaves too little.
  const start = kept.search(/[\\/]/)
  return `…${start > 0 && start < kept.length / 2 ? kept.slice(start) : kept}`
}

export function nameOf(path: string, { cwd }: Pick<Review, 'cwd'>, { home }: Style): string {
  return fromHome(shortened(cwd, path), home)
}

/** `+12 -3`, or `?` where the record does not have the lines. */
export function counts({ added, removed }: Pick<EditedFile, 'added' | 'removed'>, palette: Palette): Span[] {
  const { dim, green, red } = palette
  return added === null
    ? [['?', dim]]
    : [[`+${added}`, added ? green : dim], [' '], [`-${removed ?? 0}`, removed ? red : dim]]
}
