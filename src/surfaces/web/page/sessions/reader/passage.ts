// From a result's snippet to the match in the session that it showed.
import { likestTo, quotedMessage } from '../../../../../model/search/quoted.ts'
import type { Message } from '../../../../../model/session.ts'
import type { Landing } from '../landing.ts'
import { type Finder, type Match, nextMatch } from './matches.ts'

/** Undefined if only the heading matched. An `nth` of -1 says that what matched is not shown, like a link's address. */
export function passageOf(messages: Message[], finder: Finder, landing: Landing): Match | undefined {
  const { snippet, matchedIn } = landing
  if (!snippet || !matchedIn || matchedIn === 'heading') return undefined
  const index = quotedMessage(messages, landing) ?? -1
  const message = messages[index]
  if (!message) return nextMatch(messages, finder, { index: 0, nth: -1 }, 1)
  return { index, nth: likestTo(snippet, finder.textsOf(message), finder.find) }
}
