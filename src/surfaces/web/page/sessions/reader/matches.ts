// Finding within a session. Matches are counted in the text as it is shown, so each one can be reached and seen.
import { lettersOf } from '../../../../../model/search/quoted.ts'
import { highlightsIn, type Range } from '../../../../../model/search/snippet.ts'
import { folded, placesIn } from '../../../../../model/search/words.ts'
import type { Message } from '../../../../../model/session.ts'
import { perMessage } from './per-message.ts'

export type Find = (text: string) => Range[]
/** Every text of a message that is given to a `Find` as it is drawn, in that order. */
export type TextsOf = (message: Message) => string[]

export interface Finder {
  find: Find
  textsOf: TextsOf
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

function finderOf(find: Find, sought: string[], textsOf: TextsOf): Finder {
  const letters = sought.map(lettersOf)
  // Parsing every reply of a long session takes seconds.
  const mayMatch = (message: Message): boolean => {
    const all = message.kind === 'reply' && lettersOfReply(message)
    return all === false || letters.some((each) => all.includes(each))
  }
  const countIn = perMessage((message) =>
    mayMatch(message) ? textsOf(message).reduce((count, text) => count + find(text).length, 0) : 0,
  )
  return { find, textsOf, countIn }
}

/** For the words of a search. */
export function wordFinder(needles: string[], textsOf: TextsOf): Finder {
  return finderOf((text) => highlightsIn(text, needles), needles, textsOf)
}

/** For text as it was typed, in any case and with or without accents. A space stands for a line break too. */
export function textFinder(typed: string, textsOf: TextsOf): Finder {
  const spelled = (text: string): string => folded(text).replace(/\s/g, ' ')
  const sought = spelled(typed)
  function find(text: string): Range[] {
    const lower = spelled(text)
    if (!sought || !lower.includes(sought)) return []
    const place = placesIn(text)
    const ranges: Range[] = []
    for (let at = lower.indexOf(sought); at >= 0; at = lower.indexOf(sought, at + sought.length)) {
      // Both halves of ß are in one letter.
      if (place(at) >= (ranges.at(-1)?.[1] ?? 0)) ranges.push([place(at), place(at + sought.length - 1) + 1])
    }
    return ranges
  }
  return finderOf(find, [typed], textsOf)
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
