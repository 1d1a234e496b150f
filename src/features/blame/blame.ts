// The answers of `perch blame`. Their JSON is a promise: docs/blame.md.

import type { Engine } from '../../engine/engine.ts'
import { READER_VERSIONS } from '../../engine/ingest/roots.ts'
import type { Live } from '../../engine/live/live-session.ts'
import type { Perch } from '../../engine/perch.ts'
import { currentSession } from '../../engine/sessions/record.ts'
import { isHidden } from '../../engine/store/filter.ts'
import { outdatedSources } from '../../engine/store/sources.ts'
import { Failure, type Warning } from '../../model/errors.ts'
import type { Session } from '../../model/session.ts'
import { commitNamed } from '../../system/run-git.ts'
import { creditCommit } from './commit.ts'
import type { RecordedEdit } from './edits.ts'
import { creditFile } from './file.ts'
import { addTo, type How } from './match/written.ts'
import { promptsOf } from './prompts.ts'
import { repositoryOf } from './repository.ts'

export interface LineBlame {
  line: number
  session: Session | null
  how: How | null
  prompt: string | null
}

export interface FileBlame extends LineBlame {
  text: string
  /** When the edit was made. */
  at: number | null
  /** It has no session, and an edit of the file was too long to be kept whole. */
  mayBeCut: boolean
}

export interface CommitBlame {
  sha: string
  subject: string
  lines: number
  /** Most lines first. `prompt` led to the largest edit. */
  sessions: { session: Session; lines: number; how: How; prompt: string | null }[]
  /** An edit of one of its files was too long to be kept whole. */
  mayBeCut: boolean
}

export interface Asking {
  perch: Perch
  open: Live[]
  /** Also the sessions that the config hides. */
  all: boolean
}

/** Brings the record up to date. */
export async function askingIn(engine: Engine, all: boolean): Promise<Asking & { warnings: Warning[] }> {
  // After an upgrade, any session that an older reader read may lack its lines.
  if (outdatedSources(engine.perch.store, READER_VERSIONS).length > 0) await engine.act('index', {})
  const { all: open, warnings } = await engine.snapshot('history')
  return { perch: engine.perch, open, all, warnings }
}

/** With `only`, that line, or those from it up to `last` or the file's end. */
export async function blameFile(asking: Asking, path: string, only?: number, last = only): Promise<FileBlame[]> {
  const { lines: credited, edits } = await creditFile(asking.perch, path)
  const lines = credited.map((each, index) => ({ ...each, line: index + 1 }))
  const mayBeCut = hasCut(asking, edits)
  if (only !== undefined && only > lines.length)
    throw new Failure(`there is no line ${only}: the file has ${lines.length}`)
  const asked = only === undefined ? lines : lines.slice(only - 1, last)
  const authors = authorsOf(
    asking,
    asked.flatMap(({ credit }) => credit?.edit ?? []),
  )
  return asked.map(({ line, text, credit }) => {
    const author = credit && authors.get(credit.edit)
    if (!author) return { line, session: null, how: null, prompt: null, text, at: null, mayBeCut }
    return { line, ...author, how: credit.how, text, at: credit.edit.record.at, mayBeCut: false }
  })
}

export async function blameCommit(asking: Asking, folder: string, revision: string): Promise<CommitBlame> {
  const { env, store } = asking.perch
  const [repository, sha] = await Promise.all([repositoryOf(env, folder), commitNamed(env, folder, revision)])
  if (!repository) throw new Failure(`${folder} is not in a git repository`)
  if (!sha) throw new Failure(`"${revision}" names no one commit in ${repository.top}`)
  const { subject, lines, shares, edits } = await creditCommit(store, repository, sha)
  const authors = authorsOf(
    asking,
    shares.map(({ edit }) => edit),
  )
  const sessions = shares.flatMap(({ edit, lines, how }) => {
    const author = authors.get(edit)
    return author ? { ...author, lines, how } : []
  })
  return { sha, subject, lines, sessions, mayBeCut: hasCut(asking, edits) }
}

function hasCut({ perch, all }: Asking, edits: RecordedEdit[]): boolean {
  return edits.some(({ record, work }) => record.isCut && (all || !isHidden(perch.config.hide, work.row)))
}

type Author = { session: Session; prompt: string | null }

/** A hidden session's edits are matched like any other's, so that its lines go to nobody else. */
function authorsOf({ perch, open, all }: Asking, edits: RecordedEdit[]): Map<RecordedEdit, Author> {
  const bySession = new Map<number, RecordedEdit[]>()
  for (const edit of new Set(edits)) addTo(bySession, edit.work.row.key, edit)
  const authors = new Map<RecordedEdit, Author>()
  perch.store.read(() => {
    for (const own of bySession.values()) {
      const { row } = (own[0] as RecordedEdit).work
      if (!all && isHidden(perch.config.hide, row)) continue
      const session = currentSession(row, perch, open)
      for (const [edit, prompt] of promptsOf(perch, row.key, own)) authors.set(edit, { session, prompt })
    }
  })
  return authors
}
