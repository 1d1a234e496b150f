// The Codex sessions that are open now. docs/clients/codex.md says how each fact is known.
import type { Environment } from '../../../system/environment.ts'
import type { Machine } from '../../../system/machine.ts'
import type { Presence } from '../../client.ts'
import { namesSource } from '../sources.ts'
import { lockedThreads, unlockedThreads } from './loaded.ts'
import type { Thread } from './open-thread.ts'
import { placeThreads } from './placement.ts'
import { codexProcesses } from './processes.ts'
import { statusOf } from './status.ts'

export async function openSessions(root: string, machine: Machine, env: Environment): Promise<Presence[]> {
  const locked = await lockedThreads(root, machine)
  const processes = codexProcesses(root, machine)
  const threads = [...locked, ...unlockedThreads(root, processes, locked, machine)]
  const sessions = threads.filter(({ parent, isHelper }) => !parent && !isHelper)

  return placeThreads(root, sessions, processes, machine, env.platform).map((placement): Presence => {
    const { thread, viewer, attached, evidence } = placement
    const subagents = descendants(thread, threads)
    const rollouts = [thread, ...subagents].flatMap(({ rollout }) => rollout ?? [])
    const holds = thread.isLocked ? 'holds its lock' : thread.rollout ? 'has its rollout open' : 'began it'
    return {
      id: thread.id,
      cwd: thread.cwd ?? placement.folder ?? null,
      pid: placement.pid ?? null,
      attached,
      // Only the daemon shares a thread. One that a script runs would be opened twice.
      attach: !placement.pid && (!attached || thread.status) ? ['codex', 'resume', thread.id] : undefined,
      openedAt: thread.loadedAt,
      sources: [...rollouts.map((path) => ({ path, format: 'rollout' })), namesSource(root)],
      evidence: [
        { source: 'process', says: `${thread.host ? `process ${thread.host}` : 'a process'} ${holds}` },
        ...evidence,
      ],
      status: (activity, now) => statusOf({ thread, subagents, attached, viewer }, machine, activity, now),
    }
  })
}

function descendants(thread: Thread, threads: Thread[]): Thread[] {
  return threads
    .filter(({ parent }) => parent === thread.id)
    .flatMap((child) => [child, ...descendants(child, threads)])
}
