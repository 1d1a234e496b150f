// What a session spent its time on, as its events tell: stretches of work and of waiting, and whole turns.
import type { Activity } from './activity.ts'
import type { Outcome, SessionEvent } from './events.ts'

/** `replied` is a turn whose last record may or may not have been its end. */
export type TurnKind = Outcome | 'replied' | 'running'

/** `beganAt` and `prompt` are those of its turn, and tell that turn from others. */
export type TimeSpan = [
  kind: 'working' | 'waiting' | TurnKind,
  since: number,
  until: number,
  beganAt: number,
  prompt: string,
]

/** The computer may have slept through a longer silence in a session's records. */
export const SILENCE_MS = 15 * 60_000

/** Adds spans for the time up to `event`. Call it before the event is applied to `activity`. */
export function extendTimeline(spans: TimeSpan[], activity: Activity, event: SessionEvent, at: number): void {
  if (activity.turn !== 'running') return
  const { lastEventAt, beganAt, prompt = '' } = activity
  switch (event.type) {
    case 'prompt':
    case 'turnStarted':
      // Esc and a crash may leave no record, so the time before a prompt is not known to be work.
      if (activity.mayBeOver) spans.push(['completed', beganAt, lastEventAt, beganAt, prompt])
      return
    case 'context':
    case 'renamed':
    case 'alias':
    case 'note':
    case 'asked':
    case 'commandRun':
    case 'commandEnded':
    case 'editProposed':
    case 'fileWritten':
    case 'fileDeleted':
    case 'committed':
    case 'pullRequestOpened':
      return
  }
  const isSilence = at - lastEventAt > SILENCE_MS
  if (at > lastEventAt && !isSilence) {
    const last = spans.at(-1)
    if (last?.[0] === 'working' && last[2] === lastEventAt && last[3] === beganAt && last[4] === prompt) last[2] = at
    else spans.push(['working', lastEventAt, at, beganAt, prompt])
  }
  // After a silence, anything but an answer may come from a later run, with nobody waiting in between.
  if (
    at > lastEventAt &&
    (activity.waiting || activity.openTools[0]?.asks) &&
    (!isSilence || event.type === 'toolEnded')
  ) {
    spans.push(['waiting', lastEventAt, at, beganAt, prompt])
  }
  if (event.type === 'turnEnded') spans.push([event.outcome, beganAt, Math.max(at, beganAt), beganAt, prompt])
}

/** The turn that was still running at the last event. */
export function unfinishedTurn({ turn, mayBeOver, beganAt, lastEventAt, prompt = '' }: Activity): TimeSpan[] {
  return turn === 'running' ? [[mayBeOver ? 'replied' : 'running', beganAt, lastEventAt, beganAt, prompt]] : []
}
