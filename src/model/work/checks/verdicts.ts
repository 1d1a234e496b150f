// Whether each check of a command passed. Where the exit status and the output leave a doubt, it is unknown.
import { inert } from '../../text.ts'
import type { PlannedCheck } from '../checks.ts'
import { parseScript, programWords } from '../script.ts'
import type { CheckKind, CommandResult } from '../work.ts'
import { tellsOfFailure } from './programs.ts'
import { type Finding, type OutputReading, readOutput } from './summaries.ts'

export interface Verdict {
  kind: CheckKind
  name: string
  place?: string | undefined
  passed: boolean | null
  /** The check's own, where it failed and that is known. */
  exitCode?: number | undefined
  isElsewhere?: true | undefined
}

export interface Ending {
  result: CommandResult
  exitCode?: number | undefined
  /** Undefined where the record does not have it. */
  output?: string | undefined
}

/** Timed out, not found, or ended by a signal from outside, also on Windows. A crash is a failure. */
const NO_VERDICT = new Set([-1, 124, 126, 127, 129, 130, 137, 141, 143, 144, 9009, 0xc000013a])
const NOT_FOUND = new Set([126, 127, 9009])
/** A check may print so many empty lines in a row, which a cut output then ends in. */
const BLANK_LINES = 2
/** Runners complain at the start and sum up at the end. */
const [HEAD_CHARS, TAIL_CHARS] = [8000, 24_000]

/** Without the checks that never ran, or could not start. */
export function verdictsOf(checks: PlannedCheck[], { result, exitCode, output }: Ending): Verdict[] {
  if (result === 'refused') return []
  // A client may take a status of 1 for a success, as when the last program is `grep`.
  const hasSucceeded = result === 'ok' && !exitCode
  const verdicts = checks.map(({ kind, name, place, passesWithCommand, isElsewhere }): Verdict => {
    return { kind, name, place, isElsewhere, passed: hasSucceeded && passesWithCommand ? true : null }
  })
  if (result === 'unfinished' || verdicts.every(({ passed }) => passed)) return verdicts

  const lines = linesOf(output ?? '')
  const reading = readOutput(lines)
  // A test may print "not found" as it fails.
  const hasRun = reading.findings.some(({ kinds, covers }) => kinds[0] === 'tests' && covers === 'run')
  const isCutShort = NO_VERDICT.has(exitCode ?? 0) || ((reading.didNotRun || reading.wasKilled) && !hasRun)
  const isRead = result === 'failed' || output !== undefined
  for (const [index, check] of checks.entries()) {
    const verdict = verdicts[index] as Verdict
    const status = echoedStatus(check, checks, lines)
    if (verdict.passed) continue
    if (status === 0) verdict.passed = true
    else if (status !== undefined || (result === 'failed' && check.failsWithCommand)) {
      if (isCutShort || NO_VERDICT.has(status ?? 0)) continue
      verdict.passed = false
      verdict.exitCode = status === undefined ? exitCode : status || undefined
    } else if (isRead && !check.hasOtherOutput) {
      const told = toldByOutput(check, checks, reading, lines.length)
      const isQuiet = result === 'ok' && isSilentPass(check, checks, reading, lines)
      verdict.passed = isCutShort && !(told && hasRun) ? null : (told ?? (isQuiet || null))
    }
  }
  const isMissing = reading.didNotRun || NOT_FOUND.has(exitCode ?? 0)
  const hasStarted = !isMissing || hasRun || reading.findings.some(({ passed }) => passed)
  const ran = followingChains(checks, verdicts, result === 'failed' ? exitCode : undefined)
  return ran.filter(({ passed }) => hasStarted || passed !== null)
}

function linesOf(output: string): string[] {
  const isLong = output.length > HEAD_CHARS + TAIL_CHARS
  const text = isLong ? `${output.slice(0, HEAD_CHARS)}…\n…${output.slice(-TAIL_CHARS)}` : output
  const lines = inert(text.replace(/\r\n?/g, '\n')).trimEnd().split('\n')
  return lines.map((line) => line.trim())
}

