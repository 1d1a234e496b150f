// Concerns: facts about a session's work that its "done" or "working" would hide. A false alarm costs more than a
// missed one. docs/concerns.md has the rules.
import type { Activity } from '../activity.ts'
import { duration } from '../time.ts'
import { overlap, RAN_WORKSPACES } from './checks/places.ts'
import type { Verdict } from './checks/verdicts.ts'
import { abandonedLoop, type LoopState } from './loops.ts'
import type { CheckKind, Concern, ConcernKind } from './work.ts'

interface CheckRun {
  kind: CheckKind
  /** Not `name`, so that it is masked again with the other text of a summary. */
  command: string
  place?: string | undefined
  isRecursive?: true | undefined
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
  /** The last of each kind in each place, oldest first. Those before an open stash stay beside those after it. */
  checks?: CheckRun[]
  stashedAt?: number | undefined
  /** Of the last edit that would outdate a check. */
  editedAt?: number
  /** That edit's path, as seen from the session's folder. */
  edited?: string
  /** Of the last run of a formatter. */
  formattedAt?: number
  running?:
    | (Timed & { checks?: Pick<Verdict, 'kind' | 'name' | 'place'>[] | undefined; copiedFrom?: string | undefined })[]
    | undefined
}

export function noteEdit(state: WorkState, path: string, at: number): void {
  if (at < (state.editedAt ?? 0)) return
  state.editedAt = at
  state.edited = path
}

export const hasFailure = ({ checks }: WorkState = {}): boolean =>
  checks?.some(({ passed }) => passed === false) ?? false

export function noteChecks(state: WorkState, verdicts: Verdict[], { at, endedAt = at }: Timed, output = ''): void {
  if (verdicts.length === 0) return
  const isRecursive = (hasFailure(state) && RAN_WORKSPACES.test(output)) || undefined
  const runs = verdicts.map(({ kind, name, place, passed, exitCode, isElsewhere }) => ({
    kind,
    command: name,
    place,
    isRecursive,
    passed,
    exitCode,
    isElsewhere,
    at,
    endedAt,
  }))
  state.checks = latest([...(state.checks ?? []), ...runs], state.stashedAt).slice(-RUNS_KEPT)
}

const RUNS_KEPT = 24

function latest(runs: CheckRun[], stashedAt = 0): CheckRun[] {
  const replaces = (later: CheckRun, run: CheckRun): boolean =>
    later.kind === run.kind && later.at > stashedAt === run.at > stashedAt && overlap(later, run)
  const sorted = runs.toSorted((a, b) => a.at - b.at)
  return sorted.filter((run) => sorted.findLast((later) => replaces(later, run)) === run)
}

/** With those that have no result, which leave the earlier ones in doubt. */
function checksOf({ checks = [], running = [] }: WorkState): CheckRun[] {
  const open = running.flatMap(({ checks = [], copiedFrom, at, endedAt = at }) =>
    copiedFrom
      ? []
      : checks.map(({ kind, name, place }) => ({ kind, command: name, place, passed: null, at, endedAt })),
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
  const checks = latest(states.flatMap(checksOf))
  // What a subagent gave up, the session may have done in another way. And a check has its own rules.
  const loop = abandonedLoop(states[0], beganAt, checks)
  const last = checks.at(-1)
  if (!last) return loop
  const { editedAt = 0, edited = '' } = states.reduce((a, b) => ((b.editedAt ?? 0) > (a.editedAt ?? 0) ? b : a))
  const formattedAt = Math.max(...states.map((state) => state.formattedAt ?? 0))

  const stands = (check: CheckRun): boolean => {
    const { kind, at, endedAt } = check
    // A later task of several checks, or tests that had to be compiled, may have done this one again.
    const isRepeated = checks.some(
      (later) =>
        later.at > at &&
        overlap(later, check) &&
        (later.kind === 'other' ||
          (later.passed && (kind === 'other' || (kind === 'build' && later.kind === 'tests')))),
    )
    if (isRepeated || ((kind === 'lint' || kind === 'other') && formattedAt >= at)) return false
    // An edit may have mended it. That is left to say only while nothing has been checked since, in the same turn.
    return editedAt > endedAt ? at === last.at && at >= beganAt : endedAt > beganAt - SAME_TASK_MS
  }
  const failed = checks.filter((check) => check.passed === false && !check.isElsewhere && stands(check))
  const evidence = ({ command, exitCode, endedAt }: CheckRun): string =>
    `${command}${exitCode ? `, exit ${exitCode}` : ''}${editedAt > endedAt ? ', before its last edit' : ''}`
  const concerns = Object.entries(FAILED).flatMap(([kind, brief]): Concern | [] => {
    const runs = failed.filter((each) => each.kind === kind)
    return runs.length > 0 ? { kind: 'checkFailed', says: `${brief}: ${runs.map(evidence).join('; ')}`, brief } : []
  })
  concerns.push(...loop)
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

const GRAVITY: ConcernKind[] = ['checkFailed', 'looping', 'stalled', 'collision', 'editedSinceCheck', 'mergeRisk']

export function gravestFirst(concerns: (Concern | undefined)[]): Concern[] {
  return concerns.flatMap((each) => each ?? []).sort((a, b) => GRAVITY.indexOf(a.kind) - GRAVITY.indexOf(b.kind))
}
