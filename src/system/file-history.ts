// What a checkout and its commits hold of some files. A poll waits for each of these, so each is bounded.
import { join } from 'node:path'
import { hasConflict, type Version } from '../model/work/merge-risks.ts'
import type { Commit } from '../model/work/squashes.ts'
import type { Environment } from './environment.ts'
import { readText, statOf } from './files.ts'
import { headMoves, rebaseOf } from './git.ts'
import { blobsNamed, type GitArguments, git } from './run-git.ts'

const TIMEOUT_MS = 2000
/** A larger file is not compared. */
const MAX_BYTES = 4 * 2 ** 20
const COMMITS_READ = 200
/** Of a file, at each end of a log. */
const VERSIONS_READ = 20

export const ask = (env: Environment, folder: string, ...words: GitArguments): Promise<string> =>
  git(env, folder, words, { timeout: TIMEOUT_MS })

export const mergeBase = async (env: Environment, folder: string, one: string, other: string): Promise<string> =>
  (await ask(env, folder, 'merge-base', one, other)).trim()

/** In the middle of a rebase, the commit at which it began. */
export const tipOf = async (env: Environment, checkout: string): Promise<string> =>
  rebaseOf(checkout)?.tip ?? (await ask(env, checkout, 'rev-parse', '--verify', 'HEAD')).trim()

/** A checkout's own work. */
export interface Side {
  tip: string
  /** By name. A file that is missing was deleted, which is a change. One that cannot be read is left out. */
  texts: Map<string, Version>
}

/** Where git has stopped halfway, the disk has both sides' lines or only the other's, so this gives what it began with. */
export async function sideOf(env: Environment, checkout: string, names: string[]): Promise<Side> {
  const [rebase, tip] = [rebaseOf(checkout), await tipOf(env, checkout)]
  const texts = new Map<string, Version>()
  for (const name of names) {
    const stats = statOf(join(checkout, name))
    const text = stats && (stats.size > MAX_BYTES ? null : (readText(join(checkout, name)) ?? null))
    if (text !== null) texts.set(name, text)
  }
  const halfway = [...texts].flatMap(([name, text]) => (rebase?.tip || hasConflict(text) ? name : []))
  const start = rebase?.stash ?? tip
  const before = await blobsIn(
    env,
    checkout,
    halfway.map((name) => [start, name]),
  )
  for (const name of halfway) {
    const text = before(start, name)
    // Git does not know an untracked file, and the marks of a conflict may be a file's own text.
    if (text !== undefined && (rebase?.tip || !hasConflict(text))) texts.set(name, text)
  }
  return { tip, texts }
}

/** Reads each `[commit, name]` at once, and gives a way to look them up. */
export async function blobsIn(
  env: Environment,
  folder: string,
  wanted: string[][],
): Promise<(commit: string, name: string) => Version> {
  const texts = await blobsNamed(
    env,
    folder,
    wanted.map((each) => each.join(':')),
    { timeout: TIMEOUT_MS },
  )
  return (commit, name) => texts.get(`${commit}:${name}`)
}

/** Latest first, each with all its files. With no `names`, every commit. */
export async function commitsTo(env: Environment, folder: string, range: string, names: string[]): Promise<Commit[]> {
  const format = '--format=%x00%x01%H %at %ct%x00%B'
  const flags = [`-${COMMITS_READ}`, format, '-z', '--raw', '--no-abbrev', '--no-renames', '--full-diff']
  const entries = (await ask(env, folder, 'log', ...flags, range, '--', ...names)).split('\0\x01').slice(1)
  return entries.map((entry) => {
    const [head = '', message = '', ...rest] = entry.split('\0')
    const [sha = '', authored, committed] = head.split(' ')
    const changes = [...rest.join('\0').matchAll(/:\d+ \d+ \w+ (\w+) \w+\0([^\0]+)/g)]
    const files = new Map(changes.map(([, blob = '', name = '']) => [name, blob]))
    return { sha, authoredAt: Number(authored) * 1000, committedAt: Number(committed) * 1000, message, files }
  })
}

/** Those of `log` whose version of a file is read. One that took another branch's change is soon after it, or recent. */
export function commitsToRead(log: Commit[], name: string): Commit[] {
  return log
    .filter(({ files }) => files.has(name))
    .filter((_, index, { length }) => index < VERSIONS_READ || index >= length - VERSIONS_READ)
}

/** For a file's name: the checkout's writes to it up to this time are in `log`. */
export function committedUntil(checkout: string, log: Commit[]): (name: string) => number {
  // An author's time outlasts a rebase, and the reflog tells in which checkout the commit was made.
  const made = new Set(headMoves(checkout, 'commit'))
  return (name) =>
    Math.max(0, ...log.map(({ authoredAt, files }) => (files.has(name) && made.has(authoredAt) ? authoredAt + 999 : 0)))
}
