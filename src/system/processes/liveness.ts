import { codeOf } from '../../model/errors.ts'

/** Needs no process table, and so cannot tell a process from a later one with its pid. */
export function isAlive(pid: number): boolean {
  try {
    // Signal 0 is never delivered. A pid below 1 would name a group.
    return pid > 0 && process.kill(pid, 0)
  } catch (error) {
    return codeOf(error) === 'EPERM'
  }
}
