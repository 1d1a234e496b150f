// A text spelled as the index spells its words, and the way back from a place in it to the text.
import { lowered, withoutAccents } from './words.ts'

/** Han, kana and Hangul are left out: they stay as they are. */
const FOLDABLE = /[\u00aa-\u2fff\uf900-\uffef]/g
const foldedLetters = new Map<string, string>()

function foldedLetter(letter: string): string {
  const plain = foldedLetters.get(letter) ?? lowered(withoutAccents(letter))
  foldedLetters.set(letter, plain)
  return plain
}

export function folded(text: string): string {
  return text.replace(FOLDABLE, foldedLetter).toLowerCase()
}

/** For a place in `folded(text)`, gives the place in `text`. They drift apart at letters such as ß, which is ss. */
export function placesIn(text: string): (at: number) => number {
  const uneven = [...text.matchAll(FOLDABLE)].filter(([letter]) => foldedLetter(letter).length !== 1)
  if (uneven.length === 0) return (at) => at
  const places: number[] = []
  let next = 0
  for (const { 0: letter, index } of uneven) {
    while (next < index) places.push(next++)
    places.push(...Array<number>(foldedLetter(letter).length).fill(next++))
  }
  return (at) => places[at] ?? next + at - places.length
}
