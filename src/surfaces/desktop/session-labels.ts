// A session's line in the tray's menu.

import { labelOf } from '../../clients/index.ts'
import { groupOf, labelsOf, type OpenSession } from '../../model/session.ts'
import { MARKS, resetText, snoozeText, stateSummary } from '../../model/state-words.ts'
import { clip, inertLine } from '../../model/text.ts'
import { shortPlace } from '../../ui/short-place.ts'

const NAME_CHARS = 28
const SESSION_CHARS = 84
/** A concern does not push out all of the rest, and is never cut itself. */
const LEAST_ABOUT_CHARS = 24
const HOLD_MS = 20_000

/** Enough to tell it from the others. A submenu that is any wider would cover its menu. */
export function shortLabel(session: OpenSession, open: OpenSession[]): string {
  const who = [labelOf(session.client), ...labelsOf(session)].join(', ')
  const place = shortPlace(session, NAME_CHARS, open) ?? 'no project'
  return inertLine(`[${session.number}] ${MARKS[groupOf(session)]} ${place} · ${who}`)
}

export function sessionLabel(session: OpenSession, open: OpenSession[], now: number): string {
  const { asks, doing, failure, title } = session
  const about = asks ?? (session.unseen ? failure?.message : null) ?? doing ?? title
  const label = [shortLabel(session, open), stateSummary(session), resetText(failure, now), snoozeText(session, now)]
    .filter(Boolean)
    .join(', ')
  const room = Math.max(SESSION_CHARS, label.length + LEAST_ABOUT_CHARS)
  return clip(inertLine(about ? `${label} · ${about}` : label), room)
}

/**
 * What a working session is doing changes by the second, and no host knows for sure when its menu is open. So this
 * gives a function that keeps giving the same sessions, until their lines differ in more than that or are old.
 */
export function steadySessions(): (sessions: OpenSession[], now: number) => OpenSession[] {
  let held: { sessions: OpenSession[]; lines: string; at: number } | undefined
  return (sessions, now) => {
    const steady = sessions.map((each) => (each.state === 'working' ? { ...each, doing: null } : each))
    const lines = JSON.stringify(steady.map((each) => [each.id, sessionLabel(each, steady, now)]))
    if (held?.lines !== lines || Math.abs(now - held.at) >= HOLD_MS) held = { sessions, lines, at: now }
    return held.sessions
  }
}
