// Puts git's history of some files together with the recorded edits of them.
import type { Store } from '../../engine/store/store.ts'
import { isWithin } from '../../model/paths.ts'
import { diffOfWhole } from '../../model/work/lines.ts'
import { statOf } from '../../system/files.ts'
import { checkoutsAmong } from './checkouts.ts'
import { draftNames, type NewFile } from './drafts.ts'
import { editsOfFiles, hunksIn, type RecordedEdit } from './edits.ts'
import { type LoggedPatch, UNCOMMITTED } from './log.ts'
import type { Credits } from './match/align.ts'
import { creditHistory, type KnownLines, type Revision } from './match/history.ts'
import { addedLines, isDistinctive, keyOf, type Line } from './match/hunks.ts'
import { addTo } from './match/written.ts'
import { type AuthorsAt, finderIn, keepAuthors } from './moves.ts'
import { gitBlame, patchesIn, type Repository, sinceFlag } from './repository.ts'

export interface TracedFile {
  /** Within the repository: the one that it has, then those that it had. */
  names: string[]
  /** The revision that is asked about, or the working tree's. */
  last: Omit<Revision, 'parents'>
  /** The lines that need a credit. */
  wanted: Line[]
  /** The revisions that added them, if not only `last` did. */
  wantedIn?: Set<string>
  /** If git has the file from its first line on: the revision that adds it, with those of `wanted` that it adds. */
  origin?: { sha: string; at: number; lines: Line[] } | undefined
}

export interface Trace {
  /** By the revision's hash. */
  credits: Map<string, Credits<RecordedEdit>>
  edits: RecordedEdit[]
  revisions: Revision[]
}

/** An edit may be recorded a moment after the commit that has it. */
const SLACK_MS = 5000
const SECOND_MS = 1000
/** How long before an edit another branch is searched for its lines. */
const LOOK_BACK_MS = 90 * 24 * 3_600_000
/** Each costs several starts of git. What came from further files goes to nobody. */
const SOURCES_TRACED = 4

/**
 * `tip` is the commit that is asked about, or the working tree's. Undefined where there is none yet. `budget` counts the
 * other files that may still be traced, for the authors of lines that were moved from them.
 */
export async function traceFiles(
  store: Store,
  repository: Repository,
  tip: string | undefined,
  files: TracedFile[],
  budget = { sources: SOURCES_TRACED },
): Promise<Trace[]> {
  const traces = await traceWithDrafts(store, repository, tip, files)
  const additions = files.flatMap((file, index) => {
    const { credits, edits, revisions } = traces[index] as Trace
    const names = [...new Set([...file.names, ...edits.map(({ name }) => name)])]
    return revisions.flatMap(({ sha, hunks }) =>
      (file.wantedIn?.has(sha) ?? sha === file.last.sha)
        ? { sha, names, hunks, credits: credits.get(sha) ?? new Map() }
        : [],
    )
  })
  const authorsAt: AuthorsAt = async (commit, name, places, until) => {
    const blamed = budget.sources-- > 0 && (await gitBlame(repository, [commit, '--', name]))
    if (!blamed) return []
    const find = finderIn(addedLines(hunksIn(diffOfWhole(blamed.lines.map(({ text }) => `${text}\n`).join('')))))
    const found = places.map(find)
    const origins = found.map((line) => line && blamed.lines[line.number - 1])
    const source = {
      names: [...new Set([name, ...blamed.names])],
      last: { sha: UNCOMMITTED, authoredAt: until, committedAt: until, hunks: [] },
      wanted: found.flatMap((line) => line ?? []),
      wantedIn: new Set(origins.flatMap((origin) => origin?.sha ?? [])),
    }
    const [trace] = await traceFiles(store, repository, commit, [source], budget)
    return origins.map((origin) => origin && trace?.credits.get(origin.sha)?.get(origin.number)?.edit)
  }
  await keepAuthors(store, repository, additions, authorsAt)
  return traces
}

/** A file that is older than a write of all of it was there to be written over. */
export function markOverwrites(edits: RecordedEdit[]): void {
  for (const edit of edits.filter(({ isWhole }) => isWhole)) {
    const bornAt = statOf(edit.record.path)?.birthtimeMs
    if (bornAt && bornAt + (edit.record.basis ? SECOND_MS : SLACK_MS) < edit.at) edit.how = 'likely'
  }
}

async function traceWithDrafts(
  store: Store,
  repository: Repository,
  tip: string | undefined,
  files: TracedFile[],
): Promise<Trace[]> {
  const traces = await traceUnder(store, repository, tip, files, [])
  const unexplained = files.flatMap((file, index): (NewFile & { index: number }) | [] => {
    const { sha = '', at = 0, lines = [] } = file.origin ?? {}
    const credits = traces[index]?.credits.get(sha)
    const distinctive = lines.filter(isDistinctive)
    const left = distinctive.filter(({ number }) => !credits?.has(number))
    if (left.length < 2 || left.length * 2 < distinctive.length) return []
    return { index, name: file.names[0] ?? '', lines, at, sha: sha === UNCOMMITTED ? undefined : sha }
  })
  if (unexplained.length === 0) return traces
  const names = await draftNames(store, repository, unexplained)
  const renamed = unexplained.flatMap(({ index }, at) => (names[at] ? { index, draft: names[at] } : []))
  const again = renamed.map(({ index }) => files[index] as TracedFile)
  const retraced = await traceUnder(
    store,
    repository,
    tip,
    again,
    renamed.map(({ draft }) => draft),
  )
  for (const [at, { index }] of renamed.entries()) traces[index] = retraced[at] as Trace
  return traces
}

