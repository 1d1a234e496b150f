// A session's commits as git has them now: the hashes of quiet ones, and which were amended or are on no branch.
import { Failure } from '../../model/errors.ts'
import type { Session } from '../../model/session.ts'
import type { CommitRecord } from '../../model/work/records.ts'
import type { Commit } from '../../model/work/work.ts'
import type { Environment } from '../../system/environment.ts'
import { type GitArguments, git } from '../../system/run-git.ts'
import type { Perch } from '../perch.ts'
import { fragmentsOf } from '../store/fragments.ts'
import { sessionNamed } from '../store/sessions.ts'
import type { Store } from '../store/store.ts'
import { appendWork, recordsOf } from '../store/work.ts'
import { commitMadeBy, commitsSince, type LoggedCommit } from './quiet-commits.ts'

const TIMEOUT_MS = 3000
/** How long a command whose end is not recorded may have waited for approval, and run. */
const UNSEEN_MS = 60 * 60_000

/** Oldest first, without the doubtful commits that git does not have. */
export async function commitsNow({ env, store }: Perch, session: Session, given: CommitRecord[]): Promise<Commit[]> {
  // A worktree's commits outlive it, in its repository.
  const foldersOf = ({ cwd }: CommitRecord): string[] => [
    ...new Set([cwd, session.cwd, session.projectPath].flatMap((each) => each ?? [])),
  ]
  const records = (await withHashes(env, given, foldersOf)).sort((a, b) => a.at - b.at)
  keep(
    store,
    session,
    records.filter((record) => record.isFound && !given.includes(record)),
  )
  const made = records.filter(({ isDoubtful, isUnseen, subject }, index) => {
    const isRetried = (): boolean => records.slice(index + 1).some((later) => later.subject === subject)
    return !isDoubtful || (isUnseen && !isRetried())
  })
  const standings = new Map<string, Standing>()
  for (const folder of new Set(made.flatMap(foldersOf))) {
    const hashes = made.flatMap(({ sha }) => (sha && !standings.has(sha) ? sha : []))
    if (hashes.length === 0) break
    for (const [sha, standing] of (await standingsIn(env, folder, hashes).catch(unknown)) ?? [])
      standings.set(sha, standing)
  }
  return made.map(({ sha, subject, at, cwd, isDoubtful }, index): Commit => {
    const [standing, next] = [standings.get(sha ?? ''), made[index + 1]]
    if (isDoubtful) return { sha, subject, at, status: 'unconfirmed' }
    if (standing === 'onBranch') return { sha, subject, at }
    // A reflog goes with its branch, while the session's own amend stays in the record.
    const status = next?.amends && !next.isDoubtful && next.cwd === cwd ? 'amended' : standing
    return { sha, subject, at, ...(status && { status }) }
  })
}

/** No git, no repository or no time. */
function unknown(error: unknown): undefined {
  if (!(error instanceof Failure)) throw error
}

async function withHashes(
  env: Environment,
  given: CommitRecord[],
  foldersOf: (record: CommitRecord) => string[],
): Promise<CommitRecord[]> {
  const records = [...given]
  const isQuiet = ({ sha, isUntimed }: CommitRecord): boolean => !sha && !isUntimed
  const since = Math.min(...given.filter(isQuiet).map((record) => record.since))
  const logs = new Map<string, LoggedCommit[] | undefined>()
  const isFree = ({ sha }: LoggedCommit): boolean => !records.some((each) => sha.startsWith(each.sha ?? '-'))
  for (const [index, record] of given.entries()) {
    const { subject, isUnseen } = record
    for (const folder of isQuiet(record) ? foldersOf(record) : []) {
      if (!logs.has(folder)) logs.set(folder, await commitsSince(env, folder, since, TIMEOUT_MS).catch(unknown))
      const log = logs.get(folder)
      if (!log) continue
      const found = commitMadeBy(
        { ...record, at: record.at + (isUnseen && subject ? UNSEEN_MS : 0) },
        log.filter(isFree),
      )
      const facts = found && { sha: found.sha, subject: subject ?? found.subject, isDoubtful: undefined }
      // With a subject to look for, git's silence settles it.
      if (facts) records[index] = { ...record, ...facts, isUnseen: undefined, isFound: true }
      else if (isUnseen && subject) records[index] = { ...record, isUnseen: undefined }
      if (log.length > 0) break
    }
  }
  return records
}

/** Git forgets a commit with its branch. Each goes beside the other records of its call. */
function keep(store: Store, { client, id }: Session, found: CommitRecord[]): void {
  if (found.length === 0) return
  store.writeIfFree(() => {
    for (const { key } of fragmentsOf(store, sessionNamed(store, client, id)?.key ?? 0)) {
      const calls = new Set(recordsOf(store, key).map(({ call }) => call))
      appendWork(
        store,
        key,
        found.filter(({ call }) => calls.has(call)),
      )
    }
  })
}

type Standing = 'onBranch' | 'amended' | 'noBranch'

/** For those of `hashes` that the folder's repository has. */
async function standingsIn(env: Environment, folder: string, hashes: string[]): Promise<[string, Standing][]> {
  const ask = async (words: GitArguments, lines: string[] = []): Promise<string[]> =>
    (await git(env, folder, words, { input: `${lines.join('\n')}\n`, timeout: TIMEOUT_MS })).split('\n')
  const objects = await ask(['cat-file', '--batch-check'], hashes)
  const known = new Map<string, string>()
  hashes.forEach((sha, index) => {
    const [full = '', type] = objects[index]?.split(' ') ?? []
    if (type === 'commit') known.set(sha, full)
  })
  if (known.size === 0) return []
  const apart = new Set(await ask(['rev-list', '--stdin', '--not', '--branches', '--remotes'], [...known.values()]))
  const isAnyApart = [...known.values()].some((full) => apart.has(full))
  const amended = amendedIn(isAnyApart ? await ask(['log', '--walk-reflogs', '--all', '--format=%H %gD %gs']) : [])
  return [...known].map(([sha, full]) => [
    sha,
    !apart.has(full) ? 'onBranch' : amended.has(full) ? 'amended' : 'noBranch',
  ])
}

/** Each ref's entries come latest first, so what an amend replaced is that ref's next one. */
function amendedIn(reflog: string[]): Set<string> {
  const [amended, amending] = [new Set<string>(), new Set<string>()]
  for (const line of reflog) {
    const [, sha = '', ref = '', action = ''] = /^(\w+) (\S+)@\{\d+\} (.*)/.exec(line) ?? []
    if (amending.delete(ref)) amended.add(sha)
    if (action.startsWith('commit (amend)')) amending.add(ref)
  }
  return amended
}
