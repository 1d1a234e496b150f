import type { Activity } from '../../model/activity.ts'
import { type ClientStatus, TURN_QUIET_MS } from '../../model/state.ts'
import type { Machine } from '../../system/machine.ts'
import type { Presence } from '../client.ts'
import { guessFromCalls, hooksFollow, type TitleMarks, titleStatus } from '../shared/gemini-status.ts'

const MARKS: TitleMarks = { '✋': 'waiting', '✦': 'working', '⏲': 'working', '◇': 'idle' }
const DIALOG = /^\S? ?Waiting for user confirmation/m
const SPINNER = /^\S .*\(esc to cancel, \d/m
/** The dialog, the spinner and the input box are at the foot of the screen. */
const LIVE_LINES = 12
/** After Esc, the title stays as it was until the command has been killed. */
const STOPPING_MS = 10_000

export function statusOf(pid: number, transcript: string | undefined, machine: Machine): Presence['status'] {
  return (records, now, hooks) => {
    const titled = titleStatus(machine.terminalTitle(pid), MARKS)
    const isStopping = records.turn === 'interrupted' && now - records.since < STOPPING_MS
    if (titled && !(isStopping && titled.state === 'working')) return titled
    const isCurrent = records.turn === 'running' && records.lastEventAt >= (machine.process(pid)?.startedAt ?? 0)
    if (!isCurrent) return null
    if (hooksFollow(records, hooks)) return hooks?.openTools.length === 0 ? afterReply(records) : null
    if (transcript?.endsWith('.json')) return fromScreen(machine.terminalScreen(pid)) ?? withoutCalls(records, now)
    return afterReply(records) ?? guessFromCalls(records.openTools, pid, machine, now)
  }
}

function afterReply({ mayBeOver }: Activity, unsure?: true): ClientStatus | null {
  if (!mayBeOver) return null
  return { state: 'idle', evidence: { source: 'transcript', says: 'no call followed the last reply', unsure } }
}

function fromScreen(screen: string | null): ClientStatus | null {
  const foot = screen?.trimEnd().split('\n').slice(-LIVE_LINES).join('\n') ?? ''
  if (DIALOG.test(foot)) {
    return { state: 'waiting', reason: 'permission', evidence: { source: 'terminal', says: 'it shows a dialog' } }
  }
  return SPINNER.test(foot) ? { state: 'working', evidence: { source: 'terminal', says: 'it shows a spinner' } } : null
}

/** The versions that write one document record a call only with its result. */
function withoutCalls(records: Activity, now: number): ClientStatus | null {
  if (records.mayBeOver || now - records.lastEventAt > TURN_QUIET_MS) return afterReply(records, true)
  const says = 'it works or waits for permission: this version leaves no sign of waiting'
  return { state: 'working', evidence: { source: 'transcript', says, unsure: true } }
}
