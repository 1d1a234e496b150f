// From a result's snippet back to the place in the conversation that it was cut from.
import type { MatchedIn } from '../recap.ts'
import type { Message } from '../session.ts'
import type { Range } from './snippet.ts'
import { folded } from './words.ts'

export interface Quote {
  snippet: string | null
  matchedIn: MatchedIn | null
  matchedAt?: number | null | undefined
}

/** A command's output has the time of its result, and a wrong clock's time is replaced, so neighbours are read too. */
const NEAREST_READ = 200

/** What a text keeps, however it is drawn. */
export const lettersOf = (text: string): string => folded(text.normalize()).replace(/[^\p{L}\p{N}]+/gu, '')

/** The index of the message with the snippet's text that is nearest its time, or else of one that has that time. */
export function quotedMessage(messages: Message[], { snippet, matchedIn, matchedAt }: Quote): number | undefined {
  const kind = matchedIn === 'output' ? 'command' : matchedIn
  const nearestFirst = messages
    .map((message, index) => ({ message, index, distance: matchedAt ? Math.abs(message.at - matchedAt) : 0 }))
    .filter(({ message }) => message.kind === kind)
    .sort((a, b) => a.distance - b.distance)
    .slice(0, matchedAt ? NEAREST_READ : undefined)
  const quoted = lettersOf(snippet ?? '')
  const sourceOf = ({ text, output }: Message): string => (matchedIn === 'output' ? (output ?? '') : text)
  const found =
    nearestFirst.find(({ message }) => lettersOf(sourceOf(message)).includes(quoted)) ??
    nearestFirst.find(
      ({ message: { at } }) => matchedAt && (matchedIn === 'output' ? at <= matchedAt : at === matchedAt),
    )
  return found?.index
}

/** Of the matches in `texts`, the number of the one whose surroundings are most like those of the snippet's first, or -1. */
export function likestTo(snippet: string, texts: string[], find: (text: string) => Range[]): number {
  const [[start] = [0]] = find(snippet)
  const [before, after] = [lettersOf(snippet.slice(0, start)), lettersOf(snippet.slice(start))]
  let letters = ''
  const places: number[] = []
  for (const text of texts) {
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
