// Ranks a client's own signal against its hooks. A sure signal outranks them; a guess does not.
import type { Activity } from '../../model/activity.ts'
import type { HookState } from '../../model/fragment.ts'
import { CLOCK_SLACK_MS, withHooks } from '../../model/hook-activity.ts'
import type { ClientStatus } from '../../model/state.ts'

export interface Signals {
  records: Activity
  hooks: Activity | undefined
  hookState: HookState | undefined
  signal: ClientStatus | null
  /** When the client started a process that still runs, if it did so after `at`. Costly. */
  commandSince(at: number): number | undefined
}

/** A cancelled compaction fires no hook. */
const LONGEST_COMPACTION_MS = 5 * 60_000

/** What `decideState` should go by. */
export function resolveSignals(signs: Signals, now: number): { activity: Activity; signal: ClientStatus | null } {
  const { records, hookState, signal } = signs
  const activity = withHooks(records, signs.hooks)
  if (signal && !signal.evidence.unsure) {
    // Another hook may have blocked the prompt that ours announced.
    const neverRan = signal.state === 'idle' && activity.turn === 'running' && records.turn !== null
    return { activity: neverRan ? records : activity, signal }
  }
  if (hookState?.compacting) {
    const { at } = hookState.last
    if (records.lastEventAt < at + CLOCK_SLACK_MS && now - at < LONGEST_COMPACTION_MS) {
      const evidence = { source: 'hooks', says: 'it is compacting the conversation' }
      return { activity, signal: { state: 'working', since: at, evidence } }
    }
  }
  if (!activity.byHooks) return { activity, signal }

  // An approval fires no hook, and the command may run for an hour.
  const since = activity.waiting?.reason === 'permission' ? signs.commandSince(activity.waiting.at) : undefined
  if (since === undefined) return { activity, signal: null }
  const evidence = { source: 'process', says: 'a command has started since permission was asked', unsure: true }
  return { activity: { ...activity, waiting: null }, signal: { state: 'working', since, evidence } }
}
