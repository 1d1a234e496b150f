// The words of a notification.

import { statePhrase } from '../../model/state-words.ts'
import { clip, inertLine } from '../../model/text.ts'
import { ALERT_EVENTS, type Alert } from './alerts.ts'

export interface Notice {
  title: string
  body: string
}

type LabelOf = (client: string) => string

const LINE_CHARS = 180
const GROUP_LINES = 5

/** Those that wait come first, the longest wait before the others. */
export function mostUrgentFirst(alerts: Alert[]): Alert[] {
  const rank = ({ event }: Alert): number => (event === 'waiting' ? 0 : 1)
  return alerts.toSorted((a, b) => rank(a) - rank(b) || a.session.since - b.session.since)
}

export function noticeOf(alerts: Alert[], labelOf: LabelOf): Notice {
  const each = alerts.map((alert) => single(alert, labelOf))
  if (each[0] && each.length === 1) return each[0]
  const tally = ALERT_EVENTS.flatMap((event) => {
    const count = alerts.filter((alert) => alert.event === event).length
    return count > 0 ? `${count} ${event}` : []
  })
  const lines = each.slice(0, GROUP_LINES).map(({ title, body }) => line(body ? `${title}: ${body}` : title))
  if (each.length > GROUP_LINES) lines.push(`and ${each.length - GROUP_LINES} more`)
  return { title: `${alerts.length} sessions: ${tally.join(', ')}`, body: lines.join('\n') }
}

function single({ session }: Alert, labelOf: LabelOf): Notice {
  const { client, project, asks, title } = session
  return {
    title: line(`${labelOf(client)} ${statePhrase(session, project)}`),
    body: line(asks ?? title ?? ''),
  }
}

const line = (text: string): string => clip(inertLine(text), LINE_CHARS)
