// Where a conversation has the words that are looked for. A match is a row of the screen that has one.

import { likestTo, quotedMessage } from '../../model/search/quoted.ts'
import { highlightsIn } from '../../model/search/snippet.ts'
import { folded } from '../../model/search/words.ts'
import type { Message } from '../../model/session.ts'
import { compare, linesAt, moved, type Page, type Place, rowsAt, START } from './page.ts'
import type { Row } from './state.ts'

interface Finder {
  needles: string[]
  /** Differs when the matches may. */
  key: string
  /** Each needle's longest stretch of letters, which Markdown's marks and spacing leave as it is. */
  stems: string[]
}

export const matchesKey = ({ width }: Page, needles: string[]): string => JSON.stringify([width, needles])

function finderOf(page: Page, needles: string[]): Finder {
  const longest = (best: string, each: string): string => (each.length > best.length ? each : best)
  const stems = needles.map((needle) => needle.split(/[^a-z\d\u3041-\ud7a3\u0400-\u04ff]+/).reduce(longest))
  return { needles, key: matchesKey(page, needles), stems }
}

const sources = new WeakMap<Message, string>()

/** Drawing every message of a long session takes seconds, so those that cannot match are passed over. */
function mayMatch(message: Message, { stems }: Finder): boolean {
  let source = sources.get(message)
  if (source === undefined) {
    const edits = (message.edits ?? []).flatMap((edit) => Object.values(edit))
    source = folded([message.text, message.output, message.result, ...edits].join('\n').normalize())
    sources.set(message, source)
  }
  return stems.some((stem) => source.includes(stem))
}

const known = new WeakMap<Message, { key: string; places: Omit<Place, 'message'>[] }>()

function matchesIn(page: Page, index: number, finder: Finder): Place[] {
  const message = page.messages[index]
  if (!message || !mayMatch(message, finder)) return []
  let found = known.get(message)
  if (found?.key !== finder.key) {
    const places = linesAt(page, index).flatMap(({ text }, line) => {
      const starts = highlightsIn(text, finder.needles).map(([start]) => start)
      if (starts.length < 2) return starts.map((at) => ({ line, at }))
      return rowsAt(page, { message: index, line }).flatMap(([from, to]) => {
        const at = starts.find((start) => start >= from && start < to)
        return at === undefined ? [] : { line, at }
      })
    })
    found = { key: finder.key, places }
    known.set(message, found)
  }
  return found.places.map((place) => ({ message: index, ...place }))
}

/** Pauses after each message, so that the caller can give way to a key. */
export function* allMatches(page: Page, needles: string[]): Generator<void, Place[]> {
  const finder = finderOf(page, needles)
  const places: Place[][] = []
  for (let index = 0; index < page.messages.length; index++) {
    places.push(matchesIn(page, index, finder))
    yield
  }
  return places.flat()
}

/** The first after the row with `from`, or the last before it. Goes round at either end. */
export function nextMatch(page: Page, needles: string[], from: Place, by: 1 | -1, orThere = false): Place | undefined {
  const [finder, count, row] = [finderOf(page, needles), page.messages.length, moved(page, from, 0)]
  const isAhead = (place: Place): boolean => {
    const distance = compare(place.line === row.line ? moved(page, place, 0) : place, row) * by
    return distance > 0 || (orThere && distance === 0)
  }
  for (let step = 0; step <= count && count > 0 && needles.length > 0; step++) {
    const places = matchesIn(page, (from.message + by * step + count) % count, finder)
    const ahead = step === 0 ? places.filter(isAhead) : places
    if (ahead.length > 0) return ahead.at(by > 0 ? 0 : -1)
  }
  return undefined
}

export const firstMatch = (page: Page, needles: string[]): Place | undefined => nextMatch(page, needles, START, 1, true)

/** Where the row's snippet is from. If what matched is not drawn, as with a link's target, its message's start. */
export function passageOf(page: Page, needles: string[], row: Row): Place | undefined {
  const { snippet, highlights, matchedIn } = row
  if (!snippet || matchedIn === 'heading') return undefined
  const message = quotedMessage(page.messages, row)
  if (message === undefined) return firstMatch(page, needles)
  const lines = linesAt(page, message)
  const places: Place[] = []
  // The text between one match and the next.
  const stretches = ['']
  for (const [line, { text }] of lines.entries()) {
    let done = 0
    for (const [at] of highlightsIn(text, needles)) {
      stretches.push(`${stretches.pop()}${text.slice(done, at)}`, '')
      places.push({ message, line, at })
      done = at
    }
    stretches.push(`${stretches.pop()}${text.slice(done)}`)
  }
  const start = (highlightsIn(snippet, needles)[0] ?? highlights[0])?.[0] ?? 0
  const firstLine = lines.findIndex(({ text }) => text)
  return places[likestTo(snippet, start, stretches)] ?? { message, line: Math.max(0, firstLine), at: 0 }
}
