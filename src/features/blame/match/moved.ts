// Finds the lines that a revision adds to one file in what was removed from another.
import { type Hunk, isDistinctive, type Line, type Place } from './hunks.ts'
import { addTo } from './written.ts'

/** Less is taken for chance, unless it is all that was removed there. Git's own test for a move asks for as much. */
const MIN_MOVED_CHARS = 20
/** A line that repeats more often than this is reached from its neighbours. */
const MAX_REPEATS = 16

interface Removal<Source> extends Place {
  source: Source
}

/** The distinctive lines that were removed, by their keys. */
export function removalsIn<Source extends { hunks: Hunk[] }>(sources: Source[]): Map<string, Removal<Source>[]> {
  const removals = new Map<string, Removal<Source>[]>()
  for (const source of sources) {
    // What it adds again has stayed in its file.
    const stayed = new Set(
      source.hunks.flatMap(({ after }) => after.flatMap((line) => (line.isChanged ? line.key : []))),
    )
    for (const { before: lines } of source.hunks) {
      lines.forEach((line, index) => {
        if (!line.isChanged || stayed.has(line.key) || !isDistinctive(line)) return
        if (removals.get(line.key)?.at(-MAX_REPEATS)?.source !== source)
          addTo(removals, line.key, { source, lines, index })
      })
    }
  }
  return removals
}

/** Each of `after` that is in a run of lines which a source removed, with that source. */
export function movedLines<Source>(after: Line[], removals: Map<string, Removal<Source>[]>): [index: number, Source][] {
  const moved: [number, Source][] = []
  const ends = new Map<Source, number>()
  after.forEach(({ key, isChanged }, at) => {
    for (const { source, lines, index } of (isChanged && removals.get(key)) || []) {
      if ((ends.get(source) ?? 0) > at) continue
      const theirs = (place: number): Line | undefined => lines[place + index - at]
      // Past the removed lines too, since a diff may take a neighbour's closing brace for the block's.
      const agree = (place: number): boolean => (after[place]?.key ?? '') === theirs(place)?.key
      let [start, end] = [at, at + 1]
      while (agree(start - 1)) start--
      while (agree(end)) end++
      const chars = after.slice(start, end).reduce((sum, line) => sum + line.key.length, 0)
      if (chars < MIN_MOVED_CHARS && (theirs(start - 1)?.isChanged || theirs(end)?.isChanged)) continue
      ends.set(source, end)
      for (let place = start; place < end; place++) moved.push([place, source])
    }
  })
  return moved
}
