// The words of a notification.

import type { OpenSession } from '../../model/session.ts'
import { stateNotes, statePhrase } from '../../model/state-words.ts'
import { clip, inertLine } from '../../model/text.ts'
import { shortPlace } from '../../ui/short-place.ts'
import { ALERT_EVENTS, type Alert } from './alerts.ts'

export interface Notice {
  title: string
  body: string
}

type LabelOf = (client: string) => string

const LINE_CHARS = 180
const GROUP_LINES = 5
const NOTE_LINES = 2
/** The concern or the reason follows the project and the branch, and must not be cut. */
const NAME_CHARS = 40

/** Those that wait come first, the longest wait before the others. */
export function mostUrgentFirst(alerts: Alert[]): Alert[] {
  const rank = ({ event }: Alert): number => (event === 'waiting' ? 0 : 1)
  return alerts.toSorted((a, b) => rank(a) - rank(b) || a.session.since - b.session.since)
}

/** A long branch keeps what tells it from those of the `open` sessions. */
export function noticeOf(alerts: Alert[], labelOf: LabelOf, now: number, open: OpenSession[] = []): Notice {
  const others = [...open, ...alerts.map(({ session }) => session)]
  const each = alerts.slice(0, GROUP_LINES).map((alert) => single(alert, labelOf, now, others))
  if (each[0] && each.length === 1) return { title: each[0].title, body: each[0].lines.join('\n') }
  const tally = ALERT_EVENTS.flatMap((event) => {
    const count = alerts.filter((alert) => alert.event === event).length
    return count > 0 ? `${count} ${event === 'concern' ? 'with a concern' : event}` : []
  })
  const lines = each.map(({ brief }) => brief)
  if (alerts.length > GROUP_LINES) lines.push(`and ${alerts.length - GROUP_LINES} more`)
  return { title: `${alerts.length} sessions: ${tally.join(', ')}`, body: lines.join('\n') }
}

/** `brief` is its line among others. The number tells apart two sessions of one checkout. */
function single(
  { session, concern }: Alert,
  labelOf: LabelOf,
  now: number,
  others: OpenSession[],
): { title: string; brief: string; lines: string[] } {
  const { client, number, asks, doing, state } = session
  const told = concern ? { ...session, concerns: [concern] } : session
  const title = line(`${labelOf(client)} ${statePhrase(told, shortPlace(session, NAME_CHARS, others))}`)
  const task = asks ?? session.title
  const notes = state === 'waiting' ? [] : stateNotes(told, now).slice(0, NOTE_LINES)
  const about = doing ?? task
  return {
    title,
    brief: line(`[${number}] ${title}${about ? `: ${about}` : ''}`),
    lines: [task, doing, ...notes].map((text) => line(text ?? '')).filter(Boolean),
  }
}

const line = (text: string): string => clip(inertLine(text), LINE_CHARS)
