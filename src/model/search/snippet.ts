// Where a query's words are in a text, and the line of it that a result shows.
import { inert } from '../text.ts'
import { folded, isUnspaced, placesIn } from './words.ts'

export type Range = [start: number, end: number]

export interface Snippet {
  text: string
  highlights: Range[]
}

const SNIPPET_CHARS = 160
const LEAD_CHARS = 40

/** A needle is a word or several. Its last may be a start, unless a space follows: "ran " is not in "random". */
export const asWholeWord = (word: string): string => `${word} `

const isAlphanumeric = (code: number): boolean => (code >= 97 && code <= 122) || (code >= 48 && code <= 57)
const isCapital = (code: number): boolean => code >= 65 && code <= 90

/** Tells whether a word, or a part of an identifier, begins or ends at a place in `lower`, which is `text` folded. */
export function wordEdges(text: string, lower: string): (at: number) => boolean {
  let whole: string | undefined
  let place: ((at: number) => number) | undefined
  return (at) => {
    if (!isAlphanumeric(lower.charCodeAt(at - 1)) || !isAlphanumeric(lower.charCodeAt(at))) return true
    whole ??= text.normalize()
    place ??= placesIn(whole)
    // As in loadConfig and HTTPConfig, and not inside HTTP.
    const [before, own] = [place(at - 1), place(at)]
    return isCapital(whole.charCodeAt(own)) && /^(?:[a-z\d][A-Z]|[A-Z]{2}[a-z])/.test(whole.slice(before, own + 2))
  }
}

/** What may stand between two words of a needle: spaces, and the marks of the scripts that have them. */
const BETWEEN_WORDS = /[^a-z\d\u00c0-\u1fff\u3005\u3041-\ufaff]/

/** Where a needle is in `lower`, which is a text folded. `isEdge` is its `wordEdges`. */
export function* rangesOf(needle: string, lower: string, isEdge: (at: number) => boolean): Generator<Range> {
  const [first, ...others] = needle.trim().split(/\s+/)
  if (!first) return
  for (let start = lower.indexOf(first); start >= 0; start = lower.indexOf(first, start + 1)) {
    let end = start + first.length
    const follows = (word: string): boolean => {
      if (!isEdge(end)) return false
      while (!lower.startsWith(word, end)) if (!BETWEEN_WORDS.test(lower.charAt(end++))) return false
      end += word.length
      return true
    }
    if (isEdge(start) && others.every(follows) && (!needle.endsWith(' ') || isEdge(end))) yield [start, end]
  }
}

/** Where the needles are in `text`, with ranges that touch joined. */
export function highlightsIn(text: string, needles: string[]): Range[] {
  const lower = folded(text)
  const [place, isEdge] = [placesIn(text), wordEdges(text, lower)]
  const found = needles.flatMap((needle) =>
    Array.from(rangesOf(needle, lower, isEdge), ([start, end]): Range => [place(start), place(end - 1) + 1]),
  )
  const joined: Range[] = []
  for (const range of found.sort((a, b) => a[0] - b[0])) {
    const last = joined.at(-1)
    if (last && range[0] <= last[1]) last[1] = Math.max(last[1], range[1])
    else joined.push(range)
  }
  return joined
}

/** One line of `passage`, which begins a little before `range` and highlights it. */
export function snippetAround(passage: string, [start, end]: Range): Snippet {
  const flat = (text: string): string => inert(text).replace(/\s+/g, ' ')
  const match = flat(passage.slice(start, end))
  const space = (index: number): string => (match.at(index) === ' ' ? ' ' : '')
  const lead = flat(passage.slice(0, start) + space(0)).trimStart()
  const line = (lead + match.trim() + flat(space(-1) + passage.slice(end))).trimEnd()
  const { text, from, to } = cutAround(line, lead.length)
  const shift = from > 0 ? 1 - from : 0
  const range: Range = [lead.length + shift, Math.min(lead.length + match.trim().length, to) + shift]
  return { text, highlights: range[1] > range[0] ? [range] : [] }
}

/** One line of `passage`, which begins a little before `focus`, or else before the first of the needles. */
export function snippetOf(passage: string, needles: string[], focus?: number): Snippet {
  const start = focus ?? highlightsIn(passage, needles)[0]?.[0] ?? 0
  const { text } = snippetAround(passage, [start, start])
  return { text, highlights: highlightsIn(text, needles) }
}

/** `text` is the line between `from` and `to`, with an ellipsis at each end that is cut. */
function cutAround(line: string, focus: number): { text: string; from: number; to: number } {
  const lead = isUnspaced(line.charAt(focus)) ? LEAD_CHARS / 2 : LEAD_CHARS
  const space = line.indexOf(' ', focus - lead)
  const start = focus <= lead ? 0 : space >= 0 && space < focus ? space + 1 : focus - lead
  const splitsPair = (at: number): number => Number(/[\udc00-\udfff]/.test(line.charAt(at)))
  const [from, to] = [start + splitsPair(start), start + SNIPPET_CHARS - splitsPair(start + SNIPPET_CHARS)]
  return { text: `${from > 0 ? '…' : ''}${line.slice(from, to)}${to < line.length ? '…' : ''}`, from, to }
}
