// Finds the process that a file or a hook names, and those above and below it. "It is gone" and "it cannot be seen from
// here" are different answers.
import { CLOCK_SLACK_MS } from '../../model/hook-activity.ts'
import type { Machine, PidSpace, ProcessInfo } from '../machine.ts'

/** What a file or a hook recorded of the process that had a pid. */
export interface ProcessClues {
  aliveAt: number | undefined
  startTicks?: string | undefined
  /** Where its pid is valid, if that was recorded. */
  space?: PidSpace | undefined
}

const INIT = 1

/** False for a later process that was given the same pid. A start is worked out from the clock, hence the slack. */
export function isSameProcess(process: ProcessInfo, clues: ProcessClues, slackMs = CLOCK_SLACK_MS): boolean {
  if (clues.startTicks && process.startTicks) return clues.startTicks === process.startTicks
  return clues.aliveAt === undefined || (process.startedAt ?? 0) <= clues.aliveAt + slackMs
}

/**
 * Also in a container on this machine, where it has another pid than here. Pids repeat across containers, so that
 * takes its start ticks, or else `fits`, which knows the client's program.
 */
export function findProcess(
  machine: Machine,
  pid: number,
  clues: ProcessClues,
  { fits, slackMs }: { fits?: (process: ProcessInfo) => boolean; slackMs?: number } = {},
): ProcessInfo | undefined {
  const isForeign = clues.space !== undefined && !isOwnSpace(machine, clues.space)
  const isIt = (process: ProcessInfo): boolean =>
    (isForeign ? process.startTicks === clues.startTicks : isSameProcess(process, clues, slackMs)) &&
    fits?.(process) !== false
  const here = machine.process(pid)
  if (here && isIt(here)) return here
  if (!machine.view || (clues.space && !isForeign) || !(clues.startTicks || fits)) return undefined
  return machine.processes().find((process) => isIt(process) && machine.view?.().innerPid(process.pid) === pid)
}

/** For a process that was not found: whether it may live all the same. `path` is the file that tells of it. */
export function isOutOfSight(machine: Machine, clues: ProcessClues, path: string): boolean {
  const view = machine.view?.()
  if (!view) return false
  const { space, startTicks, aliveAt = 0 } = clues
  if (space && isOwnSpace(machine, space)) return false
  if (space?.machine && space.machine !== view.space.machine) return true
  const mount = view.mountOf(path)
  if (mount === 'network') return true
  // Whatever ran on this machine, in a container or not, went down with it.
  if (aliveAt < view.bootedAt - CLOCK_SLACK_MS) return false
  if (space) return true
  if (!view.isNested) return false
  // perch is in a container. A folder that is mounted there may be shared, and what is older than it ran outside.
  const first = machine.process(INIT)
  const isOlder = startTicks
    ? Number(startTicks) < Number(first?.startTicks)
    : aliveAt < (first?.startedAt ?? 0) - CLOCK_SLACK_MS
  return mount === 'disk' || isOlder
}

function isOwnSpace(machine: Machine, space: PidSpace): boolean {
  const own = machine.view?.().space
  return !own || (['machine', 'boot', 'namespace'] as const).every((key) => [undefined, own[key]].includes(space[key]))
}

/** The topmost process on the same tty, usually a shell. Its parent is the terminal, or a multiplexer's server. */
export function firstOnTerminal(machine: Pick<Machine, 'process'>, process: ProcessInfo): ProcessInfo {
  const above = process.parent > 1 ? machine.process(process.parent) : undefined
  return above?.tty === process.tty ? firstOnTerminal(machine, above) : process
}

/** The hooks of an event start at about its time, and some stay until the user has answered. */
const AFTER_MS = 300
/** Later hooks and status line commands end sooner than this. */
const LASTING_MS = 500

/** When `pid` started a child that still runs and is no hook, if it did so after `at`. */
export function commandStartedSince(machine: Machine, pid: number, at: number, now: number): number | undefined {
  const isCommand = ({ parent, startedAt, startedWithinMs = 0 }: ProcessInfo): boolean =>
    parent === pid && !!startedAt && startedAt > at + AFTER_MS && startedAt + startedWithinMs < now - LASTING_MS
  return machine.processes().find(isCommand)?.startedAt ?? undefined
}

/** Windows keeps the name `node` for a program that renames itself, so there only its script tells which it is. */
export function runsScript({ pid, name }: ProcessInfo, script: RegExp, machine: Machine): boolean {
  const [, ...args] = name === 'node' ? machine.commandLine(pid) : []
  return script.test(args.find((arg) => !arg.startsWith('-')) ?? '')
}
