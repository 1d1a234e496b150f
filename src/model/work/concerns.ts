// Concerns: facts about a session's work that its "done" or "working" would hide. A false alarm costs more than a
// missed one. docs/concerns.md has the rules.
import type { Activity } from '../activity.ts'
import { duration } from '../time.ts'
import type { Verdict } from './checks/verdicts.ts'
import type { LoopState } from './loops.ts'
import type { CheckKind, Concern, ConcernKind } from './work.ts'

interface CheckRun {
  kind: CheckKind
  /** Not `name`, so that it is masked again with the other text of a summary. */
  command: string
  passed: boolean | null
  exitCode?: number | undefined
  isElsewhere?: true | undefined
  at: number
  /** When its command returned. An edit counts as later only after that, since calls may be recorded together. */
  endedAt: number
}

type Timed = { at: number; endedAt?: number | undefined }

/** What a fragment's summary keeps of its work. Its keys are data. */
export interface WorkState extends LoopState {
  /** The last of each kind, oldest first. */
  checks?: CheckRun[]
  /** Of the last edit that would outdate a check. */
  editedAt?: number
  /** That edit's path, as seen from the session's folder. */
  edited?: string
  /** Of the last run of a formatter. */
  formattedAt?: number
  committedAt?: number
  running?:
    | (Timed & { checks?: Pick<Verdict, 'kind' | 'name'>[] | undefined; copiedFrom?: string | undefined })[]
    | undefined
}

export function noteEdit(state: WorkState, path: string, at: number): void {
  if (at < (state.editedAt ?? 0)) return
  state.editedAt = at
  state.edited = path
}

export function noteChecks(state: WorkState, verdicts: Verdict[], { at, endedAt = at }: Timed): void {
  if (verdicts.length === 0) return
  const runs = verdicts.map(({ kind, name, passed, exitCode, isElsewhere }) => ({
    kind,
    command: name,
    passed,
    exitCode,
    isElsewhere,
    at,
    endedAt,
  }))
  state.checks = lastOfEachKind([...(state.checks ?? []), ...runs])
}

function lastOfEachKind(runs: CheckRun[]): CheckRun[] {
  const sorted = runs.toSorted((a, b) => a.at - b.at)
  return sorted.filter((run) => sorted.findLast(({ kind }) => kind === run.kind) === run)
}

/** With those that have no result, which leave the earlier ones in doubt. */
function checksOf({ checks = [], running = [] }: WorkState): CheckRun[] {
  const open = running.flatMap(({ checks = [], copiedFrom, at, endedAt = at }) =>
    copiedFrom ? [] : checks.map(({ kind, name }) => ({ kind, command: name, passed: null, at, endedAt })),
  )
  return [...checks, ...open]
}

const FAILED: Record<CheckKind, string> = {
  tests: 'its tests failed',
  types: 'its type check failed',
  lint: 'its lint failed',
  build: 'its build failed',
  other: 'its checks failed',
}

/** A turn that begins this long after something is taken for another task. */
export const SAME_TASK_MS = 60 * 60_000

/** Of a session whose turn is over. `states` are its own and its subagents', and `beganAt` is its last turn's start. */
export function concernsWhenDone(states: WorkState[], beganAt: number): Concern[] {
  const checks = lastOfEachKind(states.flatMap(checksOf))
  const last = checks.at(-1)
  if (!last) return []
  const { editedAt = 0, edited = '' } = states.reduce((a, b) => ((b.editedAt ?? 0) > (a.editedAt ?? 0) ? b : a))
  const formattedAt = Math.max(...states.map((state) => state.formattedAt ?? 0))

  const stands = (check: CheckRun): boolean => {
    const { kind, at, endedAt } = check
    // A later task of several checks, or tests that had to be compiled, may have done this one again.
    const isRepeated = checks.some(
      (later) =>
        later.at > at &&
        (later.kind === 'other' ||
          (later.passed && (kind === 'other' || (kind === 'build' && later.kind === 'tests')))),
    )
    if (isRepeated || ((kind === 'lint' || kind === 'other') && formattedAt >= at)) return false
    // An edit may have mended it. That is left to say only while nothing has been checked since, in the same turn.
    return editedAt > endedAt ? at === last.at && at >= beganAt : endedAt > beganAt - SAME_TASK_MS
  }
  const failed = checks.filter((check) => check.passed === false && !check.isElsewhere && stands(check))
  const concerns = Object.entries(FAILED).flatMap(([kind, brief]): Concern | [] => {
    const check = failed.find((each) => each.kind === kind)
    if (!check) return []
    const status = check.exitCode ? `, exit ${check.exitCode}` : ''
    const since = editedAt > check.endedAt ? ', before its last edit' : ''
    return { kind: 'checkFailed', says: `${brief}: ${check.command}${status}${since}`, brief }
  })
  if (editedAt > last.endedAt) {
    const says = `it edited ${edited} after its last check: ${last.command}${last.passed === false ? ', which failed' : ''}`
    concerns.push({ kind: 'editedSinceCheck', says, brief: 'it edited after its last check' })
  }
  return concerns
}

/** A model may think for minutes, and a build or a suite of tests may run for much longer. */
const SILENCE_MS = { model: 10 * 60_000, tool: 30 * 60_000 }
const SLEEP_UNITS: Record<string, number> = { m: 60_000, h: 3_600_000 }

/** Of a working session. `activeAt` is its last sign of life. */
export function stalled({ turn, openTools }: Activity, activeAt: number, now: number): Concern | undefined {
  // Its client says that it works, while its records tell nothing of this turn.
  if (turn !== 'running') return undefined
  const tool = openTools.at(-1)
  const [, count = 0, unit = ''] = /\bsleep (\d+)([mh]?)/.exec(tool?.detail ?? '') ?? []
  const allowedMs = tool ? SILENCE_MS.tool + Number(count) * (SLEEP_UNITS[unit] ?? 1000) : SILENCE_MS.model
  if (now - activeAt <= allowedMs) return undefined
  const silence = `it has been silent for ${duration(now - activeAt)}`
  const call = tool ? `, in ${[tool.name, tool.detail].filter(Boolean).join(': ')}` : ', with no tool running'
  return { kind: 'stalled', says: silence + call, brief: 'it has gone silent' }
}

const GRAVITY: ConcernKind[] = ['checkFailed', 'looping', 'stalled', 'collision', 'editedSinceCheck']

export function gravestFirst(concerns: (Concern | undefined)[]): Concern[] {
  return concerns.flatMap((each) => each ?? []).sort((a, b) => GRAVITY.indexOf(a.kind) - GRAVITY.indexOf(b.kind))
}
