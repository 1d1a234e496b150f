// Which sessions wrote the lines that a commit adds.
import type { SessionRow } from '../../engine/store/sessions.ts'
import type { Store } from '../../engine/store/store.ts'
import type { RecordedEdit } from './edits.ts'
import { addedLines } from './match/hunks.ts'
import { patchesIn, type Repository } from './repository.ts'
import { hunksIn, type TracedFile, traceFiles } from './trace.ts'

export interface Share {
  row: SessionRow
  lines: number
  /** The edit that wrote most of them. */
  edit: RecordedEdit
}

export interface CreditedCommit {
  subject: string
  /** How many lines it adds, blank ones too. */
  lines: number
  /** Most lines first. */
  shares: Share[]
}

export async function creditCommit(store: Store, repository: Repository, sha: string): Promise<CreditedCommit> {
  const [commit] = await patchesIn(repository, ['--max-count=1', sha])
  if (!commit) return { subject: '', lines: 0, shares: [] }
  const isCutOff = repository.isShallow && commit.parents.length === 0
  const files = commit.files.flatMap(({ path, renamedFrom, isNew, diff }): TracedFile | [] => {
    const hunks = hunksIn(diff)
    const wanted = addedLines(hunks)
    const origin = isNew ? { sha, at: commit.committedAt, lines: wanted } : undefined
    return wanted.length > 0
      ? { names: [path].concat(renamedFrom ?? []), last: { ...commit, hunks, isCutOff }, wanted, origin }
      : []
  })
  const byEdit = new Map<RecordedEdit, number>()
  for (const { credits } of await traceFiles(store, repository, sha, files)) {
    for (const { edit, isMoved } of credits.get(sha)?.values() ?? []) {
      if (!isMoved) byEdit.set(edit, (byEdit.get(edit) ?? 0) + 1)
    }
  }
  const shares = new Map<number, Share>()
  for (const [edit, lines] of [...byEdit].sort((a, b) => b[1] - a[1])) {
    const { row } = edit.work
    const share = shares.get(row.key) ?? { row, lines: 0, edit }
    share.lines += lines
    shares.set(row.key, share)
  }
  const hunks = files.flatMap(({ last }) => last.hunks)
  return {
    subject: commit.subject,
    lines: hunks.reduce((sum, { addedBlanks }) => sum + addedBlanks.size, addedLines(hunks).length),
    shares: [...shares.values()].sort((a, b) => b.lines - a.lines || b.edit.at - a.edit.at),
  }
}
