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

/** A needle matches the start of any word, unless it ends in a space: "ran " is not in "random". */
export const asWholeWord = (word: string): string => `${word} `

const isAlphanumeric = (code: number): boolean => (code >= 97 && code <= 122) || (code >= 48 && code <= 57)

/** Tells whether a word, or a part of an identifier, begins or ends at a place in `lower`, which is `text` folded. */
export function wordEdges(text: string, lower: string): (at: number) => boolean {
  let whole: string | undefined
  let place: ((at: number) => number) | undefined
  return (at) => {
    if (!isAlphanumeric(lower.charCodeAt(at - 1)) || !isAlphanumeric(lower.charCodeAt(at))) return true
    whole ??= text.normalize()
    place ??= placesIn(whole)
    // As in loadConfig and HTTPConfig, and not inside HTTP.
    return /^(?:[a-z\d][A-Z]|[A-Z]{2}[a-z])/.test(whole.slice(place(at - 1), place(at) + 2))
  }
}

/** Where the needles are in `text`, with ranges that touch joined. */
export function highlightsIn(text: string, needles: string[]): Range[] {
  const lower = folded(text)
  const [place, isEdge] = [placesIn(text), wordEdges(text, lower)]
  const found: Range[] = []
  for (const needle of needles) {
    const word = needle.trimEnd()
    for (let at = word ? lower.indexOf(word) : -1; at >= 0; at = lower.indexOf(word, at + 1)) {
      const end = at + word.length
      if (isEdge(at) && (word === needle || isEdge(end))) found.push([place(at), place(end - 1) + 1])
    }
  }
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
