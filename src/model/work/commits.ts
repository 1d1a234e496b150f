// The commits and pull requests that a command made, by its words and its output.
import { oneLine } from '../text.ts'
import type { SimpleCommand } from './script.ts'
import { printedBy } from './shell-text.ts'
import { pathIn, type Step, stepsOf } from './steps.ts'

/** It is stored until the command ends. */
export interface GitIntent {
  commits: PlannedCommit[]
  pullRequests: number
}

interface PlannedCommit {
  /** Null where the command does not spell it out. */
  subject: string | null
  /** Where it is made, if not where the command starts. */
  folder?: string | undefined
  /**
   * What tells that it was made, when git does not print so.
   * - `status`: the command's success.
   * - `silence`: that nothing was printed, as git prints nothing of this commit unless it fails.
   */
  toldBy?: 'status' | 'silence' | undefined
  /** Git's line about it is not in the output. */
  isQuiet?: true | undefined
  amends?: true | undefined
}

export interface MadeCommit {
  sha: string | null
  subject: string | null
  folder?: string | undefined
  isDoubtful?: true | undefined
  amends?: true | undefined
}

const PROGRAM = /(?:^|\/)(?:git|gh|glab)(?:\.exe)?$/
/** A script with none of these words makes nothing. */
const SIGNS = new Set('commit cherry-pick revert create new sh bash zsh /bin/sh /bin/bash /bin/zsh'.split(' '))
const MAX_COMMITS = 50

/** `stored` makes a subject fit to be kept. */
export function gitIntentOf(script: SimpleCommand[], stored = oneLine): GitIntent | undefined {
  if (!script.some(({ words }) => words.some((word) => SIGNS.has(word)))) return undefined
  const intent: GitIntent = { commits: [], pullRequests: 0 }
  let piped: string | undefined
  for (const step of stepsOf(script)) {
    const program = PROGRAM.test(step.program) && step.program.replace('.exe', '')
    const commit = program === 'git' && intent.commits.length < MAX_COMMITS && plannedCommit(step, piped)
    if (commit) intent.commits.push({ ...commit, subject: commit.subject && stored(commit.subject) })
    else if (program && program !== 'git' && opensPullRequest(step.args)) intent.pullRequests++
    piped = step.command.next === '|' ? printedBy(step, piped) : undefined
  }
  return intent.commits.length + intent.pullRequests > 0 ? intent : undefined
}

function opensPullRequest(args: string[]): boolean {
  const at = args.findIndex((word) => word === 'pr' || word === 'mr')
  const isIdle = args.some((word) => /^(?:--dry-run|--help|-h|--web|-w)$/.test(word))
  return at >= 0 && at <= 2 && /^(?:create|new)$/.test(args[at + 1] ?? '') && !isIdle
}

function plannedCommit(step: Step, piped: string | undefined): PlannedCommit | undefined {
  const { args, command, variables, decidesStatus, alwaysRuns } = step
  let [at, folder] = [0, step.folder]
  for (; args[at]?.startsWith('-'); at++) {
    if (args[at] === '-C') folder = pathIn({ folder, variables }, args[++at] ?? '')
    else if (/^(?:-c|--git-dir|--work-tree|--namespace)$/.test(args[at] ?? '')) at++
  }
  if (folder === '.') folder = undefined
  if (args[at] === 'cherry-pick' || args[at] === 'revert') return { subject: null, folder }
  if (args[at] !== 'commit') return undefined

  const options = commitOptions(args.slice(at + 1))
  const has = (...names: string[]): boolean => names.some((name) => options.has(name))
  if (has('--dry-run', '--short', '--porcelain', '--long', '--help', '-h')) return undefined
  const file = options.get('-F') ?? options.get('--file')
  const typed = options.get('-m') ?? options.get('--message')
  const message = file === '-' || file === '/dev/stdin' ? (command.input?.text ?? piped) : messageIn(typed, command)
  const isSilent = has('-q', '--quiet') || command.outputs.length > 0
  return {
    subject: (message && subjectOf(message)) || null,
    folder,
    toldBy: decidesStatus ? 'status' : isSilent && alwaysRuns ? 'silence' : undefined,
    isQuiet: isSilent || command.next === '|' || command.words.includes('rtk') || undefined,
    amends: has('--amend') || undefined,
  }
}

const TAKES_VALUE = /^(?:-[mFCct]|--(?:message|file|author|date|template|fixup|squash|trailer|cleanup|re\w+-message))$/

