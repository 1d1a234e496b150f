// Concerns: facts about a session's work that its "done" or "working" would hide. A false alarm costs more than a
// missed one.
import type { PlannedCheck } from './checks.ts'
import type { CheckKind, CommandResult, Concern } from './work.ts'

interface LastCheck {
  /** Not `name`, so that it is masked again with the other text of a summary. */
  command: string
  passed: boolean | null
  exitCode?: number | undefined
  at: number
}

/** What a fragment's summary keeps of its work. Its keys are data. */
export interface WorkState {
  checks?: Partial<Record<CheckKind, LastCheck>>
  /** Of the last edit that would outdate a check. */
  editedAt?: number
  committedAt?: number
  /** The command that failed last, and how many times in a row with the same output and no edit between. */
  repeated?: { digest: string; command: string; count: number; at: number } | undefined
}

export interface EndedCommand {
  digest: string
  command: string
  at: number
  endedAt: number
  result: CommandResult
  exitCode: number | undefined
  verdicts: (PlannedCheck & { passed: boolean | null })[]
  excerpt: string | undefined
}

export function noteEdit(state: WorkState, at: number): void {
  state.editedAt = Math.max(state.editedAt ?? 0, at)
  if (state.repeated) state.repeated = undefined
}

export function noteResult(state: WorkState, ended: EndedCommand): void {
  const { digest, command, at, result, exitCode, verdicts } = ended
  for (const { kind, name, passed } of verdicts) {
    state.checks ??= {}
    state.checks[kind] = { command: name, passed, exitCode: exitCode || undefined, at }
  }
  const count = state.repeated?.digest === digest ? state.repeated.count + 1 : 1
  if (result === 'failed') state.repeated = { digest, command, count, at }
  else if (count > 1) state.repeated = undefined
}

const LOOP_RUNS = 3
const FAILED: Record<CheckKind, string> = {
  tests: 'its tests failed',
  types: 'its type check failed',
  lint: 'its lint failed',
  build: 'its build failed',
}

/** Of a session whose turn is over. `states` are those of its own fragment and of its subagents'. */
export function concernsWhenDone(states: WorkState[]): Concern[] {
  const all = states.flatMap(({ checks = {} }) => Object.entries(checks)).sort(([, a], [, b]) => a.at - b.at)
  const failed = [...new Map(all)].filter(([, { passed }]) => passed === false)
  const concerns = failed.map(([kind, { command }]): Concern => {
    const brief = FAILED[kind as CheckKind]
    return { kind: 'checkFailed', says: `${brief}: ${command}`, brief }
  })
  const last = all.at(-1)?.[1]
  if (last && states.some(({ editedAt = 0 }) => editedAt > last.at)) {
    const brief = 'it edited after its last check'
    concerns.push({ kind: 'editedSinceCheck', says: `${brief}: ${last.command}`, brief })
  }
  return concerns
}

/** Of a session in the middle of a turn, when a failing check is a part of the work. */
export function concernsWhileWorking(states: WorkState[]): Concern[] {
  const loop = states.map(({ repeated }) => repeated).find((repeated) => repeated && repeated.count >= LOOP_RUNS)
  if (!loop) return []
  const brief = 'it repeats a failing command'
  return [{ kind: 'looping', says: `${brief}, ${loop.count} times so far: ${loop.command}`, brief }]
}
