// Puts git's history of some files together with the recorded edits of them.
import type { Store } from '../../engine/store/store.ts'
import { isWithin } from '../../model/paths.ts'
import { maskedText } from '../../model/work/lines.ts'
import { checkoutsAmong } from './checkouts.ts'
import { draftNames, type NewFile } from './drafts.ts'
import { editsOfFiles, type RecordedEdit } from './edits.ts'
import { type LoggedPatch, UNCOMMITTED } from './log.ts'
import type { Credits } from './match/align.ts'
import { creditHistory, type Revision } from './match/history.ts'
import { addedLines, type Hunk, hunksOf, isDistinctive, keyOf, type Line } from './match/hunks.ts'
import { patchesIn, type Repository, sinceFlag } from './repository.ts'

export interface TracedFile {
  /** Within the repository: the one that it has, then those that it had. */
  names: string[]
  /** The revision that is asked about, or the working tree's. */
  last: Omit<Revision, 'parents'>
  /** The lines that need a credit. */
  wanted: Line[]
  /** If git has the file from its first line on: the revision that adds it, with those of `wanted` that it adds. */
  origin?: { sha: string; at: number; lines: Line[] } | undefined
}

export interface Trace {
  /** By the revision's hash. */
  credits: Map<string, Credits<RecordedEdit>>
  edits: RecordedEdit[]
}

/** An edit may be recorded a moment after the commit that has it. */
const SLACK_MS = 5000
const SECOND_MS = 1000
/** How long before a file was written anew another branch is searched for its lines. */
const LOOK_BACK_MS = 90 * 24 * 3_600_000

export const hunksIn = (diff: string): Hunk[] => hunksOf(maskedText(diff, false))

/** `tip` is the commit that is asked about, or the working tree's. Undefined where there is none yet. */
export async function traceFiles(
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

  const paths = files.flatMap(({ names }, index) => (edits[index]?.length ? names : []))
  const since = edits.reduce((least, [first]) => Math.min(least, first?.at ?? least), until) - SLACK_MS
  const text = files.length === 1 ? ['--text'] : []
  const rewrittenAt = edits.flat().reduce((latest, { isWhole, at }) => (isWhole ? Math.max(latest, at) : latest), 0)
  const elsewhere = ['--branches', '--remotes', '--reflog', `^${tip}`, `--min-age=${Math.ceil(rewrittenAt / 1000)}`]
  const [log, others] = await Promise.all([
    tip && paths.length > 0 ? patchesIn(repository, [...text, sinceFlag(since), tip], paths) : [],
    tip && rewrittenAt ? patchesIn(repository, [...elsewhere, sinceFlag(since - LOOK_BACK_MS)], paths) : [],
  ])
  const rootOf = commitRoots(edits.flat())
  return files.map((file, index) => {
    const own = edits[index] ?? []
    if (own.length === 0) return { credits: new Map(), edits: own }
    const revisions = revisionsOf(file, log, repository.isShallow).map((each) => ({ root: rootOf(each), ...each }))
    return { credits: creditHistory({ revisions, edits: own, knownElsewhere: firstKnown(file, others) }), edits: own }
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
function hunksFor({ names }: TracedFile, { files }: LoggedPatch): Hunk[] {
  const patches = names.flatMap((name) => files.filter(({ path }) => path === name))
  return patches[0] ? hunksIn(patches[0].diff) : []
}

function revisionsOf(file: TracedFile, log: LoggedPatch[], isShallow: boolean): Revision[] {
  const earlier = log.filter(({ sha }) => sha !== file.last.sha)
  const revisions = earlier.map((commit) => {
    return { ...commit, hunks: hunksFor(file, commit), isCutOff: isShallow && commit.parents.length === 0 }
  })
  const followed = new Set(earlier.flatMap(({ parents }) => parents))
  return [...revisions, { ...file.last, parents: earlier.flatMap(({ sha }) => (followed.has(sha) ? [] : sha)) }]
}

function firstKnown(file: TracedFile, log: LoggedPatch[]): Map<string, number> {
  const known = new Map<string, number>()
  for (const commit of log) {
    for (const { key } of addedLines(hunksFor(file, commit))) {
      known.set(key, Math.min(commit.committedAt, known.get(key) ?? commit.committedAt))
    }
  }
  return known
}
