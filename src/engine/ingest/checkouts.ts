// Finds the repositories of sessions' folders. The disk is looked at before the write lock is taken, never under it.

import { checkoutOf } from '../../system/git.ts'
import { writeBatch } from '../store/batch.ts'
import { type Checkouts, saveCheckouts } from '../store/places.ts'
import type { Store } from '../store/store.ts'

export function findCheckouts(folders: (string | undefined)[], home: string): Checkouts {
  return new Map([...new Set(folders)].flatMap((cwd) => (cwd ? [[cwd, checkoutOf(cwd, home)]] : [])))
}

/** Gives the keys of the sessions whose project changed. */
export function storeCheckouts(store: Store, checkouts: Checkouts): number[] {
  if (checkouts.size === 0) return []
  return writeBatch(store, (batch) => {
    for (const session of saveCheckouts(store, checkouts)) batch.touch(session)
  })
}
