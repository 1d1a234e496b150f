// Where a session was left: what was asked, what came of it, and what was next.
import type { EntryKind } from './fragment.ts'
import { plainLine } from './plain-line.ts'

/** Each text is one line that is safe to print. */
export interface Recap {
  /** The tool whose summary this is. Null when it is the last request, the last reply and the open todos. */
  by: string | null
  /** Another turn has begun since that summary. */
  outdated: boolean
  request: string | null
  outcome: string | null
  next: string[]
}

/**
 * What a search's snippet is from. `heading` is the title, project, branch, id or path. With `commit` and
 * `pullRequest`, the session made the one that was asked for.
 */
export type MatchedIn = EntryKind | 'heading' | 'commit' | 'pullRequest'

/** A recap keeps a reply's Markdown. Its lines are already joined, so a heading is known by its marks alone. */
export const shownOutcome = ({ outcome }: Recap): string | null =>
  outcome && plainLine(outcome.replace(/^#{1,6} |(?<= )#{2,6} /g, ''))

/** Pairs of label and text. The request is left out if it only repeats `title`. */
export function recapLines(recap: Recap, title?: string | null): [string, string][] {
  const { by, outdated, request, next } = recap
  const repeats = title && (title.endsWith('…') ? request?.startsWith(title.slice(0, -1)) : request === title)
  const lines: [string, string | null][] = [
    ['asked', repeats ? null : request],
    [by ? 'finished' : 'replied', shownOutcome(recap)],
    ['next', next.join('; ')],
  ]
  return lines.flatMap(([label, text]) => (text ? [[outdated ? `${label} (earlier)` : label, text]] : []))
}
