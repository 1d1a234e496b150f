// Finds the hash of a commit that was made with `git commit -q`, by its subject and its time.
import { LIMITS } from '../../model/limits.ts'
import { storable } from '../../model/secrets.ts'
import { oneLine } from '../../model/text.ts'
import type { CommitRecord } from '../../model/work/records.ts'
import type { Environment } from '../../system/environment.ts'
import { git } from '../../system/run-git.ts'

export interface LoggedCommit {
  sha: string
  /** As a record has it. */
  subject: string
  authoredAt: number
  committedAt: number
}

/** Git counts whole seconds, and a client may stamp its record a moment late. */
const SLACK_MS = 2000

/** On any branch, and those that only a reflog still has. */
export async function commitsSince(
  env: Environment,
  folder: string,
  since: number,
  timeout?: number,
): Promise<LoggedCommit[]> {
  const words = ['--all', '--reflog', `--max-age=${Math.max(0, Math.floor((since - SLACK_MS) / 1000))}`]
  const log = await git(env, folder, ['log', ...words, '--format=%H %at %ct %s'], timeout ? { timeout } : {})
  return [...log.matchAll(/^(\w+) (\d+) (\d+) (.*)/gm)].map(([, sha = '', authored, committed, subject = '']) => ({
    sha,
    get subject() {
      return oneLine(storable(subject, LIMITS.detailChars))
    },
    authoredAt: Number(authored) * 1000,
    committedAt: Number(committed) * 1000,
  }))
}

/** The commit itself if `log` has it, or else what a rebase made of it. Without a subject, it must be the only one. */
export function commitMadeBy({ subject, since, at }: CommitRecord, log: LoggedCommit[]): LoggedCommit | undefined {
  const during = (time: 'authoredAt' | 'committedAt'): LoggedCommit[] =>
    log.filter((each) => each[time] >= since - SLACK_MS && each[time] <= at + SLACK_MS)
  if (subject) return [...during('committedAt'), ...during('authoredAt')].find((each) => each.subject === subject)
  const [only, ...others] = during('committedAt')
  return others.length === 0 ? only : undefined
}
