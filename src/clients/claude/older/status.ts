// The state of a client that does not write it down. Its records look the same at a dialog as during a tool.
import type { Activity, ToolCall } from '../../../model/activity.ts'
import { type ClientStatus, type Evidence, TURN_QUIET_MS } from '../../../model/state.ts'
import type { Machine } from '../../../system/machine.ts'
import { SHELL_TOOLS, WRITING_TOOLS } from '../records/tools.ts'
import type { Typed } from './recent.ts'

/** A permitted edit is over, and a permitted command has started, within this time. */
const DIALOG_AFTER_MS = 1000
const LONGEST_COMPACTION_MS = 5 * 60_000
/** A process's start is rounded, and a row's time is a little before or after the call begins. */
const START_SLACK_MS = 1000
const INSTANT_TOOLS = new Set([...WRITING_TOOLS, 'Read', 'EnterPlanMode'])

/** The input box: a prompt character under a rule. A dialog takes its place. */
const INPUT_BOX = /^─{20,}.*\n[>❯!#](?:\s|$)/m
const CHOICE = /^[\s│]*❯ \d+\. /m
/** On the spinner's line, or in the footer under the input box. */
const SPINNER = /^[·✢✳✶✻✽*] .*….*\besc to interrupt|^─{20,}\n.*\besc to interrupt/m
const SPINNER_WORD = /^[·✢✳✶✻✽*] .*…/m
/** The spinner, a todo list and queued prompts stand between the conversation and the input box. */
const LIVE_LINES = 20

interface Watched {
  pid: number
  startedAt: number
  typed: Typed | undefined
  /** When its transcript was last written. */
  changedAt: number
}

export function inferStatus(watched: Watched, activity: Activity, machine: Machine, now: number): ClientStatus | null {
  const tools = activity.openTools.filter(({ at }) => at >= watched.startedAt)
  return (
    fromScreen(machine.terminalScreen(watched.pid), tools) ??
    fromCompaction(watched, now) ??
    (tools.length > 0 ? fromTools(watched.pid, tools, machine, now) : fromSilence(watched, activity, now))
  )
}

function fromScreen(screen: string | null, tools: ToolCall[]): ClientStatus | null {
  const bottom = screen?.trimEnd().split('\n').slice(-LIVE_LINES).join('\n') ?? ''
  const seen = (says: string): Evidence => ({ source: 'terminal', says })
  if (SPINNER.test(bottom)) return { state: 'working', evidence: seen('it offers Esc to interrupt') }
  if (tools.length > 0 && CHOICE.test(bottom) && !INPUT_BOX.test(bottom)) {
    return { state: 'waiting', reason: 'permission', evidence: seen('it shows a dialog') }
  }
  // A narrow terminal, or typing, hides that offer, but not the spinner's own word.
  if (tools.length === 0 && INPUT_BOX.test(bottom) && !SPINNER_WORD.test(bottom)) {
    return { state: 'idle', evidence: seen('it shows the input box and no spinner') }
  }
  return null
}

function fromCompaction({ typed, startedAt, changedAt }: Watched, now: number): ClientStatus | null {
  if (!typed || !/^\/compact\b/.test(typed.text) || typed.at < startedAt) return null
  if (changedAt > typed.at + START_SLACK_MS || now - typed.at > LONGEST_COMPACTION_MS) return null
  const evidence = { source: 'history', says: '/compact was typed and has left no record yet', unsure: true }
  return { state: 'working', since: typed.at, evidence }
}

function fromTools(pid: number, tools: ToolCall[], machine: Machine, now: number): ClientStatus | null {
  const guess = (says: string): Evidence => ({ source: 'process', says, unsure: true })
  // A call that starts a subagent stays open while the subagent's own calls come and go.
  const tool = tools.find(({ name }) => name !== 'Task' && name !== 'Agent')
  if (!tool) return null
  if (tool.asks)
    return { state: 'waiting', reason: tool.asks, since: tool.at, evidence: guess(`${tool.name} asks the user`) }

  const isCommand = SHELL_TOOLS.has(tool.name)
  if (isCommand && runsCommand(pid, tool, machine))
    return { state: 'working', evidence: guess('a command has started since the call') }
  if (now - tool.at < DIALOG_AFTER_MS || !(isCommand || INSTANT_TOOLS.has(tool.name))) {
    return { state: 'working', evidence: guess(`${tool.name} is running, or waits for permission`) }
  }
  const says = isCommand ? 'no command has started since the call' : `a permitted ${tool.name} would be over by now`
  return { state: 'waiting', reason: 'permission', since: tool.at, evidence: guess(says) }
}

/** The client has other children: servers, git, and the shell that it sets up before the first dialog. */
function runsCommand(pid: number, { at, detail }: ToolCall, machine: Machine): boolean {
  const firstWord = (text: string | undefined): string | undefined => text?.match(/\w+/)?.[0]
  return machine
    .processes()
    .filter(({ parent, startedAt }) => parent === pid && (startedAt ?? 0) >= at - START_SLACK_MS)
    .some(
      (child) =>
        firstWord(
          machine
            .commandLine(child.pid)
            .join(' ')
            .split(/\beval /)[1],
        ) === firstWord(detail),
    )
}

function fromSilence({ startedAt }: Watched, activity: Activity, now: number): ClientStatus | null {
  const { turn, mayBeOver, lastEventAt, subagentAtWork } = activity
  const isDue = turn === 'running' && !mayBeOver
  // A subagent in the background outlasts the turn that started it.
  const isDelegated = subagentAtWork && (turn === 'running' || turn === 'completed')
  if (!(isDue || isDelegated) || lastEventAt < startedAt || now - lastEventAt > TURN_QUIET_MS) return null
  const says = isDue ? 'a reply is due, unless Esc came before any of it' : 'a subagent has not finished'
  return { state: 'working', evidence: { source: 'transcript', says, unsure: true } }
}
