// Windows tells that a thread's lock is held, but not by whom.
import type { Machine } from '../../../system/machine.ts'
import { appNamed } from '../apps.ts'
import type { LogRow } from '../log.ts'
import { START_SLACK_MS } from './loaded.ts'
import type { Thread } from './open-thread.ts'
import type { CodexProcess } from './processes.ts'
import { ownerOf } from './servers.ts'

/** The process that wrote `row`, the thread's last in the log. Before its first rows, the only server that its app may run. */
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
  const kind = thread.isHeadless ? undefined : appNamed(thread.originator)?.kind
  const mayBeIts = (host: CodexProcess): boolean =>
    kind !== undefined && kind !== 'terminal' && (ownerOf(host, [], machine).app?.kind ?? kind) === kind
  const [only, another] = hosts.filter((host) => host.role === 'server' && (hosts.length === 1 || mayBeIts(host)))
  return another ? undefined : only?.pid
}
