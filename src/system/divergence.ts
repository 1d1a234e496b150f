// Asks git which files two checkouts of one repository have each changed in their own way, committed or not.
import { join } from 'node:path'
import { haveDiverged, type Version } from '../model/work/merge-risks.ts'
import type { Environment } from './environment.ts'
import { readText, statOf } from './files.ts'
import { headMoves } from './git.ts'
import { blobsNamed, type GitArguments, git } from './run-git.ts'

/** For each checkout: its writes to the file up to this time are in the history that both have. */
export type Divergence = [one: number, other: number]

const TIMEOUT_MS = 2000
/** A poll waits for this, so a larger file is not compared. */
const MAX_BYTES = 4 * 2 ** 20
const COMMITS_READ = 200
/** Of each file on each side, to find the commit that took the other's change. */
const VERSIONS_READ = 20

/** By name, those of `names` that have. Throws a `Failure` where git cannot tell, as when they share no history. */
export async function divergedFiles(
  env: Environment,
  one: string,
  other: string,
  names: string[],
): Promise<Map<string, Divergence>> {
  const tip = (await ask(env, other, 'rev-parse', '--verify', 'HEAD')).trim()
  const base = (await ask(env, one, 'merge-base', 'HEAD', tip)).trim()
  const blobs = (some: string[]) => blobsNamed(env, one, some, { timeout: TIMEOUT_MS })
  const onDisk = names.flatMap((name) => {
    const [ours, theirs] = [textAt(join(one, name)), textAt(join(other, name))]
    return ours === null || theirs === null ? [] : { name, ours, theirs }
  })
  const bases = await blobs(onDisk.map(({ name }) => `${base}:${name}`))
  const changed = onDisk
    .map((file) => ({ ...file, before: bases.get(`${base}:${file.name}`) }))
    .filter(({ before, ours, theirs }) => haveDiverged(before, [ours], [theirs]))
  if (changed.length === 0) return new Map()

  const added = changed.flatMap(({ name, before }) => (before === undefined ? name : []))
  const logOf = (range: string) =>
    commitsTo(
      env,
      one,
      range,
      changed.map(({ name }) => name),
    )
  const [ourLog, theirLog, sharedLog, ...ignored] = await Promise.all([
    logOf(`${base}..HEAD`),
    logOf(`${base}..${tip}`),
    logOf(base),
    ignoredAmong(env, one, added),
    ignoredAmong(env, other, added),
  ])
  const versionsOf = (name: string, log: Commit[]): string[] =>
    log.flatMap(({ sha, files }) => (files.includes(name) ? `${sha}:${name}` : [])).slice(0, VERSIONS_READ)
  const earlier = await blobs(changed.flatMap(({ name }) => [ourLog, theirLog].flatMap((log) => versionsOf(name, log))))
  const commitTimes = [headMoves(one, 'commit'), headMoves(other, 'commit')] as const

  const found = new Map<string, Divergence>()
  for (const { name, before, ours, theirs } of changed) {
    const textsIn = (log: Commit[]): Version[] => versionsOf(name, log).map((each) => earlier.get(each))
    if (ignored.some((some) => some.includes(name))) continue
    if (!haveDiverged(before, [ours, ...textsIn(ourLog)], [theirs, ...textsIn(theirLog)])) continue
    // An author's time outlasts a rebase, and the reflog tells in which checkout the commit was made.
    const authored = new Set(sharedLog.flatMap(({ authoredAt, files }) => (files.includes(name) ? authoredAt : [])))
    const sharedUntil = (times: number[]): number =>
      Math.max(0, ...times.map((at) => (authored.has(at) ? at + 999 : 0)))
    found.set(name, [sharedUntil(commitTimes[0]), sharedUntil(commitTimes[1])])
  }
  return found
}

const ask = (env: Environment, folder: string, ...words: GitArguments): Promise<string> =>
  git(env, folder, words, { timeout: TIMEOUT_MS })

/** A file that is missing was deleted, which is a change. Null for one that cannot be read, which tells nothing. */
function textAt(path: string): Version | null {
  const stats = statOf(path)
  return stats && (stats.size > MAX_BYTES ? null : (readText(path) ?? null))
}

interface Commit {
  sha: string
  authoredAt: number
  files: string[]
}

/** Latest first. */
async function commitsTo(env: Environment, folder: string, range: string, names: string[]): Promise<Commit[]> {
  const flags = [`-${COMMITS_READ}`, '--format=%x01%H %at', '-z', '--name-only', '--no-renames']
  const entries = (await ask(env, folder, 'log', ...flags, range, '--', ...names)).split('\x01').slice(1)
  return entries.map((entry) => {
    const [head = '', ...files] = entry.split(/\0\n?/)
    const [sha = '', seconds] = head.split(' ')
    return { sha, authoredAt: Number(seconds) * 1000, files }
  })
}

async function ignoredAmong(env: Environment, folder: string, names: string[]): Promise<string[]> {
  if (names.length === 0) return []
  const kept = (await ask(env, folder, 'ls-files', '-zco', '--exclude-standard', '--', ...names)).split('\0')
  return names.filter((name) => !kept.includes(name))
}
