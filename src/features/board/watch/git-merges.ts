// Finds the files that git merged and left no record of: after `--autostash`, `checkout -m`, or a squash or a pop that
// is committed at once. No commit had such content before, so it is compared with the two sides.
import { isHash, mayHaveStored, type Suspect } from './git-evidence.ts'
import type { GitMoves } from './git-moves.ts'
import type { GitObjects } from './git-objects.ts'
import { isMergeOf } from './merged-text.ts'
import { originOf, unseenSaves } from './origin.ts'

/** Names for `lookUp`. With no `ours`, that side is what the file held before, or what git last brought. */
interface Merge {
  base: string
  theirs: string
  ours?: string
}

const MOST_STASHES = 2

export async function addMerged(suspects: Suspect[], objects: GitObjects, moves: GitMoves): Promise<void> {
  const { head } = moves
  const stored = suspects.filter(mayHaveStored)
  if (!head || stored.length === 0) return
  const committed = stored.filter((suspect) => unseenSaves(suspect).length > 0)
  const maySquash = committed.length > 0 && (await followsMerge(objects, head))
  if (maySquash) for (const suspect of committed) addStoredEarlier(suspect, objects)
  const asked = stored.filter((suspect) => originOf(suspect) === 'work')
  const branches = maySquash && asked.length > 0 ? await objects.unmerged() : []
  const questions = asked.map((suspect) => {
    const { file, before, after, brought, broughtOver } = suspect
    const at = (commit: string): string => objects.nameOf(commit, file)
    const stashes = moves.stashes.slice(0, MOST_STASHES)
    const latest = brought.slice(-1).filter(isHash)
    const merges: Merge[] = [
      ...(broughtOver ? latest.map((theirs) => ({ base: at(broughtOver), theirs })) : []),
      ...stashes.map(({ commit, base }) => ({ base: at(base), theirs: at(commit), ours: at(head) })),
      ...[...stashes, ...branches].map(({ commit, base }) => ({ base: at(base), theirs: at(commit) })),
    ]
    const sides = [...before.blobs.filter(isHash), ...latest]
    return { suspect, merges, sides, results: [...unseenSaves(suspect), ...after.blobs].filter(isHash) }
  })
  const open = questions.filter(({ merges }) => merges.length > 0)
  const texts = await objects.texts(
    open.flatMap(({ merges, sides, results }) => [...merges.flatMap(Object.values), ...sides, ...results]),
  )
  for (const { suspect, merges, sides, results } of open) {
    for (const result of results) {
      const isMerged = merges.some(({ base, theirs, ours }) =>
        (ours ? [ours] : sides).some((side) => {
          const [was, one, other, now] = [base, side, theirs, result].map((name) => texts.get(name))
          if (was === undefined || one === undefined || other === undefined || now === undefined) return false
          // Where only one side has changed it, git has merged nothing.
          return was !== one && was !== other && now !== one && now !== other && isMergeOf(now, was, one, other)
        }),
      )
      if (!isMerged) continue
      suspect.older.push(result)
      sides.push(result)
    }
  }
}

/** A squash sets ORIG_HEAD, as a few other operations do, and its commit removes every other trace of it. */
async function followsMerge(objects: GitObjects, head: string): Promise<boolean> {
  const found = await objects.lookUp(['ORIG_HEAD', `${head}^`])
  return found.size === 2 && found.get('ORIG_HEAD')?.id === found.get(`${head}^`)?.id
}

/** For a branch that is deleted at once. Git had the blob before the file was written, so no edit was its source. */
function addStoredEarlier({ after, brought, saved, older }: Suspect, objects: GitObjects): void {
  const [blob] = saved
  // With more moves, git may have put an edit away and brought it back.
  if (!blob || saved.length > 1 || brought.length > 0 || !after.blobs.includes(blob)) return
  if (objects.storedAt(blob) < (after.modifiedAt ?? 0)) older.push(blob)
}
