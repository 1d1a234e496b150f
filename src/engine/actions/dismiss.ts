// The ways to stop a session from calling for the user: as seen, as snoozed, or as ended.

import { labelOf } from '../../clients/index.ts'
import { UsageError } from '../../model/errors.ts'
import { LIMITS } from '../../model/limits.ts'
import { needsUser, type OpenSession, SNOOZE_MINUTES } from '../../model/session.ts'
import { placeName, snoozeText, stateWord } from '../../model/state-words.ts'
import { inertLine, plural } from '../../model/text.ts'
import { latestPossible } from '../../model/time.ts'
import type { ActionResult } from '../api.ts'
import type { Live } from '../live/live-session.ts'
import { saveClosed, saveSnooze } from '../live/set-aside.ts'
import { clearBinding } from '../live/terminal-bindings.ts'
import type { Perch } from '../perch.ts'
import { markSeen } from '../store/sessions.ts'

export function nameOf(session: OpenSession): string {
  const place = placeName(session)
  return inertLine(`${labelOf(session.client)}${place ? ` in ${place}` : ''}`)
}

export function dismiss(perch: Perch, sessions: Live[]): ActionResult {
  const done = sessions.filter(({ session }) => session.unseen)
  const now = perch.now()
  for (const { key, activity } of done) {
    // A client's clock can be a little ahead of this one.
    const endedAt = [activity.since, activity.lastEventAt].filter((at) => at <= latestPossible(now))
    if (key !== undefined) markSeen(perch.store, key, Math.max(now, ...endedAt))
  }
  return { ok: true, message: done.length > 0 ? `Dismissed ${plural(done.length, 'session')}.` : 'Nothing to dismiss.' }
}

export function snooze(perch: Perch, live: Live, minutes = SNOOZE_MINUTES): ActionResult {
  if (typeof minutes !== 'number' || !(minutes >= 0 && minutes <= LIMITS.snoozeMinutes)) {
    throw new UsageError(`a snooze lasts a week at most, which is ${LIMITS.snoozeMinutes} minutes`)
  }
  const { session } = live
  const [name, now] = [nameOf(session), perch.now()]
  if (minutes === 0) {
    saveSnooze(perch.store, live, null, now)
    return { ok: true, message: `${name} is ${session.snoozedUntil ? 'no longer' : 'not'} snoozed.` }
  }
  if (!needsUser(session) && !session.snoozedUntil) {
    return { ok: false, message: `${name} is ${stateWord(session)}, so there is nothing to snooze.` }
  }
  const snoozedUntil = now + Math.round(minutes * 60_000)
  saveSnooze(perch.store, live, snoozedUntil, now)
  return { ok: true, message: `${name} is ${snoozeText({ snoozedUntil }, now)}.` }
}

export function close(perch: Perch, live: Live): ActionResult {
  perch.store.write(() => {
    saveClosed(perch.store, live, perch.now())
    dismiss(perch, [live])
    // So that `restore` does not offer it.
    if (live.key !== undefined) clearBinding(perch, live.key)
  })
  return { ok: true, message: `${nameOf(live.session)} counts as ended, until it does something new.` }
}
