// Secrets that people paste into prompts and commands. The index outlives the transcripts, so it must not hold them,
// and a wrong mask destroys text for good. docs/masking.md has the rules. When they improve, raise MASKING_VERSION.
import { findInCommands } from './secrets/commands.ts'
import { findNamed } from './secrets/named.ts'
import { findPrivateKeys } from './secrets/private-keys.ts'
import { findInUrls } from './secrets/urls.ts'
import { MASK, type Span } from './secrets/values.ts'
import { findVendorKeys } from './secrets/vendors.ts'
import { clip } from './text.ts'

export { MASK }

/** A mask changes how the text beside it reads, which can show up another secret. */
const MAX_PASSES = 4

/** A quick check: text of only lower-case words holds no secret, unless one follows `password` or the like. */
const BEYOND_WORDS = /[-_=:：/<'"`\dA-Z]/

/** One command is masked several times in a row: as a call's detail, as text to search, and as work. */
let last = { text: '', masked: '' }

export function maskSecrets(text: string): string {
  if (text !== last.text) last = { text, masked: masked(text, () => MASK) }
  return last.masked
}

/** For code, whose lines must stay in their places. */
export const maskLines = (text: string): string => masked(text, (secret) => MASK + secret.replace(/[^\n]+/g, ''))

type Mask = (secret: string) => string

function masked(text: string, mask: Mask): string {
  if (!BEYOND_WORDS.test(text) && !text.includes('pass')) return text
  let after = text
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const before = after
    after = maskOnce(before, mask)
    if (after === before) break
  }
  return after
}

function maskOnce(text: string, mask: Mask): string {
  const spans: Span[] = []
  findVendorKeys(text, spans)
  findPrivateKeys(text, spans)
  findInUrls(text, spans)
  findNamed(text, spans)
  findInCommands(text, spans)
  if (spans.length === 0) return text

  const joined: Span[] = []
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    const last = joined.at(-1)
    if (last && start <= last[1]) last[1] = Math.max(last[1], end)
    else joined.push([start, end])
  }
  const pieces = joined.map(
    ([start, end], at) => text.slice(joined[at - 1]?.[1] ?? 0, start) + mask(text.slice(start, end)),
  )
  return pieces.join('') + text.slice(joined.at(-1)?.[1])
}

/** Room for a secret that straddles the cut to be recognised whole. */
const MASKING_MARGIN = 320
const SPACE = /\s|$/g

/** A client's text as perch keeps it: bounded, well formed, and without secrets. */
export function storable(text: string, length: number): string {
  // Only the start of a long text is masked. Masks shorten it, so it is doubled until it reaches well past the cut.
  for (let taken = length + MASKING_MARGIN; ; taken *= 2) {
    SPACE.lastIndex = taken
    taken = SPACE.exec(text)?.index ?? text.length
    const start = maskSecrets(text.slice(0, taken))
    if (taken === text.length || start.length >= length + MASKING_MARGIN) return clip(start, length).toWellFormed()
  }
}
