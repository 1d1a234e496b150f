// How the picker paints its rows.
import type { Range } from '../../model/search/snippet.ts'
import type { Paint, Palette } from '../../ui/terminal/palette.ts'
import type { Span } from '../../ui/terminal/spans.ts'

export interface Style {
  palette: Palette
  now: number
  home: string
  /** What the current folder's project is called. */
  project: string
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
