// Windows tells that a thread's lock is held, but not by whom.
import type { Machine } from '../../../system/machine.ts'
import { appNamed } from '../apps.ts'
import type { LogRow } from '../log.ts'
import { START_SLACK_MS } from './loaded.ts'
import type { Thread } from './open-thread.ts'
import type { CodexProcess } from './processes.ts'
import { ownerOf } from './servers.ts'

/** The process that wrote `row`, the thread's last in the log. Before its first rows, the only server that the thread's app runs. */
export function holderOf(
  thread: Thread,
  row: LogRow | undefined,
  processes: CodexProcess[],
  machine: Machine,
): number | undefined {
  const logger = processes.find(
    ({ pid, startedAt }) => row?.process.startsWith(`pid:${pid}:`) && row.at >= startedAt - START_SLACK_MS,
  )
  if (logger && row && row.at >= thread.loadedAt - START_SLACK_MS) return logger.pid

  const hosts = processes.filter(({ role }) => role !== 'other')
  const kind = appNamed(thread.originator)?.kind
  const [only, another] = hosts.filter(
    (host) => host.role === 'server' && (hosts.length === 1 || (kind && ownerOf(host, [], machine).app?.kind === kind)),
  )
  return another ? undefined : only?.pid
}
