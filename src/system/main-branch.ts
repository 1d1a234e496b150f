// Asks git how much of a worktree's work on some files the main checkout's branch has, however it got there.
import { haveDiverged, holdsChange, type Version, type Versions } from '../model/work/merge-risks.ts'
import { type Commit, lastTaken } from '../model/work/squashes.ts'
import type { Environment } from './environment.ts'
import { blobsIn, commitsTo, commitsToRead, committedUntil, mergeBase, sideOf, tipOf } from './file-history.ts'
import { headMoves } from './git.ts'

export interface AgainstMain {
  /** The worktree's writes up to this time are on the branch. */
  mergedUntil: number
  /** The branch's commit that took them, if it is not the worktree's own. */
  squash: string | undefined
  hasDiverged: boolean
  /** The file in the last commit that both have, and on each side since. */
  base: Version
  here: Versions
  onMain: Versions
  /** When the branch last changed the file: since that commit, and up to it. */
  changedAt: number
  baseChangedAt: number
}

const ALL = Number.MAX_SAFE_INTEGER
/** Of the worktree's other files, to find a squash that left none of its change to the one that is asked about. */
const OTHERS_FOLLOWED = 20

/** By name. `editedAt` gives the times at which sessions wrote a file in the main checkout. */
export async function againstMainBranch(
  env: Environment,
  repository: string,
  worktree: string,
  names: string[],
  editedAt: (name: string) => number[],
): Promise<Map<string, AgainstMain>> {
  const [{ tip, texts }, mainTip] = await Promise.all([sideOf(env, worktree, names), tipOf(env, repository)])
  const base = await mergeBase(env, worktree, tip, mainTip)
  const [own, shared] = await Promise.all([
    commitsTo(env, worktree, `${base}..${tip}`, []),
    commitsTo(env, worktree, base, names),
  ])
  const others = [...new Set(own.flatMap(({ files }) => [...files.keys()]))].slice(0, OTHERS_FOLLOWED)
  const main = await commitsTo(env, worktree, `${base}..${mainTip}`, [...names, ...others])
  // A merge lists no files, yet may have changed any.
  const ownToRead = (name: string): Commit[] => [
    ...commitsToRead(own, name),
    ...own.filter(({ files }) => files.size === 0),
  ]
  const textIn = await blobsIn(
    env,
    worktree,
    names.flatMap((name) => {
      const theirs = commitsToRead(main, name).flatMap(({ sha }) => [sha, `${sha}^`])
      return [base, mainTip, ...ownToRead(name).map(({ sha }) => sha), ...theirs].map((commit) => [commit, name])
    }),
  )
  const sharedUntil = committedUntil(worktree, shared)
  const madeInMain = headMoves(repository, 'commit')

  function compare(name: string, now: Version): AgainstMain {
    const [before, read] = [textIn(base, name), commitsToRead(main, name)]
    const versions = (commits: Commit[]): Version[] => commits.map(({ sha }) => textIn(sha, name))
    const here: Versions = [now, ...versions(commitsToRead(own, name))]
    const onMain: Versions = [textIn(mainTip, name), ...versions(read)]
    const lastChange = (log: Commit[]): number =>
      Math.max(0, ...log.map(({ files, committedAt }) => (files.has(name) ? committedAt : 0)))

    function merged(): Pick<AgainstMain, 'mergedUntil' | 'squash'> {
      const hasAll = holdsChange(before, now)
      if (hasAll(before)) return { mergedUntil: ALL, squash: undefined }
      const whole = read.findLast(({ sha }) => hasAll(textIn(sha, name)))
      if (whole) return { mergedUntil: ALL, squash: whole.sha }
      const taken = lastTaken({
        ...{ name, base: before, own, madeInMain },
        main: main.filter((commit) => !commit.files.has(name) || read.includes(commit)),
        read: new Set(ownToRead(name)),
        textIn: (commit) => textIn(commit, name),
        editedAt: () => editedAt(name),
      })
      if (!taken) return { mergedUntil: sharedUntil(name), squash: undefined }
      const isLast = holdsChange(taken.text, now)(taken.text)
      return { mergedUntil: isLast ? ALL : taken.commit.committedAt + 999, squash: taken.by.sha }
    }
    return {
      ...{ ...merged(), base: before, here, onMain, hasDiverged: haveDiverged(before, here, onMain) },
      ...{ changedAt: lastChange(main), baseChangedAt: lastChange(shared) },
    }
  }
  return new Map([...texts].map(([name, now]) => [name, compare(name, now)]))
}
