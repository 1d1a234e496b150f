// Where a conversation has the words that are looked for. A match is a row of the screen that has one.

import { likestTo, type Quote, quotedMessage } from '../../model/search/quoted.ts'
import { highlightsIn, type Range } from '../../model/search/snippet.ts'
import { folded } from '../../model/search/words.ts'
import type { Message } from '../../model/session.ts'
import { compare, linesAt, moved, type Page, type Place, rowsAt, START } from './page.ts'

/** A match to go to: the first after the row with `from`, or the last before it. */
export interface Seek {
  from: Place
  by: 1 | -1
  /** One on that row will do too. */
  orThere: boolean
  /** By a key for the next or the previous, which is told when there is none. */
  isAsked?: boolean
}

export const seekFirst = (): Seek => ({ from: START, by: 1, orThere: true })

/** It pauses after each message, so that its caller can give way to a key. */
export type Scan<Result> = Generator<void, Result>

interface Finder {
  /** Differs when the matches may. */
  key: string
  /** Each needle's stretches of letters, which Markdown's marks and spacing leave as they are. */
  words: string[][]
}

export const matchesKey = ({ width, needles }: Page): string => JSON.stringify([width, needles])

const finderOf = (page: Page): Finder => ({
  key: matchesKey(page),
  words: page.needles.map((needle) => needle.split(/[^\p{L}\p{N}]+/u)),
})

const sources = new WeakMap<Message, string>()

/** Drawing every message of a long session takes seconds, so those that cannot match are passed over. */
function mayMatch(message: Message, { words }: Finder): boolean {
  let source = sources.get(message)
  if (source === undefined) {
    const edits = (message.edits ?? []).flatMap((edit) => Object.values(edit))
    source = folded([message.text, message.output, message.result, ...edits].join('\n').normalize())
    sources.set(message, source)
  }
  return words.some((all) => all.every((word) => source.includes(word)))
}

const known = new WeakMap<Message, { key: string; places: Omit<Place, 'message'>[] }>()

function matchesIn(page: Page, index: number, finder: Finder): Place[] {
  const message = page.messages[index]
  if (!message || !mayMatch(message, finder)) return []
  let found = known.get(message)
  if (found?.key !== finder.key) {
    const places = linesAt(page, index).flatMap(({ text }, line) => {
      const starts = highlightsIn(text, page.needles).map(([start]) => start)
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

export function* allMatches(page: Page): Scan<Place[]> {
  const finder = finderOf(page)
  const places: Place[][] = []
  for (let index = 0; index < page.messages.length; index++) {
    places.push(matchesIn(page, index, finder))
    yield
  }
  return places.flat()
}

/** Goes round at either end. */
export function* nextMatch(page: Page, { from, by, orThere }: Seek): Scan<Place | undefined> {
  const [finder, count, row] = [finderOf(page), page.messages.length, moved(page, from, 0)]
  const isAhead = (place: Place): boolean => {
    const distance = compare(place.line === row.line ? moved(page, place, 0) : place, row) * by
    return distance > 0 || (orThere && distance === 0)
  }
  for (let step = 0; step <= count && count > 0; step++) {
    const places = matchesIn(page, (from.message + by * step + count) % count, finder)
    const ahead = step === 0 ? places.filter(isAhead) : places
    if (ahead.length > 0) return ahead.at(by > 0 ? 0 : -1)
    yield
  }
  return undefined
}

/** Where the row's snippet is from. If what matched is not drawn, as with a link's target, its message's start. */
export function passageOf(page: Page, row: Quote): Place | undefined {
  const { snippet } = row
  const message = snippet ? quotedMessage(page.messages, row) : undefined
  if (!snippet || message === undefined) return undefined
  const texts = linesAt(page, message).map(({ text }) => text)
  const find = (text: string): Range[] => highlightsIn(text, page.needles)
  const places = texts.flatMap((text, line) => find(text).map(([at]) => ({ message, line, at })))
  return places[likestTo(snippet, texts, find)] ?? { message, line: Math.max(0, texts.findIndex(Boolean)), at: 0 }
}
