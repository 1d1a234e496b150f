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

export function maskSecrets(text: string): string {
  if (!BEYOND_WORDS.test(text) && !text.includes('pass')) return text
  let masked = text
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const before = masked
    masked = maskOnce(before)
    if (masked === before) break
  }
  return masked
}

function maskOnce(text: string): string {
  const spans: Span[] = []
  findVendorKeys(text, spans)
  findPrivateKeys(text, spans)
  findInUrls(text, spans)
  findNamed(text, spans)
  findInCommands(text, spans)
  if (spans.length === 0) return text

  let masked = ''
  let done = -1
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    if (start > done) masked += text.slice(Math.max(done, 0), start) + MASK
    done = Math.max(done, end)
  }
  return masked + text.slice(done)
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
    const masked = maskSecrets(text.slice(0, taken))
    if (taken === text.length || masked.length >= length + MASKING_MARGIN) return clip(masked, length).toWellFormed()
  }
}