async function traceUnder(
  store: Store,
  repository: Repository,
  tip: string | undefined,
  files: TracedFile[],
  drafts: string[],
): Promise<Trace[]> {
  const until = (files[0]?.last.committedAt ?? 0) + SLACK_MS
  const found = editsOfFiles(
    store,
    files.map(({ names }, index) => names.concat(drafts[index] ?? [])),
    until,
  )
  const wanted = new Set(files.flatMap((file) => file.wanted.filter(isDistinctive).map(({ key }) => key)))
  // A hunk without numbers may have only a part of a line.
  const isWorthAsking = ({ diff }: RecordedEdit): boolean =>
    !/^@@ -\d/.test(diff) || diff.split('\n').some((line) => wanted.has(keyOf(line.slice(1))))
  const checkouts = await checkoutsAmong(store, repository, tip, found.flat(), isWorthAsking)
  const edits = found.map((all) => all.filter(({ root }) => checkouts.has(root)))
  for (const edit of edits.flat()) if (checkouts.get(edit.root) === 'likely') edit.how = 'likely'
  markOverwrites(edits.flat())

  const paths = files.flatMap(({ names }, index) => (edits[index]?.length ? names : []))
  const since = edits.reduce((least, [first]) => Math.min(least, first?.at ?? least), until) - SLACK_MS
  const text = files.length === 1 ? ['--text'] : []
  const editedAt = edits.flat().reduce((latest, { at }) => Math.max(latest, at), 0)
  const elsewhere = ['--branches', '--remotes', '--reflog', `^${tip}`, `--min-age=${Math.ceil(editedAt / 1000)}`]
  const [log, others] = await Promise.all([
    tip && paths.length > 0 ? patchesIn(repository, [...text, sinceFlag(since), tip], paths) : [],
    tip && editedAt ? patchesIn(repository, [...elsewhere, sinceFlag(since - LOOK_BACK_MS)], paths) : [],
  ])
  const rootOf = commitRoots(edits.flat())
  return files.map((file, index) => {
    const own = edits[index] ?? []
    if (own.length === 0) return { credits: new Map(), edits: own, revisions: [] }
    const revisions = revisionsOf(file, log, repository.isShallow).map((each) => ({ root: rootOf(each), ...each }))
    return {
      credits: creditHistory({ revisions, edits: own, knownElsewhere: knownIn(file, others) }),
      edits: own,
      revisions,
    }
  })
}

/** Gives the checkout in which a session made a commit. A rebase keeps the time that this goes by. */
function commitRoots(edits: RecordedEdit[]): (revision: Revision) => string | undefined {
  const roots = new Map(edits.map(({ work, root }) => [work, root]))
  const made = [...roots].flatMap(([{ row, commits }, root]) =>
    commits.flatMap((commit) =>
      isWithin(root, commit.cwd ?? row.cwd ?? '') && !commit.isDoubtful ? { ...commit, root } : [],
    ),
  )
  return ({ sha, authoredAt }) => {
    const exact = made.find((commit) => commit.sha && sha.startsWith(commit.sha))
    const during = made.filter(({ since, at }) => since - SECOND_MS < authoredAt && authoredAt <= at)
    return exact?.root ?? (during.length === 1 ? during[0]?.root : undefined)
  }
}

/** Of two files with its names, as when one took over the other's, the one with the later name is meant. */
function changeIn({ names }: TracedFile, { files }: LoggedPatch): Pick<Revision, 'hunks' | 'hadFile'> {
  const [patch] = names.flatMap((name) => files.filter(({ path }) => path === name))
  return { hunks: patch ? hunksIn(patch.diff) : [], hadFile: patch?.isNew === false }
}

function revisionsOf(file: TracedFile, log: LoggedPatch[], isShallow: boolean): Revision[] {
  const earlier = log.filter(({ sha }) => sha !== file.last.sha)
  const revisions = earlier.map((commit) => {
    return { ...commit, ...changeIn(file, commit), isCutOff: isShallow && commit.parents.length === 0 }
  })
  const followed = new Set(earlier.flatMap(({ parents }) => parents))
  return [...revisions, { ...file.last, parents: earlier.flatMap(({ sha }) => (followed.has(sha) ? [] : sha)) }]
}

function knownIn(file: TracedFile, log: LoggedPatch[]): KnownLines {
  const known: KnownLines = new Map()
  for (const commit of log) {
    for (const hunk of changeIn(file, commit).hunks) {
      const added = addedLines([hunk])
      const block = { at: commit.committedAt, lines: added.filter(isDistinctive) }
      for (const key of new Set(added.map(({ key }) => key))) addTo(known, key, block)
    }
  }
  return known
}
