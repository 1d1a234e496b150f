// A query is only ever words. Each becomes a term, with the ways in which it may have been meant.
import { UsageError } from '../errors.ts'
import { LIMITS } from '../limits.ts'
import { inert } from '../text.ts'
import { escaped } from './named.ts'
import { folded, isUnspaced, lowered, pairsOf, piecesOf, ROUGH_WORD, runsOf } from './words.ts'

export interface QueryVariant {
  words: string[]
  /** How many of the words a session must have. */
  needs: number
  prefix: boolean
  /** 1 for the term as typed. */
  likelihood: number
}

export interface Term {
  text: string
  variants: QueryVariant[]
}

const PARTICLE =
  /(?<=.)(에서는|에서도|으로는|으로|에서|에게|한테|부터|까지|처럼|보다|이나|에는|에도|하는|하고|[은는이가을를의에와과도만로])$/
const ENDING = /(?<=[a-z]{4})(ies|ing|ed|es|s)$/
const TYPO_MIN_CHARS = 4
const TYPO_MAX_CHARS = 24
const ALPHABETS = ['abcdefghijklmnopqrstuvwxyz', 'абвгдежзиклмнопрстуфхцчшщъыьэюя']

export function parseQuery(query: string): Term[] {
  if (query.length > LIMITS.queryChars) throw new UsageError(`a query can have at most ${LIMITS.queryChars} characters`)
  const runs = (query.toWellFormed().match(ROUGH_WORD) ?? []).flatMap(runsOf)
  const terms = runs.map((run) => (isUnspaced(run) ? unspacedTerm(run) : spacedTerm(run)))
  return terms.slice(0, LIMITS.queryWords)
}

/** So many words, or fewer with marks such as `:` or `/` among them, were more likely pasted than recalled. */
const PASTED_WORDS = 5
const MARK = /[!#$%()*+/:;<=>@[\\\]^`{|}]/

/** For a query that looks pasted, such as an error: matches it in a folded text, however that is spaced. */
export function pastedPattern(query: string, terms: Term[]): RegExp | undefined {
  const text = folded(inert(query).normalize()).trim()
  if (terms.length < 2 || (terms.length < PASTED_WORDS && !MARK.test(text))) return undefined
  // Shard 3 is not shard 39.
  const [before, after] = [/^\d/.test(text) ? '(?<!\\d)' : '', /\d$/.test(text) ? '(?!\\d)' : '']
  return new RegExp(before + escaped(text).replace(/\s+/g, '\\s+') + after)
}

function variant(words: string[], likelihood: number, prefix = false): QueryVariant {
  return { words, needs: words.length, prefix, likelihood }
}

function spacedTerm(run: string): Term {
  const text = lowered(run)
  const pieces = piecesOf(run)
  const stem = text.replace(ENDING, '')
  const variants = [variant([text], 1), variant([text], 0.6, true)]
  if (pieces.length > 0) variants.push(variant(pieces, 0.5))
  if (stem !== text) variants.push(variant([stem], 0.35, true))
  return { text, variants }
}

function unspacedTerm(text: string): Term {
  const asPairs = (run: string, likelihood: number): QueryVariant => {
    const pairs = [...new Set(pairsOf(run))].slice(0, LIMITS.queryWords)
    return pairs.length > 0 ? variant(pairs, likelihood) : variant([run], likelihood, true)
  }
  const stem = text.replace(PARTICLE, '')
  return { text, variants: [asPairs(text, 1), ...(stem === text ? [] : [asPairs(stem, stem.length > 1 ? 0.8 : 0.3)])] }
}

export interface Vocabulary {
  /** Those of the words that the index has. */
  known(words: string[]): string[]
  beginsAWord(start: string): boolean
}

/** Variants to try when a term matches nothing as typed. */
export function lastResorts({ text }: Term, vocabulary: Vocabulary): QueryVariant[] {
  if (!isUnspaced(text)) return vocabulary.known(oneEditFrom(text, vocabulary)).map((word) => variant([word], 0.4))
  // Several words typed without spaces: the pairs that straddle two of them need not occur.
  const pairs = [...new Set(pairsOf(text))].slice(0, LIMITS.queryWords)
  return pairs.length > 1 ? [{ ...variant(pairs, 0.5), needs: Math.ceil(pairs.length / 2) }] : []
}

function oneEditFrom(word: string, { beginsAWord }: Vocabulary): string[] {
  if (word.length < TYPO_MIN_CHARS || word.length > TYPO_MAX_CHARS || /\d.*\d/.test(word)) return []
  const letters = ALPHABETS.find((alphabet) => alphabet.includes(word.charAt(0))) ?? ''
  const edits = new Set<string>()
  for (let index = 0; index <= word.length; index++) {
    const [before, after] = [word.slice(0, index), word.slice(index)]
    // No word begins like this, so the typo is further to the left.
    if (before?.isWellFormed() && !beginsAWord(before)) break
    edits.add(before + after.slice(1))
    edits.add(before + after.charAt(1) + after.charAt(0) + after.slice(2))
    for (const letter of letters) edits.add(before + letter + after).add(before + letter + after.slice(1))
  }
  return [...edits].filter((edit) => edit.isWellFormed())
}
