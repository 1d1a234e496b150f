// Sets sessions' writes against git's history. Loaded only when an answer that was kept no longer holds.
import type { EditRecord } from '../../model/work/records.ts'
import { editOf, editsIn } from '../../model/work/resolve.ts'
import { holdsEdits } from '../../model/work/squashes.ts'
import { divergedFiles, type Times } from '../../system/divergence.ts'
import { mergeBase } from '../../system/file-history.ts'
import { type AgainstMain, againstMainBranch } from '../../system/main-branch.ts'
import type { RepositoryFile } from '../../system/repository-files.ts'
import { unlessRefused } from '../../system/run-git.ts'
import type { Perch } from '../perch.ts'
import { fragmentsOf } from '../store/fragments.ts'
import { sessionAt } from '../store/sessions.ts'
import { allRecords } from './work.ts'

/** A session's last write to a file. */
export interface Written extends RepositoryFile {
  key: number
  /** As it was recorded. */
  path: string
  at: number
  /** Its worktree has been removed. */
  isGone: boolean
}

/** Two sessions' writes to one file in different checkouts. */
export interface Pair {
  own: Written
  theirs: Written
  /** Any session's writes to that file in the main checkout. */
  inMain: Written[]
}

/** Of a file that two checkouts have each changed: the writes that both have, and those that the main branch has. */
export type Apart = [shared: Times, merged: Times]

/** For the file of each of `pairs`. Null for one that has not diverged. */
export async function apartIn(
  perch: Perch,
  repository: string,
  checkouts: [string, string],
  pairs: Pair[],
): Promise<(Apart | null)[]> {
  const { env } = perch
  const { tips, files } = await divergedFiles(
    env,
    ...checkouts,
    pairs.map(({ own }) => own.name),
  )
  const diverged = pairs.filter(({ own }) => files.has(own.name))
  const merged = new Map<string, Times>()
  for (const [side, other] of [
    [0, 1],
    [1, 0],
  ] as const) {
    if (checkouts[side] === repository || diverged.length === 0) continue
    const has = new Map<string, boolean>()
    // The main branch may have no commit yet, or none in common.
    const compared = await compare(perch, repository, checkouts[side], diverged).catch(unlessRefused)
    for (const [name, { mergedUntil, squash }] of compared ?? []) {
      const [shared, times]: Apart = [files.get(name) ?? [0, 0], merged.get(name) ?? [0, 0]]
      times[side] = mergedUntil
      merged.set(name, times)
      // A squash leaves no ancestry, so the other may have the change in a commit that this one lacks.
      if (!squash) continue
      if (!has.has(squash)) has.set(squash, (await mergeBase(env, repository, squash, tips[other])) === squash)
      if (has.get(squash)) shared[side] = Math.max(shared[side], mergedUntil)
    }
  }
  return pairs.map(({ own: { name } }) => {
    const shared = files.get(name)
    return shared ? [shared, merged.get(name) ?? [0, 0]] : null
  })
}

/** For each of `pairs`: the main branch has their change and not the one in `worktree`, which lacks theirs. */
export async function areBehind(perch: Perch, repository: string, worktree: string, pairs: Pair[]): Promise<boolean[]> {
  const files = await compare(perch, repository, worktree, pairs)
  return pairs.map(({ own, theirs }) => {
    const file = files.get(own.name)
    if (!file?.hasDiverged || own.at <= file.mergedUntil || file.changedAt + 999 < theirs.at) return false
    const diffs = perch.store.read(() => editsOf(perch, theirs).flatMap(linesOf))
    // With no lines in the record, the times must tell.
    if (diffs.length === 0) return file.baseChangedAt + 999 < theirs.at
    const hasTheirs = holdsEdits(file.base, diffs)
    return file.onMain.some(hasTheirs) && !file.here.some(hasTheirs)
  })
}

/** Of a command such as `sed`, the record has only the words that it replaces. */
function linesOf(edit: EditRecord): string | [] {
  return edit.basis?.startsWith('spelled') && !edit.isWhole ? [] : (editOf(edit).diff ?? [])
}

function compare(perch: Perch, repository: string, worktree: string, pairs: Pair[]): Promise<Map<string, AgainstMain>> {
  const inMain = new Map(pairs.map(({ own, inMain }) => [own.name, inMain]))
  const editedAt = (name: string): number[] =>
    perch.store.read(() => (inMain.get(name) ?? []).flatMap((write) => editsOf(perch, write).map(({ at }) => at)))
  return againstMainBranch(perch.env, repository, worktree, [...inMain.keys()], editedAt)
}

function editsOf({ store }: Perch, { key, path }: Written): EditRecord[] {
  const edits = editsIn(allRecords(store, fragmentsOf(store, key)), sessionAt(store, key)?.cwd ?? undefined)
  return edits.filter((edit) => edit.path === path)
}
