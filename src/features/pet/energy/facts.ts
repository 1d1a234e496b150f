// What energy is made of: stretches of time, and turns. They are kept for good, and energy is a function of them all.
import type { Activity } from '../../../model/activity.ts'
import type { Outcome, SessionEvent } from '../../../model/events.ts'

/** `replied` is a turn whose last record may or may not have been its end. */
export type TurnKind = Outcome | 'replied' | 'running'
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

/** A fact as a reading finds it, with what tells its turn from others. */
export type Finding = [kind: Fact['kind'], since: number, until: number, beganAt: number, prompt: string]

/** The computer may have slept through a longer silence in a session's records. */
export const SILENCE_MS = 15 * 60_000

export function isSpan(kind: Fact['kind']): kind is SpanKind {
  return kind === 'working' || kind === 'waiting' || kind === 'asleep'
}

/** Notes what the time up to `event` was spent on. `activity` has not taken the event yet. */
export function noteFindings(findings: Finding[], activity: Activity, event: SessionEvent, at: number): void {
  if (activity.turn !== 'running') return
  const { lastEventAt, beganAt, prompt = '' } = activity
  switch (event.type) {
    case 'prompt':
    case 'turnStarted':
      // Esc and a crash may leave no record, so the time before a prompt is not known to be work.
      if (activity.mayBeOver) findings.push(['completed', beganAt, lastEventAt, beganAt, prompt])
      return
    case 'context':
    case 'renamed':
    case 'alias':
    case 'note':
    case 'commandRun':
    case 'fileWritten':
      return
  }
  const isSilence = at - lastEventAt > SILENCE_MS
  if (at > lastEventAt && !isSilence) {
    const last = findings.at(-1)
    if (last?.[0] === 'working' && last[2] === lastEventAt && last[3] === beganAt && last[4] === prompt) last[2] = at
    else findings.push(['working', lastEventAt, at, beganAt, prompt])
  }
  // After a silence, anything but an answer may come from a later run, with nobody waiting in between.
  if (
    at > lastEventAt &&
    (activity.waiting || activity.openTools[0]?.asks) &&
    (!isSilence || event.type === 'toolEnded')
  ) {
    findings.push(['waiting', lastEventAt, at, beganAt, prompt])
  }
  if (event.type === 'turnEnded') findings.push([event.outcome, beganAt, Math.max(at, beganAt), beganAt, prompt])
}

/** The turn that a reading stopped in. */
export function unfinishedTurn({ turn, mayBeOver, beganAt, lastEventAt, prompt = '' }: Activity): Finding[] {
  return turn === 'running' ? [[mayBeOver ? 'replied' : 'running', beganAt, lastEventAt, beganAt, prompt]] : []
}
