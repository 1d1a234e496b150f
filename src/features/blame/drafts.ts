// Finds the edits of a file that was renamed before git knew it, or within commits that were squashed since.
import { join } from 'node:path'
import type { Store } from '../../engine/store/store.ts'
import { comparable } from '../../model/paths.ts'
import { statOf } from '../../system/files.ts'
import { type RecordedEdit, recordedEdit, sessionsNear, workIn } from './edits.ts'
import { addedLines, type Line, similarity } from './match/hunks.ts'
import { objectsAmong, type Repository } from './repository.ts'

export interface NewFile {
  name: string
  lines: Line[]
  /** The commit that adds it. Undefined for a file that has none yet. */
  sha: string | undefined
  at: number
}

const SESSIONS_READ = 20
const MAX_AGE_MS = 14 * 24 * 3_600_000
/** As git's own test for a rename. */
export const MIN_SIMILARITY = 0.5

/** For each, the name under which a session wrote much the same, if no file had that name any more. */
export async function draftNames(
  store: Store,
  repository: Repository,
  files: NewFile[],
): Promise<(string | undefined)[]> {
  const drafts = store.read(() => {
    const near = sessionsNear(store, repository.checkouts, files[0]?.at ?? 0).filter(
      ({ distance }) => distance < MAX_AGE_MS,
    )
    const works = near.slice(0, SESSIONS_READ).flatMap(({ key }) => workIn(store, key) ?? [])
    const unpacked = new Map<object, RecordedEdit>()
    return files.map(({ name, lines, at }) =>
      works.flatMap((work) =>
        work.edits.flatMap((record) => {
          const { isWhole, added = 0 } = record
          if (!isWhole || record.at > at + 1000 || added < lines.length / 2 || added > lines.length * 4) return []
          const path = comparable(record.path)
          const roots = [work.row.worktree ?? '', ...repository.checkouts].map(comparable)
          const root = roots.find((each) => each && path.startsWith(`${each}/`))
          const draft = root && path.slice(root.length + 1)
          if (!draft || draft === name) return []
          const edit = unpacked.get(record) ?? recordedEdit(work, record, root, draft)
          unpacked.set(record, edit)
          const share = similarity(lines, addedLines(edit.hunks))
          return share >= MIN_SIMILARITY ? { draft, share } : []
        }),
      ),
    )
  })
  const namesInGit = files.flatMap(
    ({ sha }, index) => drafts[index]?.map(({ draft }) => `${sha ?? 'HEAD'}:${draft}`) ?? [],
  )
  const kept = await objectsAmong(repository, namesInGit)
  return files.map(({ sha }, index) => {
    // While the first file is still there, the second is somebody's copy.
    const isGone = (draft: string): boolean =>
      !kept.has(`${sha ?? 'HEAD'}:${draft}`) && !statOf(join(repository.top, draft))
    return drafts[index]?.sort((a, b) => b.share - a.share).find(({ draft }) => isGone(draft))?.draft
  })
}
