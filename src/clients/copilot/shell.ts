// A command's result. `success` only says that the tool worked: the exit code is in a note at the end of the output.
import { type Json, number, object, string } from '../../model/json.ts'
import { type CommandEnd, exited } from '../shared/commands.ts'

const EXITED = /^<(?:(?:command with id: |shellId: )(\S+) )?(?:exited|completed) with exit code (-?\d+)>$/
/** It went to the background, outlasted the call's wait, or was stopped. */
const NOT_EXITED =
  /^<(?:waiting for )?(?:detached )?command (?:started in [\w ]{1,40} )?with (?:shellId|sessionId|id): ([^\s>]+)(?: .*)?>$/i
const NEVER_RAN = /^(?:Command not executed|Invalid inputs|Multiple validation errors|Permission |The user rejected)/
const CUT_SHORT = /\b(?:aborted|cancell?ed|interrupted)\b/i

export interface ShellResult {
  end: CommandEnd
  /** The id by which later calls and notifications name a command that runs on. */
  shell?: string | undefined
}

/** From the data of `tool.execution_complete`. */
export function shellResult({ success, result, error, shellExecution }: Json): ShellResult {
  const { message, code: kind } = object(error)
  const text = (string(object(result).content) ?? string(message) ?? '').trimEnd()
  const start = text.lastIndexOf('\n') + 1
  const [exit, running] = [EXITED.exec(text.slice(start)), NOT_EXITED.exec(text.slice(start))]
  const output = exit || running ? text.slice(0, start).trimEnd() : text
  const code = number(object(shellExecution).exitCode) ?? (exit ? Number(exit[2]) : undefined)
  if (code !== undefined) return { end: exited(code, output), shell: exit?.[1] }
  if (running) return { end: { result: 'unfinished', output }, shell: running[1] }
  if (success !== false) return { end: { result: undefined, output } }
  if (kind === 'denied' || kind === 'rejected' || NEVER_RAN.test(text)) return { end: { result: 'refused' } }
  return { end: { result: CUT_SHORT.test(text) ? 'unfinished' : undefined, output } }
}
