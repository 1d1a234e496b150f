// Windows: the process table tells only whether a pid is alive. Anything more means starting PowerShell, which takes longer than a whole command.
import { codeOf } from '../../model/errors.ts'
import type { ProcessTable } from '../machine.ts'

export function livenessTable(): ProcessTable {
  return {
    process: (pid) =>
      isAlive(pid) ? { pid, parent: 0, name: '', startedAt: null, startTicks: null, tty: null } : undefined,
    processes: () => [],
    commandLine: () => [],
    workingFolder: () => null,
    variables: () => ({}),
  }
}

export function isAlive(pid: number): boolean {
  try {
    // Signal 0 is never delivered. A pid below 1 would name a group.
    return pid > 0 && process.kill(pid, 0)
  } catch (error) {
    return codeOf(error) === 'EPERM'
  }
}
