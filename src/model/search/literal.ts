// Finds a text, letter for letter but in any case, in what a tool printed.
import { UsageError } from '../errors.ts'
import { LIMITS } from '../limits.ts'
import { MASK, maskSecrets } from '../secrets.ts'
import { inert } from '../text.ts'
import { escaped } from './named.ts'
import { type Snippet, snippetAround } from './snippet.ts'

/** On each side of a match, so that a secret near it is seen whole, even a private key. */
export const CONTEXT_CHARS = 32 * 1024
const EDGE_CHARS = 4 * 1024

/** As a person reads it: no colour codes, and one kind of line end. */
export const plainOutput = (text: string): string => inert(text.replace(/\r+\n?/g, '\n'))

/** To be matched against `plainOutput`. */
export function literalPattern(text: string): RegExp {
  if (typeof text !== 'string' || !plainOutput(text).trim())
    throw new UsageError('--output needs some text to look for')
  if (text.length > LIMITS.queryChars) throw new UsageError(`--output can have at most ${LIMITS.queryChars} characters`)
  return new RegExp(escaped(plainOutput(text)), 'i')
}

/** Masked before it is cut. A match inside a secret shows its mask, and has no highlight. */
export function literalSnippet(plain: string, pattern: RegExp): Snippet {
  const at = Math.max(0, plain.search(pattern))
  const from = Math.max(0, at - CONTEXT_CHARS)
  const masked = maskSecrets(plain.slice(from, at + CONTEXT_CHARS)).toWellFormed()
  const found = pattern.exec(masked)
  // The far edge may have cut a secret short, so that no rule knows it.
  const end = at + CONTEXT_CHARS < plain.length ? masked.length - EDGE_CHARS : masked.length
  if (found && found.index < end) return snippetAround(masked, [found.index, found.index + found[0].length])
  const near = maskSecrets(plain.slice(from, at)).length
  const mask = masked.lastIndexOf(MASK, near)
  return snippetAround(masked, mask < 0 ? [near, near] : [mask, mask])
}
