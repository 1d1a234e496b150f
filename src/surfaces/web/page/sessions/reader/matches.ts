// Finding within a session. Matches are counted in the text as it is shown, so each one can be reached and seen.
import { escaped } from '../../../../../model/search/named.ts'
import { lettersOf } from '../../../../../model/search/quoted.ts'
import { highlightsIn, type Range } from '../../../../../model/search/snippet.ts'
import { folded, placesIn } from '../../../../../model/search/words.ts'
import type { Message } from '../../../../../model/session.ts'
import type { Find } from '../../../../../ui/markdown/blocks.ts'
import { perMessage } from './per-message.ts'

/** Every text of a message that is given to a `Find` as it is drawn, in that order. */
export type TextsOf = (message: Message, find: Find) => string[]

export interface Finder {
  find: Find
  /** It looks through diffs and whole outputs too. */
  findsAll: boolean
  textsOf(message: Message): string[]
  countIn(message: Message): number
}

/** The `nth` match, from 0, in the message at `index`. */
export interface Match {
  index: number
  nth: number
}

/** A link's target, a footnote's label and an entity are letters that are not shown as written. */
const HIDES_LETTERS = /\][([:]|\[\^|&#?\w+;/

const lettersOfReply = perMessage(({ text }) => (HIDES_LETTERS.test(text) ? false : lettersOf(text)))

/** What has been read of a message besides itself. Its matches are counted again when that changes. */
type ReadOf = (message: Message) => unknown

function finderOf(find: Find, sought: string[], textsOf: TextsOf, readOf?: ReadOf): Finder {
  const letters = sought.map(lettersOf)
  // Parsing every reply of a long session takes seconds.
  const mayMatch = (message: Message): boolean => {
    const all = message.kind === 'reply' && lettersOfReply(message)
    return all === false || letters.some((each) => all.includes(each))
  }
  const countIn = perMessage(
    (message) => (mayMatch(message) ? textsOf(message, find).reduce((count, text) => count + find(text).length, 0) : 0),
    readOf,
  )
  return { find, findsAll: !!readOf, textsOf: (message) => textsOf(message, find), countIn }
}

/** For the words of a search. */
export function wordFinder(needles: string[], textsOf: TextsOf): Finder {
  return finderOf((text) => highlightsIn(text, needles), needles, textsOf)
}

/** For text as it was typed, in any case and with or without accents. A space stands for any run of white space. */
export function textFinder(typed: string, textsOf: TextsOf, readOf: ReadOf = () => undefined): Finder {
  const sought = folded(typed)
  // Otherwise it is tried from each space of a long run.
  const start = /^\s/.test(sought) ? '(?<!\\s)' : ''
  const pattern = new RegExp(start + escaped(sought).replace(/\s+/g, '\\s+'), 'g')
  function find(text: string): Range[] {
    const found = sought ? [...folded(text).matchAll(pattern)] : []
    if (found.length === 0) return []
    const place = placesIn(text)
    const ranges: Range[] = []
    for (const { index, 0: match } of found) {
      // Both halves of ß are in one letter.
      if (place(index) >= (ranges.at(-1)?.[1] ?? 0)) ranges.push([place(index), place(index + match.length - 1) + 1])
    }
    return ranges
  }
  return finderOf(find, [typed], textsOf, readOf)
}

/** The match after `from`, or before it, going round at the ends. An `nth` of -1 is the start of its message. */
export function nextMatch(messages: Message[], finder: Finder, from: Match, step: 1 | -1): Match | undefined {
  for (let moved = 0; moved <= messages.length; moved++) {
    const index = (from.index + moved * step + messages.length) % messages.length
    const message = messages[index]
    const count = message ? finder.countIn(message) : 0
    const nth = moved === 0 ? from.nth + step : step > 0 ? 0 : count - 1
    if (nth >= 0 && nth < count) return { index, nth }
  }
  return undefined
}

export const matchesText = (count: number): string => `${count || 'No'} ${count === 1 ? 'match' : 'matches'}`
