// Called on each poll. Apart from spool.ts, so that an empty spool loads none of that code.
import { rmSync } from 'node:fs'
import { lister, statOf } from '../../system/files.ts'
import { spoolFolder } from '../../system/spool/folder.ts'
import type { Perch } from '../perch.ts'

/** A temporary file this old was left by a writer that was killed. */
const ABANDONED_MS = 10 * 60_000

/** Gives the keys of the sessions that changed. An empty spool costs one listing of its folder. */
export async function takeSpool({ store, env, roots }: Perch): Promise<number[]> {
  const list = (): string[] => waitingNames(spoolFolder(env))
  return list().length === 0 ? [] : (await import('./spool.ts')).ingestSpool(store, env, roots, list)
}

function waitingNames(folder: string): string[] {
  return lister()(folder).flatMap(({ name, path }) => {
    if (name.endsWith('.tmp')) removeIfAbandoned(path)
    return name.endsWith('.tmp') || name.startsWith('.') ? [] : name
  })
}

function removeIfAbandoned(path: string): void {
  try {
    if ((statOf(path)?.mtimeMs ?? Number.POSITIVE_INFINITY) < Date.now() - ABANDONED_MS) rmSync(path)
  } catch {
    // `doctor` reports a spool that cannot be written.
  }
}
