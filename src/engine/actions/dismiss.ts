// Clears "done". A session that waits goes on waiting: only an answer ends that.
import { latestPossible } from '../../model/clock.ts'
import { plural } from '../../model/text.ts'
import type { Live } from '../live/live-session.ts'
import type { Perch } from '../perch.ts'
import { markSeen } from '../store/seen.ts'

/** What an action came to, in a sentence for the user. */
export interface ActionResult {
  ok: boolean
  message: string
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
