import type { CommandResult } from '../../model/work/work.ts'

/** A shell's codes for SIGINT, SIGKILL and SIGTERM, and the one that clients give a process with no code. */
const KILLED = new Set([130, 137, 143, -1])

/** A command that was killed has not failed: it did not get to its end. */
export function resultOfExit(code: number): CommandResult {
  return code === 0 ? 'ok' : KILLED.has(code) ? 'unfinished' : 'failed'
}
