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

/** `text`, with the ranges painted as matches. */
export function marked(text: string, ranges: Range[], match: Paint, rest?: Paint): Span[] {
  const spans: Span[] = []
  let done = 0
  for (const [start, end] of ranges) {
    if (end <= done || start >= text.length) continue
    spans.push([text.slice(done, start), rest], [text.slice(Math.max(start, done), end), match])
    done = end
  }
  return [...spans, [text.slice(done), rest]]
}
