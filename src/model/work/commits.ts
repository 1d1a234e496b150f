// The commits and pull requests that a command made, by its words and its output.
import { programWords, type SimpleCommand } from './script.ts'

/** It is stored until the command ends. */
export interface GitIntent {
  /** Of each `git commit`, where the command spells it out. */
  subjects: (string | null)[]
  opensPullRequest: boolean
}

export function gitIntentOf(script: SimpleCommand[]): GitIntent | undefined {
  const programs = script.map(programWords)
  const commits = programs.filter(([program, verb]) => program === 'git' && verb === 'commit')
  const opensPullRequest = programs.some((words) => words.slice(0, 3).join(' ') === 'gh pr create')
  const subjects = commits.map((words) => words[words.findIndex((word) => /^-\w*m$/.test(word)) + 1 || -1] ?? null)
  return commits.length > 0 || opensPullRequest ? { subjects, opensPullRequest } : undefined
}

export function commitsMade(
  { subjects }: GitIntent,
  hasSucceeded: boolean,
  output: string,
): { sha: string | null; subject: string | null }[] {
  if (subjects.length === 0) return []
  const shown = [...output.matchAll(/^\[.+ ([\da-f]{7,40})\] (.*)/gm)]
  if (shown.length > 0) return shown.map(([, sha = '', subject = '']) => ({ sha, subject }))
  return hasSucceeded ? subjects.map((subject) => ({ sha: null, subject })) : []
}

export function pullRequestsOpened({ opensPullRequest }: GitIntent, hasSucceeded: boolean, output: string): string[] {
  return (opensPullRequest && hasSucceeded && output.match(/^https:\/\/\S+\/pull\/\d+$/gm)) || []
}

/** Undefined for an address that is no pull request's. */
export function pullRequestNumber(url: string): number | undefined {
  return Number(/^https?:\/\/\S+\/(?:pulls?|merge_requests|pull-requests)\/(\d{1,9})\b/.exec(url)?.[1]) || undefined
}
