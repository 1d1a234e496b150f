// Finds the stretches that two readings share word for word, though one of them was given new times.
import { grouped, type Item, timeAndText } from './item.ts'

/** No model says this much twice. */
const NO_COINCIDENCE_CHARS = 200
/** Words that are in more places than this say nothing about which is meant. */
const PLACES_TRIED = 8

/** Maps entries of `incoming` to those of `known`. One that the other reading has at its own time is left out. */
export function restamped(known: Item[], incoming: Item[]): Map<Item, Item> {
  const [isOnlyKnown, isOnlyIncoming] = [onlyIn(known, incoming), onlyIn(incoming, known)]
  const places = grouped([...known.keys()], (at) => (isOnlyKnown[at] ? known[at]?.digest : undefined))
  const matches = new Map<Item, Item>()
  for (let at = 0; at < incoming.length; ) {
    const runs = (places.get(incoming[at]?.digest) ?? []).slice(0, PLACES_TRIED).map((start) => {
      const isShared = (n: number): boolean =>
        isOnlyKnown[start + n] === true &&
        isOnlyIncoming[at + n] === true &&
        known[start + n]?.digest === incoming[at + n]?.digest
      let length = 0
      while (isShared(length)) length++
      return { start, length }
    })
    const { start = 0, length = 0 } = runs.sort((a, b) => b.length - a.length)[0] ?? {}
    const run = incoming.slice(at, at + length)
    if (isCopy(run, at === 0 && start === 0)) {
      run.forEach((item, n) => {
        matches.set(item, known[start + n] as Item)
      })
      isOnlyKnown.fill(false, start, start + length)
    }
    at += Math.max(length, 1)
  }
  return matches
}

function onlyIn(items: Item[], others: Item[]): boolean[] {
  const theirs = new Set(others.map(timeAndText))
  return items.map((item) => item.timed && !theirs.has(timeAndText(item)))
}

/** People repeat a prompt, and a client its errors. Two different prompts with their answers are more than that. */
function isCopy(run: Item[], opensBoth: boolean): boolean {
  const distinct = [...new Map(run.map((item) => [item.digest, item])).values()]
  const replies = distinct.filter(({ kind }) => kind === 'reply')
  const prompts = distinct.filter(({ kind }) => kind === 'prompt')
  const repliedChars = replies.reduce((sum, { chars }) => sum + chars, 0)
  return repliedChars >= NO_COINCIDENCE_CHARS || (prompts.length > 1 && (opensBoth || replies.length > 1))
}
