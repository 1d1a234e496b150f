// What git knows of a worktree's plan: how it was where the worktree branched, and which ticks were committed there.
import { join } from 'node:path'
import { LIMITS } from '../../../model/limits.ts'
import { memoize } from '../../../model/memoize.ts'
import type { Environment } from '../../../system/environment.ts'
import { readEnd } from '../../../system/files.ts'
import { gitFoldersOf } from '../../../system/git.ts'
import { blobsNamed, git, unlessRefused } from '../../../system/run-git.ts'
import { PLAN_FILE } from '../plan/file.ts'
import { parsePlan } from '../plan/parse.ts'
import type { Plan } from '../plan/plan.ts'
import { tickedIn } from './changes.ts'

export interface PlanHistory {
  /** The plan at each latest commit that it shares with the others. Empty if git has no plan there. */
  bases: Plan[]
  /** By task id, the commit made in this worktree that ticked it. */
  committed: Map<string, string>
}

export const NO_HISTORY: PlanHistory = { bases: [], committed: new Map() }

/** As any worktree names it. In a bare repository, it is the default branch. */
export const TRUNK_HEAD = 'main-worktree/HEAD'

/** The main checkout may be behind these, or on another branch, and their ticks are no worktree's own. */
const MAIN_LINES = [
  ...[TRUNK_HEAD, 'refs/heads/main', 'refs/heads/master'],
  ...['origin', 'upstream'].flatMap((remote) =>
    ['HEAD', 'main', 'master'].map((name) => `refs/remotes/${remote}/${name}`),
  ),
]
const COMMITS_READ = 20
const REFLOG_BYTES = 64 * 1024
const FIRST_LINE_BYTES = 2048

/** `folder` holds the plan, in the worktree at `top`. */
export async function readHistory(
  env: Environment,
  { top, folder, branch }: { top: string; folder: string; branch: string | null },
): Promise<PlanHistory> {
  const { own, shared } = gitFoldersOf(top)
  const reflog = readEnd(join(own, 'logs/HEAD'), 'tail', REFLOG_BYTES)
  const commits = [...reflog.matchAll(/^([\da-f]+) ([\da-f]+) .*\tcommit(?: \(amend\))?: /gm)]
    .slice(-COMMITS_READ)
    .map(([, before = '', after = '']) => ({ before, after }))
  const start = startOf(branch ? join(shared, 'logs/refs/heads', branch) : join(own, 'logs/HEAD'), branch)
  // A branch may be made only after the work, at a detached HEAD.
  const isOwnStart = commits.some(({ after }) => after === start)
  const names = [
    ...MAIN_LINES.filter((name) => name !== `refs/heads/${branch}`),
    ...(start && !isOwnStart ? [start] : []),
  ]
  const found = await git(env, folder, ['cat-file', '--batch-check'], { input: `${names.join('\n')}\n` })
  const others = [...new Set(found.match(/^[\da-f]+(?= commit )/gm))]
  const bases =
    others.length > 0 ? await git(env, folder, ['merge-base', '--all', 'HEAD', ...others]).catch(unlessRefused) : ''
  const baseCommits = bases?.match(/^[\da-f]+$/gm) ?? []

  const planAt = await plansAt(env, folder, [
    ...baseCommits,
    ...commits.flatMap(({ before, after }) => [before, after]),
  ])
  const committed = new Map<string, string>()
  for (const { before, after } of commits) {
    const earlier = tickedIn(planAt(before))
    for (const id of tickedIn(planAt(after))) if (!earlier.has(id)) committed.set(id, after)
  }
  return { bases: baseCommits.flatMap((commit) => planAt(commit) ?? []), committed }
}

/** The commit at which a branch or a detached worktree began, which may be another worktree's. */
function startOf(reflog: string, branch: string | null): string | undefined {
  const [, commit, reason = ''] = /^0+ ([\da-f]+) [^\t\n]*\t?(.*)/.exec(readEnd(reflog, 'head', FIRST_LINE_BYTES)) ?? []
  // A copy of a remote branch has begun earlier, there.
  const isNew = !branch || (reason.startsWith('branch: Created from ') && !reason.endsWith(`/${branch}`))
  return isNew ? commit : undefined
}

/** The plan as it is staged. Undefined when git does not track it, or it has a conflict. */
export async function stagedPlan(env: Environment, folder: string): Promise<Plan | undefined> {
  return (await plansAt(env, folder, [':0']))(':0')
}

export async function hasCommit(env: Environment, folder: string, commit: string, tip = 'HEAD'): Promise<boolean> {
  return (await git(env, folder, ['merge-base', '--is-ancestor', commit, tip]).catch(unlessRefused)) !== undefined
}

/** Most commits, and most worktrees, have the same plan. */
const parsed = memoize(parsePlan, COMMITS_READ)

async function plansAt(
  env: Environment,
  folder: string,
  commits: string[],
): Promise<(commit: string) => Plan | undefined> {
  const nameAt = (commit: string): string => `${commit}:./${PLAN_FILE}`
  const texts = await blobsNamed(env, folder, commits.map(nameAt))
  return (commit) => {
    const text = texts.get(nameAt(commit))?.replace(/^\uFEFF/, '')
    const plan = text && text.length <= LIMITS.planBytes ? parsed(text) : undefined
    // Of a symlink, git has only where it leads.
    return plan?.components.length || plan?.looseTasks.length ? plan : undefined
  }
}
