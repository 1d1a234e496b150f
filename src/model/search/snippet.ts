// Finds where a query's words are in a text, to show them and to reward a session that has them together.
import type { Entry, EntryKind } from '../fragment.ts'
import { inert, oneLine } from '../text.ts'
import type { Term } from './query.ts'
import { folded, isUnspaced, placesIn } from './words.ts'

export type Range = [start: number, end: number]

export interface Snippet {
  text: string
  highlights: Range[]
}

export interface Passage {
  kind: EntryKind
  at: number
  text: string
  /** A factor for the session's score: above 1 when the words stand together. */
  closeness: number
  /** Where it has the whole of a pasted query. */
  range?: Range
}

const SNIPPET_CHARS = 160
const LEAD_CHARS = 40
const AS_PHRASE = 1.6
const IN_ONE_MESSAGE = 1.15
/** Enough for an error that was only printed to pass the same words, scattered over what was said. */
const AS_PASTED = 6
/** Of two texts that match as well, the one to show. */
const KIND_MERIT: Partial<Record<EntryKind, number>> = { prompt: 0.5, output: -0.25 }

/** The picker reads the same entries again at each key. */
const foldedEntries = new WeakMap<Entry, string>()

function foldedEntry(entry: Entry): string {
  let lower = foldedEntries.get(entry)
  if (lower === undefined) {
    lower = folded(entry[2].normalize())
    foldedEntries.set(entry, lower)
  }
  return lower
}

/** Where the needles begin a word, or a part of an identifier. `lower` is the text, folded. */
function* matchesIn(text: string, lower: string, needles: string[]): Generator<Range> {
  const place = placesIn(text)
  for (const needle of needles) {
    for (let at = lower.indexOf(needle); at >= 0; at = lower.indexOf(needle, at + 1)) {
      const isInsideWord = /[a-z\d]/.test(lower.charAt(at - 1)) && !/[A-Z]/.test(text.charAt(place(at)))
      if (!isInsideWord || isUnspaced(needle)) yield [place(at), place(at + needle.length - 1) + 1]
    }
  }
}

/** Where the needles are in `text`, with ranges that touch joined. */
export function highlightsIn(text: string, needles: string[]): Range[] {
  const found = [...matchesIn(text, folded(text), needles)]
  const joined: Range[] = []
  for (const range of found.sort((a, b) => a[0] - b[0])) {
    const last = joined.at(-1)
    if (last && range[0] <= last[1]) last[1] = Math.max(last[1], range[1])
    else joined.push(range)
  }
  return joined
}

/** The message that answers the query best, or undefined when none has any of its words. */
export function bestPassage(entries: Entry[], terms: Term[], needles: string[]): Passage | undefined {
  // Terms are letters and digits only, so they are safe in a pattern.
  const phrase = new RegExp(terms.map(({ text }) => text).join('[^a-z\\d]{0,3}'))
  const isSeveral = terms.length > 1 || (terms[0]?.variants[0]?.words.length ?? 0) > 1
  let best: (Passage & { merit: number }) | undefined
  for (const entry of entries) {
    if (best?.merit === needles.length + 1.5) break
    const kind = entry[0]
    const lower = foldedEntry(entry)
    const present = needles.filter((needle) => lower.includes(needle))
    if (present.length === 0 || present.length + 1.5 < (best?.merit ?? 0)) continue
    const isPhrase = phrase.test(lower)
    const merit = present.length + (isPhrase ? 1 : 0) + (KIND_MERIT[kind] ?? 0)
    if (merit <= (best?.merit ?? 0)) continue
    const text = entry[2].normalize()
    if (matchesIn(text, lower, present).next().done) continue
    const together = isPhrase ? AS_PHRASE : terms.every((term) => lower.includes(term.text)) ? IN_ONE_MESSAGE : 1
    best = { kind, at: entry[1], text, merit, closeness: isSeveral ? together : 1 }
  }
  return best
}

/** The text that has a pasted query whole: see `pastedPattern`. Where a command printed it, that is the one to show. */
export function pastedPassage(entries: Entry[], pattern: RegExp): Passage | undefined {
  const having = entries.filter((entry) => pattern.test(foldedEntry(entry)))
  const entry = having.find(([kind]) => kind === 'output') ?? having.find(([kind]) => kind === 'prompt') ?? having[0]
  const found = entry && pattern.exec(foldedEntry(entry))
  if (!found) return undefined
  const text = entry[2].normalize()
  const place = placesIn(text)
  const range: Range = [place(found.index), place(found.index + found[0].length - 1) + 1]
  return { kind: entry[0], at: entry[1], text, closeness: AS_PASTED, range }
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

/** One line of `passage`, around the place where most of the needles are. */
export function snippetOf(passage: string, needles: string[]): Snippet {
  const line = oneLine(inert(passage))
  const ranges = highlightsIn(line, needles).slice(0, 200)
  const variety = ([from]: Range): number => {
    const near = ranges.filter(([start, end]) => start >= from && end <= from + SNIPPET_CHARS - 2 * LEAD_CHARS)
    return [...new Set(near.map((range) => line.slice(...range).toLowerCase()))].join('').length
  }
  const varieties = ranges.map(variety)
  const focus = ranges[varieties.indexOf(Math.max(...varieties))]?.[0] ?? 0
  const { text } = cutAround(line, focus)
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
