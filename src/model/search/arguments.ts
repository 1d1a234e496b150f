// A shell removes quotes, so a phrase reaches a command as one argument with a space in it.

import { namedBy } from './named.ts'

const QUOTES = /["“”]/g

/**
 * The query that a command's arguments stand for, with their phrases in quotes again. An argument that comes alone is
 * the whole query, as a script passes it, and a search puts first the sessions that have that word for word.
 */
export function queryOfArguments(args: string[]): string {
  const given = args.map((arg) => arg.trim()).filter(Boolean)
  const isPhrase = (arg: string): boolean => {
    const words = arg.split(/\s+/)
    return words.length > 1 && !arg.match(QUOTES) && !words.some(isReference)
  }
  if (given.length < 2 || !given.some(isPhrase)) return given.join(' ')
  // A stray quote, as in 5", would pair with one of those added here.
  const paired = (arg: string): string => ((arg.match(QUOTES)?.length ?? 0) % 2 ? arg.replace(QUOTES, ' ') : arg)
  return given.map((arg) => (isPhrase(arg) ? `"${arg}"` : paired(arg))).join(' ')
}

/** A URL, a pull request or a hash, which texts spell in many ways. "defaced" is a word. */
const isReference = (word: string): boolean => word.includes('://') || (/\d/.test(word) && namedBy(word) !== undefined)
