// The Codex sessions that are open now. docs/clients/codex.md says how each fact is known.

import { basename } from 'node:path'
import type { Environment } from '../../../system/environment.ts'
import type { Machine } from '../../../system/machine.ts'
import type { Presence } from '../../client.ts'
import { outOfSight } from '../../client.ts'
import { type LogReader, lastRowOf, readLog } from '../log.ts'
import { namesSource } from '../sources.ts'
import { holderOf } from './holders.ts'
import { lockedThreads, unlockedThreads } from './loaded.ts'
import type { Thread } from './open-thread.ts'
import { findRollout, headerOf } from './open-thread.ts'
import { placeThreads } from './placement.ts'
import { codexProcesses } from './processes.ts'
import { serverStatus } from './server-status.ts'
import { statusOf, withPlan } from './status.ts'

export async function openSessions(root: string, machine: Machine, env: Environment): Promise<Presence[]> {
  const withLog: LogReader = (read) => readLog(root, env, read)
  const locked = await lockedThreads(root, machine)
  const processes = codexProcesses(root, machine)
  for (const thread of locked.filter(({ host, status }) => !host && !status)) {
    const lastRow = withLog((log) => lastRowOf(log, thread.id))
    thread.host = holderOf(thread, lastRow, processes, machine) ?? thread.host
  }
  const threads = [...locked, ...unlockedThreads(root, processes, locked, machine)]
  const sessions = threads.filter(({ parent, isHelper }) => !parent && !isHelper)

  return placeThreads(root, sessions, processes, machine, withLog).map((placement): Presence => {
    const { thread, viewer, attached, evidence, app, embedded } = placement
    const subagents = descendants(thread, threads)
    const rollouts = [thread, ...subagents].flatMap(({ rollout }) => rollout ?? [])
    const holds = thread.isLocked ? 'holds its lock' : thread.rollout ? 'has its rollout open' : 'began it'
    const session = { thread, subagents, attached, viewer }
    return {
      id: thread.id,
      cwd: thread.cwd ?? placement.folder ?? null,
      pid: placement.pid ?? null,
      app,
      embedded,
      attached,
      // Only the daemon shares a thread. One that a script runs would be opened twice.
      attach: !placement.pid && (!attached || thread.status) ? ['codex', 'resume', thread.id] : undefined,
      openedAt: thread.loadedAt,
      sources: [...rollouts.map((path) => ({ path, format: 'rollout' })), namesSource(root)],
      evidence: [
        { source: 'process', says: `${thread.host ? `process ${thread.host}` : 'a process'} ${holds}` },
        ...evidence,
      ],
      status(activity, now, hooks) {
        if (!embedded) return statusOf(session, machine, activity, now)
        const status = serverStatus({ ...session, machine, withLog }, activity, now, hooks)
        return withPlan(status, session, machine, activity)
      },
    }
  })
}

function descendants(thread: Thread, threads: Thread[]): Thread[] {
  return threads
    .filter(({ parent }) => parent === thread.id)
    .flatMap((child) => [child, ...descendants(child, threads)])
}

/** The system names only the holders of locks that perch can see, so a lock with none may still be held. */
export function threadsOutOfSight(root: string, locks: { path: string; aliveAt: number }[]): Presence[] {
  return locks.flatMap(({ path, aliveAt }) => {
    const id = basename(path, '.lock')
    const { rollout, cwd = null, parent, isHelper } = headerOf(findRollout(root, id))
    if (!rollout || parent || isHelper) return []
    const sources = [{ path: rollout, format: 'rollout' }, namesSource(root)]
    return outOfSight({ id, cwd, openedAt: aliveAt, aliveAt, sources })
  })
}
