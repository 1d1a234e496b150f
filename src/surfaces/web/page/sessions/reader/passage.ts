// From a result's snippet to the place in the session that it was cut from.
import { lettersOf, likestTo } from '../../../../../model/search/quoted.ts'
import type { Message } from '../../../../../model/session.ts'
import type { Landing } from '../landing.ts'
import { type Finder, type Match, nextMatch } from './matches.ts'

/** Undefined if only the heading matched. An `nth` of -1 says that what matched is not shown, like a link's target. */
export function passageOf(messages: Message[], finder: Finder, landing: Landing): Match | undefined {
  const { snippet, matchedIn, matchedAt } = landing
  if (!snippet || !matchedIn || matchedIn === 'heading') return undefined
  const kind = matchedIn === 'output' ? 'command' : matchedIn
  const candidates = messages
    .map((message, index) => ({ message, index, distance: matchedAt ? Math.abs(message.at - matchedAt) : 0 }))
    .filter(({ message }) => message.kind === kind)
    .sort((a, b) => a.distance - b.distance)
  const quoted = lettersOf(snippet)
  const sourceOf = ({ text, output }: Message): string => (matchedIn === 'output' ? (output ?? '') : text)
  const found =
    candidates.find(({ message }) => lettersOf(sourceOf(message).normalize()).includes(quoted)) ??
    candidates.find(({ message }) => finder.countIn(message) > 0)
  if (!found) return nextMatch(messages, finder, { index: 0, nth: -1 }, 1)
  return { index: found.index, nth: likestTo(snippet, finder.textsOf(found.message), finder.find) }
}
