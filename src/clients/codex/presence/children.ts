// The commands that an app server runs for one session. Its other children are other threads' commands, hooks and MCP servers.
import type { ToolCall } from '../../../model/activity.ts'
import type { Machine, ProcessInfo } from '../../../system/machine.ts'
import { START_SLACK_MS } from './loaded.ts'

export interface Command {
  /** Undefined where the system withholds the command's environment, so that it is the session's only by a guess. */
  thread: string | undefined
  /** The latest that it may have started. */
  startedBy: number
}

/** A command that needs no approval has started this long after its call. */
export const COMMAND_START_MS = 2000
const COMPARED_CHARS = 40

/** Those that still run, and that started since the first of `calls`. */
export function commandsOf(machine: Machine, server: number, threads: string[], calls: ToolCall[]): Command[] {
  const since = Math.min(...calls.map(({ at }) => at)) - START_SLACK_MS
  return machine.processes().flatMap((child): Command[] => {
    const { pid, parent, name, startedAt } = child
    if (parent !== server || (startedAt ?? since) < since || name.startsWith('codex-code-mode')) return []
    const startedBy = (startedAt ?? Infinity) + START_SLACK_MS
    // Codex gives each command this variable, whatever `shell_environment_policy` says.
    const { CODEX_THREAD_ID: thread, PATH } = machine.variables(pid, ['CODEX_THREAD_ID', 'PATH'])
    if (thread || PATH) return thread && threads.includes(thread) ? [{ thread, startedBy }] : []
    return calls.some((call) => mayRun(machine, child, call)) ? [{ thread: undefined, startedBy }] : []
  })
}

/** Shells and Windows quote a command in their own ways, and Windows's sandbox does not show it at all. */
function mayRun(machine: Machine, { pid, name, startedAt }: ProcessInfo, { at, detail }: ToolCall): boolean {
  if (name.startsWith('codex-command-runner')) return (startedAt ?? at) < at + COMMAND_START_MS
  const letters = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '')
  const [wanted, line] = [letters(detail), letters(machine.commandLine(pid).join(''))]
  // A shell hands its process over to its last command.
  const last = letters(detail.split(/[;&|]/).at(-1) ?? '')
  if ([wanted, last].some((text) => text && line.includes(text.slice(0, COMPARED_CHARS)))) return true
  return (!wanted || !line) && (startedAt ?? at) < at + COMMAND_START_MS
}
