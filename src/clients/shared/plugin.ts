// What perch's plugins report. They run inside the client and know its state, so they share one small set of events.
import type { Outcome, SessionEvent } from '../../model/events.ts'
import type { FailureReport } from '../../model/failure.ts'
import type { ParsedHook } from '../../model/hooks.ts'
import { type Json, string } from '../../model/json.ts'
import type { Machine } from '../../system/machine.ts'
import type { HookContext, HookedSession, Presence } from '../client.ts'

/** `outcome` and `failure` say how the turn ended, for a payload that reports an end. */
export function readPluginEvent(
  payload: Json,
  context: HookContext,
  outcome: Outcome,
  failure?: FailureReport,
): ParsedHook | null {
  const session = string(payload.session)
  if (!session) return null
  const hook = (...events: SessionEvent[]): ParsedHook => ({
    session,
    cwd: string(payload.cwd),
    transcript: string(payload.transcript),
    events,
  })
  const text = string(payload.text) ?? ''
  switch (payload.event) {
    case 'opened':
    case 'closed':
      return { ...hook(), phase: payload.event }
    case 'started':
      return text ? hook({ type: 'turnStarted' }, { type: 'prompt', text }) : hook({ type: 'turnStarted' })
    case 'permission':
    case 'question':
      return hook({ type: 'waiting', reason: payload.event, detail: text })
    case 'answered':
      return hook({ type: 'answered' })
    case 'stopped':
      return context.activityOf(session).turn === 'running' ? hook({ type: 'turnEnded', outcome, failure }) : null
    default:
      return null
  }
}

/** The plugin sees every dialog, so its state holds unless the records show that the turn has since ended. */
export function followPlugin({ pid }: HookedSession, machine: Machine): Pick<Presence, 'openedAt' | 'status'> {
  const openedAt = (pid && machine.process(pid)?.startedAt) || null
  return {
    openedAt,
    status(records, _, hooks) {
      if (hooks?.turn !== 'running' || hooks.beganAt < (openedAt ?? 0)) return null
      if (records.turn !== 'running' && records.lastEventAt > hooks.lastEventAt) return null
      const { waiting, since } = hooks
      if (!waiting)
        return { state: 'working', since, evidence: { source: 'hooks', says: 'a turn runs, with no dialog' } }
      const evidence = { source: 'hooks', says: 'a dialog is open' }
      // A plan is put to the user in the dialog of a question.
      const isPlan = waiting.reason === 'question' && records.openTools.some(({ asks }) => asks === 'plan')
      return { state: 'waiting', reason: isPlan ? 'plan' : waiting.reason, since: waiting.at, evidence }
    },
  }
}