/** By the command's own `echo`. NaN is a failure whose status is not known. */
function echoedStatus(check: PlannedCheck, checks: PlannedCheck[], lines: string[]): number | undefined {
  const { echo, failureEcho } = check
  const isOwn = (line: string): boolean =>
    checks.every((other) => other === check || (other.echo !== line && other.failureEcho !== line))
  if (failureEcho && failureEcho !== echo && isOwn(failureEcho) && lines.includes(failureEcho)) return Number.NaN
  if (!echo) return undefined
  const [before = '', after] = echo.split('$?')
  if (after === undefined) return isOwn(echo) && echo !== failureEcho && lines.includes(echo) ? 0 : undefined
  const statuses = lines
    .filter((line) => line.startsWith(before) && line.endsWith(after))
    .map((line) => line.slice(before.length, line.length - after.length))
    .filter((status) => /^\d{1,3}$/.test(status))
  const alike = checks.filter((other) => other.echo === echo)
  return statuses.length === alike.length ? Number(statuses[alike.indexOf(check)]) : undefined
}

function toldByOutput(
  check: PlannedCheck,
  checks: PlannedCheck[],
  { findings, hasFailedTask, endsWithPass }: OutputReading,
  lineCount: number,
): boolean | undefined {
  const mayBeOf = ({ kinds }: Finding, { kind }: PlannedCheck): boolean => kinds.includes(kind)
  // The tests of `npm test` may not get as far as running, and those of `mvn package` fail the build.
  if (checks.length === 1 && (hasFailedTask || findings.some(({ passed }) => !passed))) return false
  const own = findings.filter((finding) => mayBeOf(finding, check))
  const rivals = checks.filter((other) => own.some((finding) => mayBeOf(finding, other)))
  const runs = own.filter(({ covers }) => covers === 'run')
  const failures = own.filter(({ passed }) => !passed)
  if (failures.some((finding) => checks.every((other) => other === check || !mayBeOf(finding, other)))) return false
  if (rivals.length > 1 && runs.length === rivals.length && rivals.every(({ kind }) => kind === check.kind)) {
    const passed = runs[rivals.indexOf(check)]?.passed
    return passed && failures.length > 0 && runs.every((run) => run.passed) ? undefined : passed
  }
  if (own.length === 0 || own.length < rivals.length || failures.length > 0 || hasFailedTask) return undefined
  const { shows, kind } = check
  const seesEnd = typeof shows === 'number' ? lineCount < shows : shows !== 'some'
  // A task of several checks may fail in a later one.
  if (kind === 'other') return (seesEnd && endsWithPass && shows !== 'failures') || undefined
  return seesEnd || (runs.length > 0 && rivals.length === 1) || undefined
}

/** Compilers and linters print nothing when all is well. */
function isSilentPass(
  { kind, silence }: PlannedCheck,
  checks: PlannedCheck[],
  reading: OutputReading,
  lines: string[],
): boolean {
  if (kind === 'tests' || kind === 'other' || !silence) return false
  const { spoken, findings } = reading
  // What is left may be the lines with which the command's other checks passed.
  const others = findings.filter(({ passed }) => passed && checks.length > 1).length
  const isWhole = (lines.some(Boolean) ? lines.length : 0) + BLANK_LINES < silence.lines
  return spoken.length === others && isWhole && (!silence.isScript || runsKnownPrograms(lines))
}

/** By npm's heading: `> shop@1.0.0 lint`, and then the script. */
function runsKnownPrograms(lines: string[]): boolean {
  const scripts = lines.filter((line, at) => line.startsWith('> ') && lines[at - 1]?.startsWith('> '))
  const commands = scripts.flatMap((line) => parseScript(line.slice(2)))
  return (
    commands.length > 0 &&
    commands.every((each) => tellsOfFailure(programWords(each)) && !each.hidesErrors && each.outputs.length === 0)
  )
}

/** In `a && b`, a verdict on b means that a passed, and a failure of a that b never ran. */
function followingChains(checks: PlannedCheck[], verdicts: Verdict[], exitCode: number | undefined): Verdict[] {
  for (let index = checks.length - 2; index >= 0; index--) {
    const verdict = verdicts[index] as Verdict
    if (checks[index]?.guardsNext && verdicts[index + 1]?.passed !== null) verdict.passed ??= true
  }
  let isStopped = false
  return verdicts.filter((verdict, index) => {
    const [wasStopped, check] = [isStopped, checks[index] as PlannedCheck]
    isStopped = check.guardsNext === true && (wasStopped || verdict.passed === false)
    if (verdict.passed === false && check.passesWithCommand) verdict.exitCode ??= exitCode
    return !wasStopped
  })
}
