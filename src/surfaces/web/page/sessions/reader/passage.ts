// From a result's snippet to the place in the session that it was cut from.
import type { Message } from '../../../../../model/session.ts'
import type { Landing } from '../landing.ts'
import { type Finder, lettersOf, type Match, nextMatch } from './matches.ts'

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
  return { index: found.index, nth: matchQuoted(found.message, finder, snippet) }
}

/** Of the matches in a message, the one whose surroundings are most like those of the snippet's first. */
function matchQuoted(message: Message, { find, textsOf }: Finder, snippet: string): number {
  const [[start] = [0]] = find(snippet)
  const [before, after] = [lettersOf(snippet.slice(0, start)), lettersOf(snippet.slice(start))]
  let letters = ''
  const places: number[] = []
  for (const text of textsOf(message)) {
    let done = 0
    for (const [at] of find(text)) {
      letters += lettersOf(text.slice(done, at))
      places.push(letters.length)
      done = at
    }
    letters += lettersOf(text.slice(done))
  }
  const likeness = places.map((place) => {
    let [back, ahead] = [0, 0]
    while (back < before.length && letters[place - back - 1] === before.at(-back - 1)) back++
    while (ahead < after.length && letters[place + ahead] === after[ahead]) ahead++
    return back + ahead
  })
  return likeness.indexOf(likeness.reduce((most, each) => Math.max(most, each), 0))
}
