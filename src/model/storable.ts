// Apart from text.ts, which every command loads, since the masking rules take time to load.
import { maskSecrets } from './secrets.ts'
import { clip } from './text.ts'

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