/** Each option's first value. */
function commitOptions(words: string[]): Map<string, string> {
  const options = new Map<string, string>()
  const set = (name: string, value = ''): unknown => options.has(name) || options.set(name, value)
  for (let at = 0; at < words.length && words[at] !== '--'; at++) {
    const word = words[at] ?? ''
    const [, long, value] = /^(--[^=]+)(?:=(.*))?$/s.exec(word) ?? []
    if (long) set(long, value ?? (TAKES_VALUE.test(long) ? words[++at] : ''))
    for (let index = 1; !long && word.startsWith('-') && index < word.length; index++) {
      const name = `-${word[index]}`
      set(name, TAKES_VALUE.test(name) ? word.slice(index + 1) || words[++at] : '')
      if (TAKES_VALUE.test(name)) break
    }
  }
  return options
}

function messageIn(word: string | undefined, { expands }: SimpleCommand): string | undefined {
  if (!word || !expands) return word
  const [, delimiter, text = ''] = /^\$\(\s*cat\s*<<-?\s*["']?(\w+)["']?[ \t]*\r?\n(.*)/s.exec(word) ?? []
  if (delimiter) return text.slice(0, Math.max(0, text.lastIndexOf(delimiter)))
  return /\$[\w{(]|`/.test(subjectOf(word)) ? undefined : word
}

/** As git has it: the first paragraph, on one line. */
const subjectOf = (message: string): string => oneLine(message.trim().split(/\n[ \t\r]*\n/, 1)[0] ?? '')

const ANNOUNCED = /^\[(?:detached HEAD|\S+)(?: \([^)\n]+\))? ([\da-f]{7,64})\] (.*)/gm
/** As `git log --oneline` prints a commit. */
const LISTED = /^(?:\* )?([\da-f]{7,64}) (?:\(HEAD[^)\n]*\) )?(.*)/gm

/** `printed` is undefined where the record lacks it, as for a job in the background. */
export function commitsMade({ commits }: GitIntent, hasSucceeded: boolean, printed: string | undefined): MadeCommit[] {
  if (commits.length === 0) return []
  const output = printed ?? ''
  const linesOf = (pattern: RegExp) =>
    [...output.matchAll(pattern)].map(([, sha = '', subject = '']) => ({ sha, subject: oneLine(subject) }))
  const left = [...commits]
  const made: MadeCommit[] = linesOf(ANNOUNCED).map(({ sha, subject }) => {
    const index = left.findIndex((each) => each.subject === subject)
    const loud = index < 0 ? left.findIndex(({ isQuiet }) => !isQuiet) : index
    const [planned] = left.splice(Math.max(loud, 0), 1)
    return { sha, subject, folder: (planned ?? commits[0])?.folder, amends: planned?.amends }
  })
  const listed = left.length > 0 ? linesOf(LISTED) : []
  for (const { subject, folder, toldBy, isQuiet, amends } of left) {
    const isTold = toldBy === 'status' || (toldBy === 'silence' && printed?.trim() === '')
    // rtk succeeds where git has nothing to commit.
    const isSure = hasSucceeded && isTold && !output.includes('ok (nothing to commit)')
    if (!isSure && !(hasSucceeded ? isQuiet || printed === undefined : isQuiet && subject)) continue
    const sha = listed.find((each) => each.subject === subject)?.sha ?? null
    made.push({ sha, subject, folder, amends, isDoubtful: isSure || sha ? undefined : true })
  }
  return made
}

/** A later command may have failed, so the status does not tell. The address of one that was there already is no news. */
export function pullRequestsOpened({ pullRequests }: GitIntent, output: string): string[] {
  if (pullRequests <= pullRequestsFound(output)) return []
  // rtk has words of its own before the address.
  const lines = output.split('\n').map((line) => line.trim().replace(/^ok created #\d+ /, ''))
  const isNew = (line: string, index: number): boolean =>
    /^\S+\d$/.test(line) && pullRequestNumber(line) !== undefined && !/already exists/.test(lines[index - 1] ?? '')
  return [...new Set(lines.filter(isNew))].slice(0, pullRequests)
}

/** How often `gh pr create` says that there is one already. */
export const pullRequestsFound = (output: string): number =>
  output.match(/pull request for branch .{1,600} already exists/g)?.length ?? 0

/** Undefined for an address that is no pull request's. */
export function pullRequestNumber(url: string): number | undefined {
  return Number(/^https?:\/\/\S+\/(?:pulls?|merge_requests|pull-requests)\/(\d{1,9})\b/.exec(url)?.[1]) || undefined
}
