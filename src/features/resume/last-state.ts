// What a session was doing when it went down, from the last poll that saw it and from what it recorded after that.
import { isUnread } from '../../engine/live/live-session.ts'
import type { SessionRow } from '../../engine/store/sessions.ts'
import { GOING_DOWN_MS, type TerminalBinding } from '../../engine/store/terminal-bindings.ts'
import type { Activity } from '../../model/activity.ts'

export type LastState = 'waiting' | 'working' | 'done' | 'failed'

export const WAS: Record<LastState, string> = {
  waiting: 'it was waiting for you, and that turn was cut off',
  working: 'it was working, and that turn was cut off',
  done: 'it was done, and its result is unread',
  failed: 'it had failed, and that is unread',
}

/** Null for one that was idle, with nothing unread. */
export function lastStateOf(
  row: SessionRow,
  activity: Activity,
  seen: TerminalBinding | undefined,
  downAt: number,
): LastState | null {
  const { state, seenAt = 0, openedAt = 0 } = seen ?? {}
  const inTurn = state === 'waiting' || state === 'working' ? state : null
  if (state && activity.lastEventAt <= seenAt && (inTurn || state === 'idle')) return inTurn
  if (row.detail === 'completed' || row.detail === 'failed') {
    if (!isUnread(row, activity, state === 'done' || state === 'failed' ? 0 : openedAt)) return null
    return row.detail === 'failed' ? 'failed' : 'done'
  }
  // A client that is hung up on may record that as an interruption.
  if (row.detail === 'interrupted') return downAt - activity.lastEventAt < GOING_DOWN_MS ? inTurn : null
  if (row.detail !== 'unfinished' || activity.lastEventAt < openedAt) return null
  return activity.waiting || activity.openTools[0]?.asks ? 'waiting' : 'working'
}
