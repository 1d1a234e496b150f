// What energy is made of: stretches of time, and turns. They are kept for good, and energy is a function of them all.
import type { TurnKind } from '../../../model/timeline.ts'

export type SpanKind = 'working' | 'waiting' | 'asleep'

/** `seen` is what perch saw for itself, which no record would tell later. */
export type Origin = 'transcript' | 'subagent' | 'hooks' | 'seen'

export interface Fact {
  session: number
  origin: Origin
  kind: SpanKind | TurnKind
  since: number
  until: number
  /** The same for a turn and for its copy in a fork. 0 outside transcripts. */
  mark: number
}

export function isSpan(kind: Fact['kind']): kind is SpanKind {
  return kind === 'working' || kind === 'waiting' || kind === 'asleep'
}
