// Hook events, from the spool into the store.
import { rmSync } from 'node:fs'
import { lister, statOf } from '../../system/files.ts'
import { spoolFolder } from '../../system/spool/folder.ts'
import type { Perch } from '../perch.ts'

/** A temporary file this old was left by a writer that was killed. */
const ABANDONED_MS = 10 * 60_000

/** Gives the keys of the sessions that changed. An empty spool costs one look at its folder. */
export async function takeSpool({ store, env, roots }: Perch): Promise<number[]> {
  const names = lister()(spoolFolder(env)).flatMap(({ name, path }) => {
    if (name.endsWith('.tmp')) removeIfAbandoned(path)
    return name.endsWith('.tmp') || name.startsWith('.') ? [] : name
  })
  if (names.length === 0) return []
  return (await import('./spool.ts')).ingestSpool(store, env, roots, names)
}

function removeIfAbandoned(path: string): void {
  try {
    if ((statOf(path)?.mtimeMs ?? Number.POSITIVE_INFINITY) < Date.now() - ABANDONED_MS) rmSync(path)
  } catch {
    // `doctor` reports a spool that cannot be written.
  }
}
