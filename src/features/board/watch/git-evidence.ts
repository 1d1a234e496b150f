// Fills in what git knows of changed files, the cheapest first, and only for those that still look like work.
import { join } from 'node:path'
import { readBytes, readEnd, statOf } from '../../../system/files.ts'
import { gitFoldersOf } from '../../../system/git.ts'
import { type GitMoves, LATE_EVENTS_MS, SAVES } from './git-moves.ts'
import type { FileBlob, GitObjects } from './git-objects.ts'
import { type Change, originOf, unseenSaves, wasWrittenByOther } from './origin.ts'
import { ABSENT, isAbsent, UNKNOWN } from './versions.ts'

export interface Suspect extends Change {
  file: string
  /** When the watcher told of it. */
  at: number
  /** Git has such content, so an operation that is not in its log yet may have written it. */
  mayBeGits: boolean
}

export const looksLikeWork = (change: Change): boolean => originOf(change) === 'work'

/** Git may have written what the file holds, or what was saved of it unseen. */
export const mayHaveStored = (suspect: Suspect): boolean =>
  suspect.mayBeGits || (unseenSaves(suspect).length > 0 && !wasWrittenByOther(suspect))

/** What HEAD, the index, the stashes and a merge under way have for each file. */
export async function addHeld(suspects: Suspect[], objects: GitObjects, moves: GitMoves): Promise<void> {
  const { start, head, stashed } = moves
  const merged = moves.mergedAround(Math.min(...suspects.map(({ at }) => at)))
  // `:2` and `:3` are the two sides of a conflict.
  const holders = [head ?? [], 'AUTO_MERGE', ':2', ':3', merged, stashed].flat()
  const revisions = [start ?? [], ':0', holders].flat()
  const found = await objects.lookUp([
    ...merged,
    ...suspects.flatMap(({ file, before, after }) => [
      ...revisions.map((revision) => objects.nameOf(revision, file)),
      ...[...before.blobs, ...after.blobs].filter(isHash),
    ]),
  ])
  for (const suspect of suspects) {
    const { file, after, at } = suspect
    const blobIn = (revision?: string): string | undefined => revision && found.get(objects.nameOf(revision, file))?.id
    const isFirstChange = suspect.before === UNKNOWN
    if (isFirstChange) suspect.before = { blobs: [blobIn(start) ?? ABSENT] }
    suspect.held = holders.flatMap((revision) => blobIn(revision) ?? [])
    suspect.isUnmerged = Boolean(blobIn(':2') ?? blobIn(':3'))
    suspect.mayBeGits = after.blobs.some((blob) => found.has(blob)) && !wasWrittenByOther(suspect)
    if (isAbsent(after)) {
      const wasStored = isFirstChange || suspect.before.blobs.some((blob) => found.has(blob))
      // A merge removed it, or else a reset or a stash put away a file that no commit here has.
      const isRemoved = blobIn(head)
        ? merged.some((tree) => found.has(tree) && !blobIn(tree))
        : wasStored && !blobIn(':0') && moves.wroteAround('index', at)
      if (isRemoved) suspect.held.push(ABSENT)
    }
    // `git add` stores a blob after the file is written, and `git restore` writes the file after its blob is stored.
    const staged = blobIn(':0')
    const isRestored = staged && !isAbsent(suspect.before) && objects.storedAt(staged) < (after.modifiedAt ?? 0)
    if (isRestored && !suspect.saved.includes(staged)) suspect.older.push(staged)
  }
}

/** The blobs of files that git passed through a filter, or that are too large to hash. */
export async function addFiltered(suspects: Suspect[], objects: GitObjects, moves: GitMoves): Promise<void> {
  const indexedAt = moves.writtenAt('index')
  // Like git, this does not trust the index for a file that is as new as the index is.
  const asked = suspects.filter(
    (each) => !each.mayBeGits && (each.after.modifiedAt ?? indexedAt) < indexedAt && !wasWrittenByOther(each),
  )
  if (asked.length === 0) return
  const blobs = new Map(await objects.indexed(new Map(asked.map(({ file, after }) => [file, after]))))
  for (const suspect of asked) {
    const blob = blobs.get(suspect.file)
    if (!blob) continue
    suspect.after = { ...suspect.after, blobs: [...suspect.after.blobs, blob] }
    suspect.mayBeGits = true
  }
}

/** What a formatter may have started from, and what was saved unseen. */
export async function addContents(suspects: Suspect[], objects: GitObjects): Promise<void> {
  const blobs = suspects.flatMap((suspect) => {
    const { file, before, brought } = suspect
    const wanted = [...(before.tokens ? [] : before.blobs), ...brought.slice(-1), ...unseenSaves(suspect).slice(0, 2)]
    return wanted.filter(isHash).map((blob): FileBlob => [file, blob])
  })
  const contents = await objects.read(blobs)
  for (const suspect of suspects) {
    suspect.contents = contents
    const stored = suspect.before.blobs.find((blob) => contents.has(blob))
    if (stored) suspect.before = { ...contents.get(stored), ...suspect.before, tokens: contents.get(stored)?.tokens }
  }
}

/** Finds what was restored from any commit, or squashed and committed at once. */
export async function addOlder(suspects: Suspect[], objects: GitObjects, moves: GitMoves): Promise<void> {
  // Anyone may type what another branch has. Git, though, ends by unlocking its index, which changes its folder.
  const ranAt = moves.writtenAt('.')
  const asked = suspects.filter((each) => mayHaveStored(each) && ranAt >= (each.after.modifiedAt ?? 0))
  if (asked.length === 0) return
  const byFile = new Map(asked.map((suspect) => [suspect.file, suspect]))
  for (const [file, blob] of await objects.history([...byFile.keys()], moves.commits)) {
    const suspect = byFile.get(file)
    if (!suspect) continue
    // That some commit removed the file says nothing, unless a merge has just run.
    const isMerged = suspect.saved.includes(ABSENT) && moves.setAround('ORIG_HEAD', suspect.at)
    if (blob !== ABSENT || isMerged) suspect.older.push(blob)
  }
}

/** Where git cannot be run, its own files still tell that HEAD has just moved, and which blobs are checked out. */
export function addHeldWithoutGit(suspects: Suspect[], root: string): void {
  const folder = gitFoldersOf(root).own
  const log = statOf(join(folder, 'logs/HEAD'))
  if (!log) return
  const message = /\t(.*)\n$/.exec(readEnd(join(folder, 'logs/HEAD'), 'tail', 4096))?.[1] ?? ''
  let index: Buffer | undefined
  for (const suspect of suspects) {
    const { file, before, after, at } = suspect
    suspect.mayBeGits = !wasWrittenByOther(suspect)
    const earliest = after.modifiedAt ?? Math.max(at - LATE_EVENTS_MS, before.changedAt ?? 0)
    if (SAVES.test(message) || log.mtimeMs < earliest) continue
    index ??= readBytes(join(folder, 'index'))
    const isIndexed = (blob: string): boolean =>
      blob === ABSENT ? !index?.includes(`${file}\0`) : isHash(blob) && !!index?.includes(blob, 0, 'hex')
    suspect.held = after.blobs.filter(isIndexed)
  }
}

export const isHash = (blob: string): boolean => /^[\da-f]+$/.test(blob)
