// Which edit wrote each line of a file, as it is on disk.
import { realpathSync } from 'node:fs'
import { basename, dirname, relative, sep } from 'node:path'
import type { Perch } from '../../engine/perch.ts'
import type { Store } from '../../engine/store/store.ts'
import { Failure, messageOf } from '../../model/errors.ts'
import { comparable } from '../../model/paths.ts'
import { diffOfWhole } from '../../model/work/lines.ts'
import { readDocument, statOf, statOrThrow } from '../../system/files.ts'
import { commitNamed, git } from '../../system/run-git.ts'
import { MIN_SIMILARITY } from './drafts.ts'
import { editsOfFiles, hunksIn, type RecordedEdit } from './edits.ts'
import { type Blamed, UNCOMMITTED } from './log.ts'
import { type CreditedLine, pairClosers } from './match/closers.ts'
import { creditHistory } from './match/history.ts'
import { addedLines, countsOf, type Hunk, type Line, similarity } from './match/hunks.ts'
import { keepAuthors } from './moves.ts'
import { filesAt, gitBlame, type Repository, repositoryOf } from './repository.ts'
import { markOverwrites, type Trace, type TracedFile, traceFiles } from './trace.ts'

export interface CreditedFile {
  lines: CreditedLine<RecordedEdit>[]
  /** All those of the file, with or without a credit. */
  edits: RecordedEdit[]
}

const MAX_FILE_BYTES = 16 * 2 ** 20
const DELETED_FILES_COMPARED = 200

export async function creditFile({ env, store }: Perch, given: string): Promise<CreditedFile> {
  const { path, text } = readSource(given)
  const repository = await repositoryOf(env, dirname(path))
  const name = repository ? relative(repository.top, path).replaceAll(sep, '/') : basename(path)
  const [tip, tracked] = repository
    ? await Promise.all([commitNamed(env, repository.top, 'HEAD'), blameOf(repository, name, path, text)])
    : []
  const { lines, names, root } = tracked ?? untracked(text)

  const signed = lines.map(({ sha, text }) => (sha === UNCOMMITTED ? '+' : ' ') + text)
  const [hunk] = hunksIn(['@@ -1 +1 @@', ...signed].join('\n')) as [Hunk]
  const isEdited = repository && tracked && hunk.after.some(({ isChanged }) => isChanged)
  const [committed] = isEdited ? (await filesAt(repository, 'HEAD', [name, ...names])).values() : []
  if (committed) hunk.before = removedSince(committed, hunk)
  const never = Number.MAX_SAFE_INTEGER / 2
  const last = {
    sha: UNCOMMITTED,
    root: repository && comparable(repository.top),
    authoredAt: never,
    committedAt: never,
    hunks: [hunk],
    hadFile: committed !== undefined,
  }
  const first = root ?? { sha: UNCOMMITTED, at: Date.now() }
  const firstLines = hunk.after.flatMap((line): Line | [] => {
    const blamed = lines[line.number - 1]
    return blamed?.sha === first.sha ? { ...line, number: blamed.number } : []
  })
  const file = {
    names: [...new Set([name, ...names])],
    last,
    wanted: hunk.after,
    wantedIn: new Set(lines.map(({ sha }) => sha)),
    origin: { ...first, lines: firstLines },
  }

  const folders = [dirname(path), dirname(given)].map((folder) => comparable(folder).replace(/\/$/, ''))
  const { credits, edits } = repository
    ? ((await traceFiles(store, repository, tip, [file]))[0] as Trace)
    : await traceLoose(store, folders, file)
  // It may have come from there by a stash or a patch, or a person may have typed the same.
  const isInOtherCheckout = ({ record }: RecordedEdit): boolean =>
    statOf(record.path) !== undefined && realpathSync.native(record.path) !== path
  for (const credit of credits.get(UNCOMMITTED)?.values() ?? []) {
    if (credit.edit.root !== last.root && isInOtherCheckout(credit.edit)) credit.how = 'likely'
  }
  const credited = lines.map(({ text, sha, number }) => ({ text, credit: credits.get(sha)?.get(number) }))
  pairClosers(credited)
  return { lines: credited, edits }
}

/** For a file that is in no repository. */
async function traceLoose(store: Store, folders: string[], { names, last }: TracedFile): Promise<Trace> {
  const [all = []] = editsOfFiles(store, [names], last.committedAt)
  const [edits, revisions] = [all.filter(({ root }) => folders.includes(root)), [{ ...last, parents: [] }]]
  markOverwrites(edits)
  const credits = creditHistory({ revisions, edits, knownElsewhere: new Map() })
  const addition = {
    ...last,
    names: names.concat(edits.map(({ name }) => name)),
    credits: credits.get(last.sha) ?? new Map(),
  }
  await keepAuthors(store, undefined, [addition], async () => [])
  return { credits, edits, revisions }
}

function readSource(given: string): { path: string; text: string } {
  try {
    const stats = statOrThrow(given)
    if (!stats?.isFile()) throw new Error(stats ? 'it is not a file' : 'there is no such file')
    if (stats.size > MAX_FILE_BYTES) throw new Error(`it is larger than ${MAX_FILE_BYTES / 2 ** 20} MiB`)
    const text = readDocument(given)
    if (text.includes('\0')) throw new Error('it is not text')
    return { path: realpathSync.native(given), text }
  } catch (error) {
    throw new Failure(`cannot blame ${given}: ${messageOf(error)}`)
  }
}

function untracked(text: string): Blamed {
  const lines = text === '' ? [] : text.replace(/\n$/, '').split('\n')
  return {
    lines: lines.map((text, index) => ({ text, sha: UNCOMMITTED, number: index + 1 })),
    names: [],
    root: undefined,
  }
}

/** Undefined for a file that git does not have, under this name or under one that was deleted for it. */
async function blameOf(repository: Repository, name: string, path: string, text: string): Promise<Blamed | undefined> {
  const { env, top } = repository
  const blamed = await gitBlame(repository, ['--', name])
  if (blamed) return blamed
  const deleted = (await git(env, top, ['ls-files', '--deleted', '-z'])).split('\0').filter(Boolean)
  const linesOf = (content: string): Line[] => addedLines(hunksIn(diffOfWhole(content)))
  const [ours, texts] = [linesOf(text), await filesAt(repository, 'HEAD', deleted.slice(0, DELETED_FILES_COMPARED))]
  const [best] = [...texts]
    .map(([other, content]) => ({ other, share: similarity(ours, linesOf(content)) }))
    .sort((a, b) => b.share - a.share)
  return best && best.share >= MIN_SIMILARITY ? gitBlame(repository, ['--contents', path, '--', best.other]) : undefined
}

function removedSince(committed: string, { after }: Hunk): Line[] {
  const kept = countsOf(after.filter(({ isChanged }) => !isChanged))
  return addedLines(hunksIn(diffOfWhole(committed))).filter(({ key }) => {
    const left = kept.get(key) ?? 0
    kept.set(key, left - 1)
    return left <= 0
  })
}
