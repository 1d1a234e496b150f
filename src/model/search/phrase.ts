// Words that must stand together: a phrase in quotes, and a query that was pasted whole.
import type { Entry } from '../fragment.ts'
import { inert } from '../text.ts'
import { escaped } from './named.ts'
import { foldedEntry, type Passage } from './passage.ts'
import { parseQuery, type Term } from './query.ts'
import { asWholeWord, type Range, rangesOf, wordEdges } from './snippet.ts'
import { folded, placesIn } from './words.ts'

/** Where it is in `lower`, which is `text` folded. */
export type Finder = (text: string, lower: string) => Range | undefined

export interface Phrase {
  typed: string
  terms: Term[]
  /** As `highlightsIn` takes it. */
  needle: string
  find: Finder
}

/** A quote inside a word, as in 5", opens nothing. */
const QUOTED = /(?<![a-z\d])["“„]([^"“”„]+)["”“]/gi

/** None where the quotes are a pasted error's own: the name in them may be what differs. */
export function phrasesIn(query: string): Phrase[] {
  const phrases = [...query.matchAll(QUOTED)].flatMap(([, typed = '']) => phraseOf(typed) ?? [])
  if (phrases.length === 0) return []
  const rest = query.replace(QUOTED, ' ').toLowerCase().trim()
  const areNames = phrases.every(({ typed }) => !/\s/.test(typed))
  const isError = /:\s/.test(rest) || (areNames && parseQuery(rest).length >= PASTED_WORDS - 1 && !RECALLED.test(rest))
  return isError ? [] : phrases
}

/** Whole words in their order, whatever the case, the spacing and the punctuation. Undefined if it has no word. */
export function phraseOf(typed: string): Phrase | undefined {
  const terms = parseQuery(typed)
  if (terms.length === 0) return undefined
  const needle = asWholeWord(terms.map(({ text }) => text).join(' '))
  const find: Finder = (text, lower) => rangesOf(needle, lower, wordEdges(text, lower)).next().value
  return { typed: typed.trim(), terms, needle, find }
}

/** So many words, or fewer with marks such as `:` or `/` among them, may have been pasted and not recalled. */
const PASTED_WORDS = 5
const MARK = /[!#$%()*+/:;<=>@[\\\]^`{|}]/
/** People ask so, and programs do not. */
const RECALLED = /^(?:where|when|what|which|who|why|how|the one|that time) /

export const hasMarks = (query: string): boolean => MARK.test(query)

/** For a query that looks pasted, such as an error: finds it however the text is spaced. */
export function pastedFinder(query: string, terms: Term[]): Finder | undefined {
  const text = folded(inert(query).normalize()).trim()
  if (terms.length < 2 || (!hasMarks(text) && (terms.length < PASTED_WORDS || RECALLED.test(text)))) return undefined
  // Shard 3 is not shard 39.
  const [before, after] = [/^\d/.test(text) ? '(?<!\\d)' : '', /\d$/.test(text) ? '(?!\\d)' : '']
  const pattern = new RegExp(before + escaped(text).replace(/\s+/g, '\\s+') + after)
  return (_, lower) => {
    const found = pattern.exec(lower)
    return found ? [found.index, found.index + found[0].length] : undefined
  }
}

/** An entry that has it, of the kinds that are `preferred` if there is one. */
export function passageWith(entries: Entry[], find: Finder, preferred: Entry[0][]): Passage | undefined {
  const having = entries.filter((entry) => find(entry[2], foldedEntry(entry)))
  const entry = preferred.map((wanted) => having.find(([kind]) => kind === wanted)).find(Boolean) ?? having[0]
  const [start, end] = (entry && find(entry[2], foldedEntry(entry))) ?? []
  if (!entry || start === undefined || end === undefined) return undefined
  const text = entry[2].normalize()
  const place = placesIn(text)
  return { kind: entry[0], at: entry[1], text, focus: place(start), range: [place(start), place(end - 1) + 1] }
}
