// Asks git which files two checkouts of one repository have each changed in their own way, committed or not.
import { haveDiverged, type Versions } from '../model/work/merge-risks.ts'
import type { Commit } from '../model/work/squashes.ts'
import type { Environment } from './environment.ts'
import { ask, blobsIn, commitsTo, commitsToRead, committedUntil, mergeBase, type Side, sideOf } from './file-history.ts'

/** For each checkout, the time of its last write to a file that counts. */
export type Times = [one: number, other: number]

export interface Divergence {
  tips: [one: string, other: string]
  /** By name, the files that have diverged, with the writes that are in the history that both have. */
  files: Map<string, Times>
}

/** Throws a `Failure` where git cannot tell, as when they share no history. */
export async function divergedFiles(
  env: Environment,
  one: string,
  other: string,
  names: string[],
): Promise<Divergence> {
  const sides = await Promise.all([sideOf(env, one, names), sideOf(env, other, names)])
  const found: Divergence = { tips: [sides[0].tip, sides[1].tip], files: new Map() }
  const base = await mergeBase(env, one, ...found.tips)
  const bases = await blobsIn(
    env,
    one,
    names.map((name) => [base, name]),
  )
  const changed = names.filter((name) => {
    const [ours, theirs] = sides.map(({ texts }) => texts.get(name))
    return sides.every(({ texts }) => texts.has(name)) && haveDiverged(bases(base, name), [ours], [theirs])
  })
  if (changed.length === 0) return found

  const added = changed.filter((name) => bases(base, name) === undefined)
  const [ourLog, theirLog, sharedLog, ...ignored] = await Promise.all([
    commitsTo(env, one, `${base}..${sides[0].tip}`, changed),
    commitsTo(env, one, `${base}..${sides[1].tip}`, changed),
    commitsTo(env, one, base, changed),
    ignoredAmong(env, one, added),
    ignoredAmong(env, other, added),
  ])
  const earlier = await blobsIn(
    env,
    one,
    changed.flatMap((name) =>
      [ourLog, theirLog].flatMap((log) => commitsToRead(log, name).map(({ sha }) => [sha, name])),
    ),
  )
  const sharedUntil = [committedUntil(one, sharedLog), committedUntil(other, sharedLog)] as const
  for (const name of changed) {
    if (ignored.some((some) => some.includes(name))) continue
    const versions = ({ texts }: Side, log: Commit[]): Versions => [
      texts.get(name),
      ...commitsToRead(log, name).map(({ sha }) => earlier(sha, name)),
    ]
    if (haveDiverged(bases(base, name), versions(sides[0], ourLog), versions(sides[1], theirLog)))
      found.files.set(name, [sharedUntil[0](name), sharedUntil[1](name)])
  }
  return found
}

async function ignoredAmong(env: Environment, folder: string, names: string[]): Promise<string[]> {
  if (names.length === 0) return []
  const kept = (await ask(env, folder, 'ls-files', '-zco', '--exclude-standard', '--', ...names)).split('\0')
  return names.filter((name) => !kept.includes(name))
}
