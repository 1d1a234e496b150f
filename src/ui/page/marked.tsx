import type { Range } from '../../model/search/snippet.ts'

/** `ranges` are in order and do not overlap. */
export function Marked({ text, ranges }: { text: string; ranges: Range[] }) {
  const pieces = ranges.flatMap(([start, end], index) => [
    text.slice(ranges[index - 1]?.[1] ?? 0, start),
    <mark key={start}>{text.slice(start, end)}</mark>,
  ])
  return <>{[...pieces, text.slice(ranges.at(-1)?.[1] ?? 0)]}</>
}
