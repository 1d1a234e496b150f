// The system names only the holders of locks that perch can see, so a lock with none may still be held.
import { basename } from 'node:path'
import { outOfSight, type Presence } from '../../client.ts'
import { namesSource } from '../sources.ts'
import { findRollout, headerOf } from './open-thread.ts'

export function threadsOutOfSight(root: string, locks: { path: string; aliveAt: number }[]): Presence[] {
  return locks.flatMap(({ path, aliveAt }) => {
    const id = basename(path, '.lock')
    const { rollout, cwd = null, parent, isHelper } = headerOf(findRollout(root, id))
    if (!rollout || parent || isHelper) return []
    const sources = [{ path: rollout, format: 'rollout' }, namesSource(root)]
    return outOfSight({ id, cwd, openedAt: aliveAt, aliveAt, sources })
  })
}
