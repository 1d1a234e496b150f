// Gemini CLI and Qwen Code record a call before they ask about it, so a dialog and a running tool look the same.

import type { Activity, ToolCall } from '../../model/activity.ts'
import { CLOCK_SLACK_MS } from '../../model/hook-activity.ts'
import type { ClientStatus, Evidence } from '../../model/state.ts'
import type { Machine } from '../../system/machine.ts'
import { commandStartedSince } from '../../system/processes/find.ts'

export const SHELL_TOOL = 'run_shell_command'
export const WRITING_TOOLS = new Set(['write_file', 'replace', 'edit', 'notebook_edit'])

/** A permitted edit is over, and a permitted command has started, within this time. */
const DIALOG_AFTER_MS = 1500
/** A process's start is rounded, and a command can start as soon as its call is recorded. */
const START_SLACK_MS = 1300

/** The characters that a client puts at the start of its terminal's title. */
export type TitleMarks = Record<string, ClientStatus['state']>

export function titleStatus(title: string | null, marks: TitleMarks): ClientStatus | null {
  const mark = title?.charAt(0) ?? ''
  const state = marks[mark]
  if (!state) return null
  const evidence = { source: 'terminal', says: `its title begins with ${mark}, which means ${state}` }
  return state === 'waiting' ? { state, reason: 'permission', evidence } : { state, evidence }
}

/** Whether hooks have fired during the current turn, and so would have reported a dialog. */
export function hooksFollow(records: Activity, hooks: Activity | undefined): boolean {
  return hooks?.turn != null && hooks.lastEventAt > records.beganAt - CLOCK_SLACK_MS
}

/** A guess at what the open calls are doing. Null when there are none, or one plainly asks the user. */
export function guessFromCalls(tools: ToolCall[], pid: number, machine: Machine, now: number): ClientStatus | null {
  const [first] = tools
  if (!first || first.asks) return null
  const guess = (says: string): Evidence => ({ source: 'process', says, unsure: true })
  const command = tools.find(({ name }) => name === SHELL_TOOL)
  if (command && commandStartedSince(machine, pid, command.at - START_SLACK_MS, now)) {
    return { state: 'working', evidence: guess('a command has started since the call') }
  }
  const wouldShow = tools.every(({ name }) => name === SHELL_TOOL || WRITING_TOOLS.has(name))
  if (!wouldShow || now - first.at < DIALOG_AFTER_MS) {
    return { state: 'working', evidence: guess(`${first.name} runs or waits for permission: only hooks tell which`) }
  }
  const why = command ? 'no command has started since the call' : `a permitted ${first.name} would be over by now`
  return { state: 'waiting', reason: 'permission', since: first.at, evidence: guess(`${why}; hooks would make sure`) }
}
