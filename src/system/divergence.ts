// Asks git which files two checkouts of one repository have each changed in their own way, committed or not.
import { join } from 'node:path'
import { haveDiverged } from '../model/work/merge-risks.ts'
import type { Environment } from './environment.ts'
import { readText, statOf } from './files.ts'
import { headMoves } from './git.ts'
import { type GitArguments, git } from './run-git.ts'

/** For each checkout: its writes to the file up to this time are in the history that both have. */
export type Divergence = [one: number, other: number]

const TIMEOUT_MS = 2000
/** A poll waits for this, so a larger file is not compared. */
const MAX_BYTES = 4 * 2 ** 20
const COMMITS_READ = 50

/** By name, those of `names` that have. Throws a `Failure` where git cannot tell, as when they share no history. */
export async function divergedFiles(
  env: Environment,
  one: string,
  other: string,
  names: string[],
): Promise<Map<string, Divergence>> {
  const ask = (folder: string, ...words: GitArguments): Promise<string> =>
    git(env, folder, words, { timeout: TIMEOUT_MS })
  const tip = (await ask(other, 'rev-parse', '--verify', 'HEAD')).trim()
  const base = (await ask(one, 'merge-base', 'HEAD', tip)).trim()
  const inBase = (await ask(one, 'ls-tree', '-z', '--name-only', base, '--', ...names)).split('\0')
  const added = names.filter((name) => !inBase.includes(name))
  const notIgnored = async (folder: string): Promise<string[]> =>
    added.length > 0 ? (await ask(folder, 'ls-files', '-zco', '--exclude-standard', '--', ...added)).split('\0') : []
  const [ours, theirs] = await Promise.all([notIgnored(one), notIgnored(other)])

  const found = new Map<string, Divergence>()
  for (const name of names) {
    const [ourPath, theirPath] = [join(one, name), join(other, name)]
    const isAdded = added.includes(name)
    if (isAdded && !(ours.includes(name) && theirs.includes(name))) continue
    if ([ourPath, theirPath].some((path) => (statOf(path)?.size ?? 0) > MAX_BYTES)) continue
    const before = isAdded ? undefined : await ask(one, 'cat-file', 'blob', `${base}:${name}`)
    if (!haveDiverged(before?.replace(/^\uFEFF/, ''), readText(ourPath), readText(theirPath))) continue
    // An author's time outlasts a rebase, and the reflog tells in which checkout the commit was made.
    const log = isAdded ? '' : await ask(one, 'log', `-${COMMITS_READ}`, '--format=%at', base, '--', name)
    const authored = new Set(log.split('\n').map((seconds) => Number(seconds) * 1000))
    const sharedUntil = (checkout: string): number =>
      Math.max(0, ...headMoves(checkout).flatMap((at) => (authored.has(at) ? at + 999 : [])))
    found.set(name, [sharedUntil(one), sharedUntil(other)])
  }
  return found
}
