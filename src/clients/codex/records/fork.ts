// An older fork begins with a copy of its parent's records under fresh timestamps. They belong to the parent.
import type { Json } from '../../../model/json.ts'
import { createdAt } from '../ids.ts'

export interface Replay {
  forkedAt: number
  lastAt: number
  /** The current turn's id has shown it to be the parent's. */
  proven: boolean
}

/** The copy is written in one go, and nobody types a prompt this soon after it. */
const BURST_GAP_MS = 1000

const OPENS_TURN = new Set<unknown>(['task_started', 'entered_review_mode', 'thread_goal_updated'])

export function isReplayed(replay: Replay, payload: Json, at: number): boolean {
  const turnAt = createdAt(payload.turn_id)
  const gap = at - replay.lastAt
  replay.lastAt = at
  if (turnAt !== undefined) {
    replay.proven = turnAt < replay.forkedAt
    return replay.proven
  }
  if (OPENS_TURN.has(payload.type)) replay.proven = false
  return replay.proven || gap < BURST_GAP_MS
}
