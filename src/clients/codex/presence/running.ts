// The cheap first question: is any Codex running at all? The rest of this folder is loaded only if so.

import { join } from 'node:path'
import { lister, statOf } from '../../../system/files.ts'
import type { Machine } from '../../../system/machine.ts'
import { isOutOfSight } from '../../../system/processes/find.ts'
import { THREAD_ID } from '../thread.ts'

export const PROGRAM = /^codex(\.exe|-(x86_64|aarch64).*)?$/
export const LOCKS = 'thread-writer-locks'

export function threadLocks(root: string): string[] {
  return lister()(join(root, LOCKS))
    .filter(({ name }) => name.endsWith('.lock') && THREAD_ID.test(name))
    .map(({ path }) => path)
}

/** The threads' locks that a process out of perch's sight may hold. */
export function locksOutOfSight(root: string, machine: Machine): { path: string; aliveAt: number }[] {
  const locks = threadLocks(root)
    .map((path) => ({ path, aliveAt: Math.floor(statOf(path)?.mtimeMs ?? 0) }))
    .filter((lock) => isOutOfSight(machine, lock, lock.path))
  const held = machine.lockHolders(locks.map(({ path }) => path))
  return locks.filter(({ path }) => !held.has(path))
}

/** Each process keeps a locked folder of its own in one of these, from its start to its exit. */
function scratchFolders(root: string): string[] {
  return lister()(join(root, 'tmp'))
    .filter(({ name }) => name.startsWith('arg0'))
    .map(({ path }) => path)
}

export function processLocks(root: string): string[] {
  return scratchFolders(root)
    .flatMap(lister())
    .map(({ path }) => join(path, '.lock'))
}

/** False only when no Codex runs. */
export function mayBeRunning(root: string, machine: Machine, platform: NodeJS.Platform): boolean {
  if (!statOf(root)) return false
  const locks = [...threadLocks(root), ...processLocks(root)]
  // Elsewhere, asking who holds a lock starts a program.
  if (platform === 'linux' ? machine.lockHolders(locks).size > 0 : locks.length > 0) return true
  // Where Codex makes no such folders, only the slower process list can tell.
  return scratchFolders(root).length === 0 && machine.processes().some(({ name }) => PROGRAM.test(name))
}

/** When a Codex process last started or exited cleanly; 0 when unknown. */
export function lastTurnover(root: string): number {
  return Math.max(0, ...scratchFolders(root).map((folder) => statOf(folder)?.mtimeMs ?? 0))
}
