// A query is words, some of them in quotes. Each becomes a term, with the ways in which it may have been meant.
import { UsageError } from '../errors.ts'
import { LIMITS } from '../limits.ts'
import { formsOf, isFiller, isVague } from './english.ts'
import { isUnspaced, lowered, pairsOf, piecesOf, runsIn } from './words.ts'

export interface QueryVariant {
  /** A session must have them all. */
  words: string[]
  prefix: boolean
  /** 1 for the term as typed. */
  likelihood: number
  /** Too far from what was typed to act on. */
  isGuess?: boolean
}

export interface Term {
  text: string
  /** As it is named to the user. */
  typed: string
  variants: QueryVariant[]
  /** 1 for an ordinary word. */
  weight: number
  isFiller: boolean
}

/** Those of the words that the index has. */
export type Known = (words: string[]) => string[]

const LIKELIHOOD = { inflected: 0.75, related: 0.7, prefix: 0.6, pieces: 0.5, typo: 0.7 }
export const VAGUE_WEIGHT = 0.4
const PARTICLE =
  /(?<=.)(에서는|에서도|으로는|으로|에서|에게|한테|부터|까지|처럼|보다|이나|에는|에도|하는|하고|[은는이가을를의에와과도만로])$/
const TYPO_MIN_CHARS = 4
const TYPO_MAX_CHARS = 24
const ALPHABETS = ['abcdefghijklmnopqrstuvwxyz', 'абвгдежзиклмнопрстуфхцчшщъыьэюя']

/** In the order typed. */
export function parseQuery(query: string): Term[] {
  if (query.length > LIMITS.queryChars) throw new UsageError(`a query can have at most ${LIMITS.queryChars} characters`)
  const runs = runsIn(query).slice(0, LIMITS.queryWords)
  const terms = runs.map((run) => (isUnspaced(run) ? unspacedTerm(run) : spacedTerm(run)))
  // "won't" has nothing to do with winning.
  for (const [at, term] of terms.entries()) term.isFiller ||= term.text.endsWith('n') && terms[at + 1]?.text === 't'
  return terms.every((term) => term.isFiller) ? terms.map((term) => ({ ...term, isFiller: false })) : terms
}

export function variant(words: string[], likelihood: number, prefix = false): QueryVariant {
  return { words, prefix, likelihood }
}

function spacedTerm(typed: string): Term {
  const text = lowered(typed)
  const pieces = piecesOf(typed)
  const variants = [variant([text], 1), variant([text], LIKELIHOOD.prefix, true)]
  if (pieces.length > 0) variants.push(variant(pieces, LIKELIHOOD.pieces))
  return { text, typed, variants, weight: isVague(text) ? VAGUE_WEIGHT : 1, isFiller: isFiller(text) }
}

function unspacedTerm(text: string): Term {
  const asPairs = (run: string, likelihood: number): QueryVariant => {
    const pairs = [...new Set(pairsOf(run))].slice(0, LIMITS.queryWords)
    return pairs.length > 0 ? variant(pairs, likelihood) : variant([run], likelihood, true)
  }
  const stem = text.replace(PARTICLE, '')
  const variants = [asPairs(text, 1), ...(stem === text ? [] : [asPairs(stem, stem.length > 1 ? 0.8 : 0.3)])]
  return { text, typed: text, variants, weight: 1, isFiller: false }
}

/** Its other English forms. */
export function formVariants({ text }: Term, known: Known): QueryVariant[] {
  if (isFiller(text)) return []
  const { inflected, related } = formsOf(text, known)
  return [
    ...inflected.map((word) => variant([word], LIKELIHOOD.inflected)),
    ...related.map((word) => ({ ...variant([word], LIKELIHOOD.related), isGuess: true })),
  ]
}

/** The words that it may be a typo of. */
export function nearSpellings({ text }: Term, known: Known): QueryVariant[] {
  if (isUnspaced(text)) return []
  return known(oneEditFrom(text)).map((word) => ({ ...variant([word], LIKELIHOOD.typo), isGuess: true }))
}

/** For several words typed without spaces: each pair of characters as a term, since none can tell where words end. */
export function pairTerms(term: Term): Term[] {
  const pairs = isUnspaced(term.text) ? [...new Set(pairsOf(term.text))].slice(0, LIMITS.queryWords) : []
  if (pairs.length < 2) return [term]
  return pairs.map((text) => ({ ...term, text, weight: 0.5, variants: [{ ...variant([text], 1), isGuess: true }] }))
}

/** What no pair of `pairs` covers. */
export function uncovered(run: string, pairs: string[]): string[] {
  const characters = [...run]
  const isCovered = (at: number): boolean =>
    [at - 1, at].some((start) => start >= 0 && pairs.includes(characters.slice(start, start + 2).join('')))
  return (
    characters
      .map((character, at) => (isCovered(at) ? ' ' : character))
      .join('')
      .match(/\S+/g) ?? []
  )
}

/** Each way to read a word as two that the index has, as `fastglob` is `fast glob`. */
export function splitsOf({ text }: Term, known: Known): string[] {
  if (!/^[a-z]+$/.test(text) || text.length > TYPO_MAX_CHARS) return []
  const splits = Array.from(text.slice(3), (_, at) => [text.slice(0, at + 2), text.slice(at + 2)])
  const words = new Set(known(splits.flat()))
  return splits.filter((both) => both.every((word) => words.has(word))).map((both) => both.join(' '))
}

function oneEditFrom(word: string): string[] {
  if (word.length < TYPO_MIN_CHARS || word.length > TYPO_MAX_CHARS || /\d.*\d/.test(word)) return []
  const letters = ALPHABETS.find((alphabet) => alphabet.includes(word.charAt(0))) ?? ''
  const edits: string[] = []
  for (let index = 0; index <= word.length; index++) {
    const [before, after] = [word.slice(0, index), word.slice(index)]
    edits.push(before + after.slice(1), before + after.charAt(1) + after.charAt(0) + after.slice(2))
    for (const letter of letters) edits.push(before + letter + after, before + letter + after.slice(1))
  }
  return edits.filter((edit) => edit !== word && edit.isWellFormed())
}
