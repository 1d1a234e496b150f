// The commands that an app server runs for one session. Its other children are other threads' commands, hooks and MCP servers.
import type { ToolCall } from '../../../model/activity.ts'
import type { Machine, ProcessInfo } from '../../../system/machine.ts'
import { START_SLACK_MS } from './loaded.ts'

export interface Command {
  /** Undefined where the system withholds the command's environment, so that it is the session's only by a guess. */
  thread: string | undefined
  /** The latest that it may have started. */
  startedBy: number
  /** Its command line. */
  line: string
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
    const command = (thread?: string): Command => ({ thread, startedBy, line: machine.commandLine(pid).join(' ') })
    // Codex gives each command this variable, whatever `shell_environment_policy` says.
    const { CODEX_THREAD_ID: thread, PATH } = machine.variables(pid, ['CODEX_THREAD_ID', 'PATH'])
    if (thread || PATH) return thread && threads.includes(thread) ? [command(thread)] : []
    const guessed = command()
    return calls.some((call) => mayRun(child, guessed.line, call)) ? [guessed] : []
  })
}

/** Shells and Windows quote a command in their own ways. */
const letters = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '')

/** How many letters of `command` a process's `line` spells out, or 0 if it has not its first `compared`. */
export function likeness(line: string, command: string, compared = Infinity): number {
  // A shell hands its process over to its last command.
  const texts = [command, command.split(/[;&|]/).at(-1) ?? ''].map((text) => letters(text).slice(0, compared))
  return texts.find((text) => letters(line).includes(text))?.length ?? 0
}

/** Windows's sandbox does not show the command at all. */
function mayRun({ name, startedAt }: ProcessInfo, line: string, { at, detail }: ToolCall): boolean {
  const isSoonAfter = (startedAt ?? at) < at + COMMAND_START_MS
  if (name.startsWith('codex-command-runner')) return isSoonAfter
  return likeness(line, detail, COMPARED_CHARS) > 0 || ((!letters(detail) || !letters(line)) && isSoonAfter)
}
