// Three short lists of sessions to go back to. Their JSON is a promise: docs/cards.md.
import type { Recap } from '../../model/recap.ts'
import type { Session } from '../../model/session.ts'
import { reasonOf } from '../../model/state-words.ts'
import { clip, plural } from '../../model/text.ts'

export interface Card extends Session {
  /** Why it is on the list. It never tells the time, so that it changes only when the session does. */
  reason: string
  recap: Recap
  /** What its checkout is on now, if it is open. */
  currentBranch: string | null
  /** One line: what it asks or is doing if it is open, and otherwise what its last turn came to. */
  doing: string | null
}

export const CARD_TITLES = {
  failed: 'Resume after a failure',
  recent: 'Worth going back to',
  projects: 'Last in each project',
} as const

export type Cards = Record<keyof typeof CARD_TITLES, Card[]>

export const CARD_LISTS = Object.keys(CARD_TITLES) as (keyof Cards)[]

interface Effort {
  prompts: number
  files: number
}

const REASON_CHARS = 120
/** Fewer, with no file written, was a quick question. */
const LONG_TALK_PROMPTS = 3

export function failureOf({ detail, failure }: Pick<Session, 'detail' | 'failure'>): string | undefined {
  const reason = reasonOf({ detail, failure })
  if (detail === 'failed') return `Its last turn failed${reason ? `: ${reason}` : ''}`
  return detail === 'unfinished' ? 'It stopped in the middle of a turn' : undefined
}

/** What was left undone. */
export function looseEnd({ detail }: Pick<Session, 'detail'>, { next, outdated }: Recap): string | undefined {
  const [first] = outdated ? [] : next
  if (first) return `Next: ${clip(first, REASON_CHARS)}${next.length > 1 ? ` (and ${next.length - 1} more)` : ''}`
  return detail === 'interrupted' ? 'You interrupted its last turn' : undefined
}

export function substance({ prompts, files }: Effort): string | undefined {
  if (files > 0) return `Wrote ${plural(files, 'file')} in ${plural(prompts, 'prompt')}`
  return prompts >= LONG_TALK_PROMPTS ? `A conversation of ${prompts} prompts` : undefined
}
