// Linux's /proc/PID/stat, as proc_pid_stat(5) describes it.

/** USER_HZ is 100 on every architecture that Node runs on. */
export const MS_PER_TICK = 10

export interface ProcessStat {
  name: string
  parent: number
  /** The device number of its tty. */
  terminal: number
  /** Since the kernel started. */
  startTicks: string
}

/** Undefined for a process that has ended, whether or not its parent has collected it. */
export function parseStat(stat = ''): ProcessStat | undefined {
  // The name is in brackets, and may hold brackets and spaces itself.
  const nameEnd = stat.lastIndexOf(')')
  const fields = stat.slice(nameEnd + 2).split(' ', 20)
  const [state, parent, , , terminal] = fields
  const startTicks = fields[19]
  if (startTicks === undefined || state === 'Z' || state === 'X') return undefined
  const name = stat.slice(stat.indexOf('(') + 1, nameEnd)
  return { name, parent: Number(parent), terminal: Number(terminal), startTicks }
}
