// Rules out a line of JSON without parsing it. It may let a line pass in vain, but never rules out one that has the text.
//
// JSON may spell any character as an escape, a string may hold JSON in turn, and a colour code may stand inside a word.
// So only words are looked for, and a word counts as found as soon as its start is followed by something that this
// does not understand. The patterns are for bytes, read as Latin-1.
import { plainOutput } from './literal.ts'

/** Letters whose other case is ASCII too, or that have none. */
const WORD = /[\w\p{Lo}]+/gu
const WORDS = 3
const WORD_CHARS = 12

const COLOUR = String.raw`u001b\[[\d;]*[a-z]`
/** Not `\\+`, with which a long run of backslashes would take quadratic time. */
const BACKSLASHES = String.raw`\\{1,8}`
const COLOURS = `(?:${BACKSLASHES}${COLOUR}){0,8}`
/** Any other escape but for a space or a mark, more colour codes than were passed over, or a raw control. */
const UNKNOWN = String.raw`${BACKSLASHES}(?!${COLOUR})[ubfx0]|\\{9}|(?:${BACKSLASHES}${COLOUR}){9}|[\0-\x1f\x7f]|\xc2[\x80-\x9f]|\xe2[\x80\x81][\xa6-\xae]`

/** The code of a letter, digit or backslash. So spelled, it may begin the word, or be a part of another escape. */
const NEEDLESS = String.raw`00(?:3\d|[4-7][\da-f])`

export type RawFilter = (line: string) => boolean

/** Undefined for a text with no word to go by. */
export function rawFilter(text: string): RawFilter | undefined {
  const words = [...new Set(plainOutput(text).match(WORD))].sort((a, b) => b.length - a.length)
  const patterns = words.slice(0, WORDS).map((word) => patternOf([...word].slice(0, WORD_CHARS)))
  return patterns.length > 0 ? (line) => patterns.every((pattern) => pattern.test(line)) : undefined
}

function patternOf([first = '', ...rest]: string[]): RegExp {
  const after = rest.reduceRight((next, letter) => `${COLOURS}(?:${bytesOf(letter)}${next}|${UNKNOWN})`, '')
  const code = first.charCodeAt(0).toString(16).padStart(4, '0')
  return new RegExp(String.raw`${bytesOf(first)}${after}|\\u(?:${code}|${NEEDLESS})`, 'i')
}

function bytesOf(letter: string): string {
  return [...new TextEncoder().encode(letter)].map((byte) => `\\x${byte.toString(16)}`).join('')
}
