// A row of the screen is built from painted pieces, so that it can be measured and cut before it is painted.
import type { Range } from '../../model/search/snippet.ts'
import { inertLine } from '../../model/text.ts'
import { fitted, widthOf } from '../../ui/terminal/columns.ts'
import type { Paint, Palette } from '../../ui/terminal/palette.ts'

export type Span = [text: string, paint?: Paint | undefined]

export interface Style {
  palette: Palette
  now: number
  home: string
  /** What the current folder's project is called. */
  project: string
}

export const widthOfSpans = (spans: Span[]): number => spans.reduce((sum, [text]) => sum + widthOf(inertLine(text)), 0)

/** Exactly `width` columns. Every text on the screen passes through here, and is made inert. */
export function rowOf(spans: Span[], width: number, filler: Span = [' ']): string {
  let [row, room] = ['', Math.max(0, width)]
  for (const [given, paint = String] of spans) {
    const whole = inertLine(given)
    const text = fitted(whole, room)
    row += paint(text)
    room -= widthOf(text)
    if (text !== whole) break
  }
  return row + (filler[1] ?? String)(filler[0].repeat(room))
}

/** The stretch of `text` from `from` to `to`, with the ranges painted as matches. */
export function marked(
  text: string,
  ranges: Range[],
  match: Paint,
  rest?: Paint,
  [from, to] = [0, text.length],
): Span[] {
  const spans: Span[] = []
  let done = from
  for (const [start, end] of ranges) {
    if (end <= done || start >= to) continue
    spans.push([text.slice(done, start), rest], [text.slice(Math.max(start, done), Math.min(end, to)), match])
    done = Math.min(end, to)
  }
  return [...spans, [text.slice(done, to), rest]]
}

export function fromHome(path: string, home: string): string {
  return path === home || path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path
}
