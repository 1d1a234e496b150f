// A row of the screen is built from painted pieces, so that it can be measured and cut before it is painted.
import type { Range } from '../../model/search/snippet.ts'
import { inertLine } from '../../model/text.ts'
import { fitted, graphemes, widthOf } from './columns.ts'
import type { Paint } from './palette.ts'

export type Span = [text: string, paint?: Paint | undefined]

export const widthOfSpans = (spans: Span[]): number => spans.reduce((sum, [text]) => sum + widthOf(inertLine(text)), 0)

/** Every text on the screen passes through here, and is made inert. Also gives the columns that are left. */
function painted(spans: Span[], width: number): [string, number] {
  let [row, room] = ['', Math.max(0, width)]
  for (const [given, paint = String] of spans) {
    const whole = inertLine(given)
    const text = fitted(whole, room)
    row += paint(text)
    if (Number.isFinite(room)) room -= widthOf(text)
    if (text !== whole) break
  }
  return [row, room]
}

/** Exactly `width` columns. */
export function rowOf(spans: Span[], width: number, filler: Span = [' ']): string {
  const [row, room] = painted(spans, width)
  return row + (filler[1] ?? String)(filler[0].repeat(room))
}

/** As a line to print, of at most `width` columns. */
export const fittedLine = (spans: Span[], width: number): string => painted(spans, width)[0]

/** As a line to print, however wide. */
export const lineOf = (spans: Span[]): string => fittedLine(spans, Number.POSITIVE_INFINITY)

/** A hint is a key and what it does, as in `esc back`. */
export const hintSpans = (hint: string, dim: Paint): Span[] => [
  [`  ${hint.replace(/ .*/, '')}`],
  [hint.replace(/^\S+/, ''), dim],
]

/** Those that fit. The last one leads out, or to the rest, so it stays. */
export function hintRow(hints: string[], width: number, dim: Paint): string {
  const kept = hints.map((hint) => hintSpans(hint, dim))
  while (kept.length > 1 && widthOfSpans(kept.flat()) > width) kept.splice(-2, 1)
  return rowOf(kept.flat(), width)
}

/** The stretches of `text` that fill a row each. */
export function wrapped(text: string, width: number): Range[] {
  const rows: Range[] = []
  let [start, at, used, afterSpace] = [0, 0, 0, 0]
  for (const grapheme of graphemes(text)) {
    const cells = grapheme.length === 1 && grapheme <= '~' ? 1 : widthOf(grapheme)
    while (used + cells > width && at > start && grapheme !== ' ') {
      const end = afterSpace > start && cells === 1 ? afterSpace : at
      rows.push([start, end])
      used = widthOf(text.slice(end, at))
      start = end
    }
    used += cells
    at += grapheme.length
    if (grapheme === ' ') afterSpace = at
  }
  return [...rows, [start, text.length]]
}
