// Finds the threads that are loaded now: by their locks, or in older versions by the files their process keeps.
import { basename, join } from 'node:path'
import { lister, statOf } from '../../../system/files.ts'
import type { Machine } from '../../../system/machine.ts'
import { createdAt, THREAD_ID } from '../thread.ts'
import { findRollout, headerOf, latestRollout, type Thread, underRoot } from './open-thread.ts'
import { type CodexProcess, canonical } from './processes.ts'
import { LOCKS, threadLocks } from './running.ts'

/** A process's start time is known to about this much. */
export const START_SLACK_MS = 1000

export async function lockedThreads(root: string, machine: Machine): Promise<Thread[]> {
  const holders = machine.lockHolders(threadLocks(root))
  if (holders.size === 0) return []

  // Listed, since Node cannot stat a socket on Windows.
  const socket = lister()(join(root, 'app-server-control')).find(({ name }) => name === 'app-server-control.sock')
  const described = socket ? await (await import('./daemon.ts')).daemonThreads(socket.path) : []
  return [...holders].map(([lock, host]): Thread => {
    const id = basename(lock, '.lock')
    // A lock file that a crash left behind is used again, and keeps its old time.
    const startedAt = (machine.process(host)?.startedAt ?? 0) - START_SLACK_MS
    const loadedAt = Math.floor(Math.max(statOf(lock)?.mtimeMs ?? 0, startedAt))
    const known = described.find((thread) => thread.id === id)
    if (known?.cwd) {
      const rollout = known.rollout ? underRoot(root, known.rollout) : findRollout(root, id)
      return { ...known, host, loadedAt, isLocked: true, rollout }
    }
    // After a rewind on a later day, only the process knows the file.
    const open = latestRollout(machine.openFiles(host), id)
    const rollout = (open && underRoot(root, open)) ?? findRollout(root, id)
    return { id, host, loadedAt, isLocked: true, ...headerOf(rollout) }
  })
}

/** The threads of versions that take no locks. `locked` are those already accounted for. */
export function unlockedThreads(root: string, processes: CodexProcess[], locked: Thread[], machine: Machine): Thread[] {
  const threads: Thread[] = []
  const isNew = (id: string): boolean => ![...locked, ...threads].some((thread) => thread.id === id)
  const add = (id: string, { pid, startedAt, folder }: CodexProcess, rollout: string | undefined): void => {
    const loadedAt = Math.max(startedAt - START_SLACK_MS, createdAt(id) ?? 0)
    threads.push({ id, host: pid, loadedAt, cwd: folder, ...headerOf(rollout) })
  }
  const hosts = processes
    .filter(({ pid, role }) => role !== 'daemon' && role !== 'other' && !locked.some(({ host }) => host === pid))
    .sort((a, b) => b.startedAt - a.startedAt)
    .map((host) => ({ host, files: machine.openFiles(host.pid) }))

  for (const { host, files } of hosts) {
    for (const path of files) {
      const id = /^rollout-.*\.jsonl$/.test(basename(path)) && basename(path).match(THREAD_ID)?.[0]
      if (id && isNew(id)) add(id, host, underRoot(root, path))
    }
  }
  // Before the first prompt there is no rollout, but a snapshot of the shell already bears the thread's id.
  for (const { host, files } of hosts) {
    if (host.role !== 'terminal' || threads.some((thread) => thread.host === host.pid)) continue
    const takesNoLocks = files.some((path) => basename(path) === 'codex-tui.log') || !statOf(join(root, LOCKS))
    const id = takesNoLocks && snapshotIds(root, host).find(isNew)
    if (id) add(id, host, findRollout(root, id))
  }
  return threads
}

/** The threads that this process may have begun or resumed in its folder, oldest first. */
function snapshotIds(root: string, { startedAt, folder, resumes }: CodexProcess): string[] {
  return lister()(join(root, 'shell_snapshots'))
    .flatMap(({ name }) => name.match(THREAD_ID)?.[0] ?? [])
    .filter((id) => id === resumes || (createdAt(id) ?? 0) >= startedAt - START_SLACK_MS)
    .filter((id) => {
      const { cwd } = headerOf(findRollout(root, id))
      return !cwd || !folder || canonical(cwd) === canonical(folder)
    })
    .sort()
}
