// How a command ended: by its result or, once it has gone to the background, by a later notice or poll.

import { type Json, number, object, string } from '../../../model/json.ts'
import { LIMITS } from '../../../model/limits.ts'
import { pullRequestsFound } from '../../../model/work/commits.ts'
import { storableCommand } from '../../../model/work/secret-files.ts'
import type { Say } from '../../client.ts'
import type { CommandEnd } from '../../shared/commands.ts'
import { resultOfExit } from '../../shared/exit-codes.ts'
import { textOf, unescaped } from '../../shared/records.ts'
import type { ParserState } from './state.ts'

const EXIT_CODE = /^(?:Error: )?Exit code:? (-?\d+)\n?/
const CUT_SHORT =
  /^(?:\[Request interrupted|\[Tool call (?:interrupted|did not complete)|Command (?:killed|was (?:automatically )?cancelled)|Command timed out after|Interrupted by user|<error>Command was aborted|<tool_use_error>(?:Sibling tool call|Cancelled|Streaming fallback))/
const REFUSED =
  /^(?:The user doesn't want to|Permission (?:for this|to use)|(?:Claude|Qoder) requested permissions|User (?:rejected|denied)|<tool_use_error>|(?:Hook )?PreToolUse:|\w+ operation blocked by hook)/
/** These give every command that ran and failed an exit code. Any other error is a reason for not running it. */
const GIVES_EXIT_CODES = /^(?:2\.[1-9]|[3-9]\.)/
/** What the client makes of the exit code 1 of `grep`, `diff`, `find` and `test`. */
const HARMLESS_EXIT = /^(?:No matches found|Files differ|Some directories were inaccessible|Condition is false)$/
/** For rows with no `toolUseResult`. `skim` looks for the word "background". */
const IN_BACKGROUND =
  /^Command (?:running in|was manually|exceeded the|did not complete)[^\n]{0,120}?background[^\n]{0,24}?ID: ([\w-]+)/m
const NO_OUTPUT = /^\(\w+ completed with no output\)$/
const JOBS_KEPT = 16

export function endCommand(id: string, result: Json, row: Json, state: ParserState, say: Say): void {
  const [failed, text] = [result.is_error === true, textOf(result.content)]
  say({ type: 'commandEnded', id, ...commandEnd(failed, text, row, state.version) })
  if (failed) return
  const job = jobOf(text, row)
  if (job) keepJob(job, id, state)
  readGitOperation(id, object(object(row.toolUseResult).gitOperation), text, say)
}

/** `text` is what the model was told. */
export function commandEnd(failed: boolean, text: string, row: Json, version = ''): CommandEnd {
  if (failed) return failedEnd(text, row, version)
  const details = object(row.toolUseResult)
  const output = outputOf(details, text)
  return jobOf(text, row) || hasNoEnd(details) ? { result: 'unfinished', output } : { ...succeededEnd(details), output }
}

function jobOf(text: string, { toolUseResult }: Json): string | undefined {
  if (!toolUseResult) return IN_BACKGROUND.exec(text)?.[1]
  const { backgroundTaskId, kind, taskId } = object(toolUseResult)
  return string(kind === 'backgrounded' ? taskId : backgroundTaskId)
}

/** Qoder's results have a `kind`. */
const hasNoEnd = ({ interrupted, kind = 'completed' }: Json): boolean => interrupted === true || kind !== 'completed'

function succeededEnd({ returnCodeInterpretation, exitCode }: Json): CommandEnd {
  const meaning = string(returnCodeInterpretation)
  // Only Qoder's results have the code.
  if (typeof exitCode === 'number') return { result: meaning ? 'ok' : resultOfExit(exitCode), exitCode }
  return { result: 'ok', exitCode: meaning ? (HARMLESS_EXIT.test(meaning) ? 1 : undefined) : 0 }
}

function failedEnd(text: string, { toolCallEnded, toolDenialKind }: Json, version: string): CommandEnd {
  const [header = '', code] = EXIT_CODE.exec(text) ?? []
  const [output, exitCode] = [text.slice(header.length), code ? Number(code) : undefined]
  if (toolCallEnded === 'stopped_during_run' || CUT_SHORT.test(output))
    return { result: 'unfinished', exitCode, output }
  if (exitCode) return { result: resultOfExit(exitCode), exitCode, output }
  const isRefused = toolDenialKind !== undefined || REFUSED.test(text) || GIVES_EXIT_CODES.test(version)
  return { result: isRefused ? 'refused' : 'failed', output }
}

/** The model's copy may be cut or filtered, and has the client's remarks. */
function outputOf({ stdout, stderr, isImage }: Json, text: string): string {
  if (typeof stdout !== 'string' || isImage === true) return NO_OUTPUT.test(text) ? '' : text
  return string(stderr) ? `${stdout}${stdout && '\n'}${stderr}` : stdout
}

function readGitOperation(id: string, { commit, pr }: Json, text: string, say: Say): void {
  const [sha, url] = [string(object(commit).sha), string(object(pr).url)]
  if (sha) say({ type: 'committed', id, sha })
  // A `pr-link` row is also written for a pull request that was only edited or commented on.
  // Behind a pipe, one that was there already passes for created.
  if (url && object(pr).action === 'created' && !pullRequestsFound(text)) say({ type: 'pullRequestOpened', id, url })
}

// A line that the user ran with `!`. Its output is in the next row, which only sometimes tells how it ended.

const SHELL_OUTPUT =
  /^<bash-stdout>(.*)<\/bash-stdout>\s*<bash-stderr>(.*)<\/bash-stderr>(?:\s*<bash-exit-code>(\d+)<)?/s
const FOLDER_RESET = /\n?Shell cwd was reset to .*$/

export function startShellLine(command: string, row: Json, state: ParserState, say: Say): void {
  const [id, cwd] = [string(row.uuid)?.slice(0, LIMITS.idChars), string(row.cwd)?.slice(0, LIMITS.pathChars)]
  const tellsResult = id && state.version && !state.summarises
  if (tellsResult) state.shellLine = { id, cwd, command: storableCommand(command, LIMITS.commandChars) }
  else say({ type: 'commandRun', command, cwd, byUser: true })
}

/** `text` is that of the row after the line's. */
export function endShellLine(text: string, state: ParserState, say: Say): void {
  const line = state.shellLine
  if (!line) return
  state.shellLine = undefined
  const [, stdout = '', stderr = '', code] = SHELL_OUTPUT.exec(text) ?? []
  const [errors, job] = [stderr.replace(FOLDER_RESET, ''), IN_BACKGROUND.exec(stdout)?.[1]]
  const [exitCode, output] = [code ? Number(code) : undefined, unescaped(stdout + errors)]
  // All that a command prints is given as `stdout` if it succeeds, and as `stderr` if it fails.
  let result: CommandEnd['result'] | undefined = !stdout === !errors ? undefined : stdout ? 'ok' : 'failed'
  if (exitCode !== undefined) result = resultOfExit(exitCode)
  if (job || CUT_SHORT.test(errors || text)) result = 'unfinished'
  if (job) keepJob(job, line.id, state)
  say({ type: 'commandRun', ...line, id: result && line.id, byUser: true })
  if (result) say({ type: 'commandEnded', id: line.id, result, exitCode: result === 'ok' ? 0 : exitCode, output })
}

// Jobs in the background.

const NOTICE = /^\s*<(?:task|bash)-notification>\s*<(?:task|shell)-id>([\w-]+)</
const NOTICE_STATUS = /<status>(\w+)</
const NOTICE_CODE = /exit code (-?\d+)[^"<]*<\/summary>/

/** One text may hold the notices of several jobs. */
export function readJobNotices(text: string, state: ParserState, say: Say): void {
  if (!state.jobs || !NOTICE.test(text)) return
  for (const notice of text.split(/(?<=<\/\w+-notification>)/)) {
    const code = NOTICE_CODE.exec(notice)?.[1]
    const exitCode = code ? Number(code) : undefined
    endJob(NOTICE.exec(notice)?.[1], { status: NOTICE_STATUS.exec(notice)?.[1], exitCode }, state, say)
  }
}

/** The result of `TaskOutput`, or of `BashOutput` before it. True when it ends a job, whose event then has the output. */
export function readPoll(result: Json, row: Json, state: ParserState, say: Say): boolean {
  const text = textOf(result.content)
  const field = (tag: string): string | undefined => new RegExp(`^<${tag}>([\\w-]+)<`, 'm').exec(text)?.[1]
  const details = object(row.toolUseResult)
  const task = object(details.task ?? details)
  const job = string(task.task_id ?? task.shellId) ?? field('task_id')
  const code = field('exit_code')
  const exitCode = number(task.exitCode) ?? (code ? Number(code) : undefined)
  const output = string(task.output) ?? outputOf(task, /<output>\n(.*)\n<\/output>/s.exec(text)?.[1] ?? '')
  return endJob(job, { status: task.status ?? field('status'), exitCode, output }, state, say)
}

function keepJob(job: string, id: string, state: ParserState): void {
  state.jobs = [...(state.jobs ?? []).slice(1 - JOBS_KEPT), [job.slice(0, LIMITS.idChars), id]]
}

function endJob(
  job: string | undefined,
  { status, exitCode, output }: Omit<CommandEnd, 'result'> & { status: unknown },
  state: ParserState,
  say: Say,
): boolean {
  const id = state.jobs?.find(([name]) => name === job)?.[1]
  if (!id || (status !== 'completed' && status !== 'failed' && status !== 'killed')) return false
  const left = state.jobs?.filter(([name]) => name !== job)
  state.jobs = left?.length ? left : undefined
  const byStatus = status === 'completed' ? 'ok' : 'failed'
  const result = status === 'killed' ? 'unfinished' : exitCode ? resultOfExit(exitCode) : byStatus
  say({ type: 'commandEnded', id, result, exitCode, output })
  return true
}
