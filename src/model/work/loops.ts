// Whether an agent repeats one failing command and gets nowhere: the output stays the same.
import { shortDigest } from './records.ts'
import type { Concern } from './work.ts'

interface Repeat {
  digest: string
  /** A digest of its output. */
  failure: string
  command: string
  exitCode?: number | undefined
  /** Its failures with that output, and those of them with no edit or other command between. */
  count: number
  inRow: number
  /** The commands that have ended since its last run. */
  since: number
  /** One of those did more than look, and succeeded. It may have been another way to the same end. */
  isBypassed?: boolean | undefined
  at: number
}

export interface LoopState {
  /** The commands that failed last in this turn. */
  repeats?: Repeat[] | undefined
}

export interface EndedCommand extends Pick<Repeat, 'digest' | 'command' | 'exitCode' | 'at'> {
  /** An excerpt of its output. Undefined unless it failed. */
  failure: string | undefined
}

/** In a row, with attempts at a fix between, and for a command that waits for something. */
const RUNS = { inRow: 3, withAttempts: 6, polling: 20 }
/** After this many other commands, the agent has moved on. */
const MOVED_ON = 5
const REPEATS_KEPT = 3

/** It asks after something outside the agent's hands, so the same answer is to be expected. */
const POLLS =
  /(?:^|[\s;&|(])(?:sleep|wait|start-sleep|curl|wget|nc|ping|pgrep|ps|lsof|pg_isready|kubectl|systemctl|tmux|gh (?:pr|run|api)|glab ci|docker(?: compose)? (?:ps|logs|inspect)|\w+ status)(?: |$)|^(?:test|\[\[?|ls|stat|cat|tail|grep|rg|diff) /i
const LOOKS = /^(?:git (?:diff|log|show)|echo|pwd|ls|find|head|sed -n|wc|which)\b/
/** Durations, times of day, addresses and ids, which differ from run to run. */
const INCIDENTAL =
  /\b(?:[\d.]{1,20} ?(?:[mµn]?s|secs?|seconds?)\b|\d\d?:\d\d:\d\d[\d.]*|0x[\da-f]+|(?=[a-f]{0,8}\d)[\da-f-]{5,}\b)|(?<=duration_ms:? )[\d.]+|(?<=(?:seed:?|pid:?|node:) ?)\d+|(?<=\/(?:tmp|T|_logs)\/)[^\s/]+|(?<=\d)T[\d:_.]+Z/gi

export function noteCommand(state: LoopState, { digest, command, exitCode, at, failure }: EndedCommand): void {
  if (!state.repeats && failure === undefined) return
  const earlier = state.repeats?.find((repeat) => repeat.digest === digest)
  const isSuccess = failure === undefined && !POLLS.test(command) && !LOOKS.test(command)
  const repeats = (state.repeats ?? [])
    .filter((repeat) => repeat !== earlier && repeat.since < MOVED_ON)
    .map((repeat): Repeat => ({ ...repeat, since: repeat.since + 1, isBypassed: repeat.isBypassed || isSuccess }))
  if (failure !== undefined) {
    const same = shortDigest(failure.replace(INCIDENTAL, ''))
    const before = earlier?.failure === same ? earlier : { count: 0, inRow: 0, since: 0 }
    const inRow = before.since === 0 ? before.inRow + 1 : 1
    repeats.push({ digest, failure: same, command, exitCode, count: before.count + 1, inRow, since: 0, at })
  }
  state.repeats = repeats.length > 0 ? repeats.slice(-REPEATS_KEPT) : undefined
}

/** An edit is an attempt at a fix. */
export function noteAttempt({ repeats = [] }: LoopState): void {
  for (const repeat of repeats) repeat.inRow = 0
}

function isLoop({ command, count, inRow }: Repeat): boolean {
  return POLLS.test(command) ? count >= RUNS.polling : inRow >= RUNS.inRow || count >= RUNS.withAttempts
}

const isUnresolved = (repeat: Repeat): boolean => isLoop(repeat) && !repeat.isBypassed

export function noteTurnEnd(state: LoopState): void {
  const left = state.repeats?.filter(isUnresolved)
  state.repeats = left?.length ? left : undefined
}

/** Of a turn that is over. It leaves out the commands that ended with one of `checks`. */
export function abandonedLoop(state: LoopState | undefined, beganAt: number, checks: { endedAt: number }[]): Concern[] {
  const repeats = state?.repeats?.filter(
    (each) => isUnresolved(each) && !checks.some(({ endedAt }) => endedAt === each.at),
  )
  const loop = repeats && looping([{ repeats }], beganAt, 'it gave up on a failing command')
  return loop ? [loop] : []
}

/** Of a turn that began at `beganAt`. */
export function looping(
  states: LoopState[],
  beganAt: number,
  brief = 'it repeats a failing command',
): Concern | undefined {
  const loops = states.flatMap(({ repeats = [] }) => repeats).filter((repeat) => repeat.at >= beganAt && isLoop(repeat))
  const [loop] = loops.sort((a, b) => b.count - a.count)
  if (!loop) return undefined
  const status = loop.exitCode ? `, exit ${loop.exitCode}` : ''
  return {
    kind: 'looping',
    says: `${brief}, ${loop.count} times with the same output: ${loop.command}${status}`,
    brief,
  }
}
