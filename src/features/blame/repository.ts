// What blame asks git.
import { realpathSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import type { Environment } from '../../system/environment.ts'
import { readText } from '../../system/files.ts'
import { worktreesOf } from '../../system/repository-files.ts'
import { blobsNamed, type GitArguments, GitRefused, git } from '../../system/run-git.ts'
import {
  type Blamed,
  type FilePatch,
  LOG_FORMAT,
  type LoggedPatch,
  parseBlame,
  parseLog,
  parsePatch,
  UNCOMMITTED,
} from './log.ts'

export interface Repository {
  env: Environment
  /** The working tree that was asked about, or the repository itself if it is bare. */
  top: string
  /** The folder that its worktrees share. */
  gitFolder: string
  /** The main working tree first. Some may be gone. */
  checkouts: string[]
  /** The addresses or folders of its remotes. */
  remotes: string[]
  isShallow: boolean
}

/** Undefined for a folder that is in none. */
export async function repositoryOf(env: Environment, folder: string): Promise<Repository | undefined> {
  const question: GitArguments = ['rev-parse', '--is-shallow-repository', '--git-common-dir', '--show-cdup']
  const answer = await git(env, folder, question).catch((error: unknown) => {
    if (!(error instanceof GitRefused && /^not a git repository|^no such folder/.test(error.message))) throw error
  })
  if (!answer) return undefined
  const [shallow, common = '', up = ''] = answer.split('\n')
  const real = realpathSync.native(folder)
  const [top, gitFolder] = [resolve(real, up), resolve(real, common)]
  const main = basename(gitFolder).startsWith('.') ? dirname(gitFolder) : gitFolder
  const remotes = readText(join(gitFolder, 'config'))?.match(/(?<=^\s*url = ).*\S/gm) ?? []
  return {
    env,
    top,
    gitFolder,
    checkouts: [main, top, ...worktreesOf(gitFolder)],
    remotes,
    isShallow: shallow === 'true',
  }
}

/** More would not fit on a command line on Windows, and the whole tree is read in their place. */
const MAX_PATH_CHARS = 20_000

/** Oldest first. A merge has only the lines that it adds to all its parents. White space counts for nothing. */
export async function patchesIn(
  { env, top }: Repository,
  words: string[],
  paths: string[] = [],
): Promise<LoggedPatch[]> {
  const flags = ['--patch', '--cc', '-w', '-M', '--unified=3', '--parents', '--topo-order', LOG_FORMAT]
  const limited = paths.join(' ').length > MAX_PATH_CHARS ? [] : paths
  return parseLog(await git(env, top, ['log', ...flags, ...words, '--', ...limited])).reverse()
}

/** For each commit, or `UNCOMMITTED`: its patches of the files that it may have taken lines from. */
export async function shortenedFiles({ env, top }: Repository, shas: string[]): Promise<Map<string, FilePatch[]>> {
  const flags = ['--patch', '-w', '-M', '--unified=3', '--diff-filter=DMR']
  const commits = shas.filter((sha) => sha !== UNCOMMITTED)
  const input = `${commits.join('\n')}\n`
  const [log, uncommitted] = await Promise.all([
    commits.length > 0 ? git(env, top, ['log', ...flags, LOG_FORMAT, '--no-walk', '--stdin'], { input }) : '',
    commits.length < shas.length ? git(env, top, ['diff', ...flags, 'HEAD', '--']).catch(unlessAbsent) : '',
  ])
  return new Map(parseLog(log).map(({ sha, files }) => [sha, files])).set(UNCOMMITTED, parsePatch(uncommitted ?? ''))
}

/** Undefined for a file or a commit that git does not have. */
export function gitBlame({ env, top }: Repository, words: string[]): Promise<Blamed | undefined> {
  return git(env, top, ['blame', '--porcelain', '-w', ...words]).then(parseBlame, unlessAbsent)
}

function unlessAbsent(error: unknown): undefined {
  if (!(error instanceof GitRefused && /^(?:no such (?:path|ref)|bad revision)/.test(error.message))) throw error
}

export const sinceFlag = (at: number): string => `--max-age=${Math.max(0, Math.floor(at / 1000))}`

/** Those of `names` that are an object's, such as `HEAD:README.md` or a short hash. */
export async function objectsAmong({ env, top }: Repository, names: string[]): Promise<Set<string>> {
  const asked = [...new Set(names)].filter((name) => !/[\r\n]/.test(name))
  if (asked.length === 0) return new Set()
  const input = `${asked.join('\n')}\n`
  const answers = (await git(env, top, ['cat-file', '--batch-check=found'], { input })).split('\n')
  return new Set(asked.filter((_, index) => answers[index] === 'found'))
}

/** The text of those of `paths` that the commit has. */
export async function filesAt({ env, top }: Repository, commit: string, paths: string[]): Promise<Map<string, string>> {
  const blobs = await blobsNamed(
    env,
    top,
    paths.map((path) => `${commit}:${path}`),
  )
  return new Map([...blobs].map(([name, text]) => [name.slice(commit.length + 1), text]))
}
