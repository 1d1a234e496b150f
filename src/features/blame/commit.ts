// Which sessions wrote the lines that a commit adds.
import type { SessionRow } from '../../engine/store/sessions.ts'
import type { Store } from '../../engine/store/store.ts'
import { grouped } from '../../model/conversation/item.ts'
import { maskSecrets } from '../../model/secrets.ts'
import { hunksIn, type RecordedEdit } from './edits.ts'
import { addedLines } from './match/hunks.ts'
import type { How } from './match/written.ts'
import { patchesIn, type Repository } from './repository.ts'
import { type TracedFile, traceFiles } from './trace.ts'

export interface Share {
  row: SessionRow
  lines: number
  /** The edit that wrote most of them. */
  edit: RecordedEdit
  /** That of most of them. */
  how: How
}

export interface CreditedCommit {
  subject: string
  /** How many lines it adds, blank ones too. */
  lines: number
  /** Most lines first. */
  shares: Share[]
  /** All those of its files, with or without a credit. */
  edits: RecordedEdit[]
}

export async function creditCommit(store: Store, repository: Repository, sha: string): Promise<CreditedCommit> {
  const [commit] = await patchesIn(repository, ['--max-count=1', sha])
  if (!commit) return { subject: '', lines: 0, shares: [], edits: [] }
  const isCutOff = repository.isShallow && commit.parents.length === 0
  const files = commit.files.flatMap(({ path, renamedFrom, isNew, diff }): TracedFile | [] => {
    const hunks = hunksIn(diff)
    const wanted = addedLines(hunks)
    const origin = isNew ? { sha, at: commit.committedAt, lines: wanted } : undefined
    return wanted.length > 0
      ? {
          names: [path].concat(renamedFrom ?? []),
          last: { ...commit, hunks, isCutOff, hadFile: !isNew },
          wanted,
          origin,
        }
      : []
  })
  // Lines that git had in another file count for nobody, so their authors need not be found.
  const traces = await traceFiles(store, repository, sha, files, { sources: 0 })
  const added = traces.flatMap(({ credits }) =>
    [...(credits.get(sha)?.values() ?? [])].filter(({ isMoved }) => !isMoved),
  )
  const shares = [...grouped(added, ({ edit }) => `${edit.work.row.key}`).values()].map((own): Share => {
    const edit = commonest(own.map((credit) => credit.edit))
    const sure = own.map(({ how }) => how).filter((how) => how !== 'likely')
    return {
      row: edit.work.row,
      lines: own.length,
      edit,
      how: sure.length * 2 < own.length ? 'likely' : commonest(sure),
    }
  })
  const hunks = files.flatMap(({ last }) => last.hunks)
  return {
    subject: maskSecrets(commit.subject),
    lines: hunks.reduce((sum, { addedBlanks }) => sum + addedBlanks.size, addedLines(hunks).length),
    shares: shares.sort((a, b) => b.lines - a.lines || b.edit.at - a.edit.at),
    edits: traces.flatMap(({ edits }) => edits),
  }
}

/** There is at least one. */
function commonest<Value>(values: Value[]): Value {
  const counts = new Map<Value, number>()
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1)
  return [...counts].reduce((best, each) => (each[1] > best[1] ? each : best))[0]
}
