// Asks git about a repository. Nothing is written to it, nothing is fetched, and no program that its config names is run.
import { execFile } from 'node:child_process'
import { codeOf, Failure } from '../model/errors.ts'
import type { Environment } from './environment.ts'
import { statOf } from './files.ts'
import { checkMount } from './mounts/guard.ts'
import { startOf } from './programs/installed.ts'
import { NotInstalled } from './programs/runner.ts'

const DIFF_FLAGS = ['--no-ext-diff', '--no-textconv', '--no-color', '--ignore-submodules=dirty', '--submodule=short']
const PATCH_FLAGS = [...DIFF_FLAGS, '--src-prefix=a/', '--dst-prefix=b/', '--inter-hunk-context=0']

/** The commands that only read, each with the flags that outrank the config. */
const COMMANDS = {
  blame: ['--no-textconv', '--no-ignore-revs-file'],
  'cat-file': [],
  config: ['--get'],
  diff: PATCH_FLAGS,
  'diff-tree': PATCH_FLAGS,
  'for-each-ref': [],
  log: [...PATCH_FLAGS, '--no-show-signature', '--no-notes', '--no-decorate'],
  'ls-files': [],
  'ls-tree': [],
  'merge-base': [],
  'rev-list': [],
  'rev-parse': [],
  status: ['--ignore-submodules=dirty'],
}

/** These may read the working tree, which git passes through the config's filters. */
const FILTERED = ['blame', 'diff', 'ls-files', 'status']

const SETTINGS = [
  // Empty, since a git before 2.36 takes `false` for a program's name.
  'core.fsmonitor=',
  'core.hooksPath=/dev/null',
  'core.quotePath=false',
  'color.ui=false',
  'diff.algorithm=myers',
  // So `diff --name-only` also lists files that were only touched. `status` does not.
  'diff.autoRefreshIndex=false',
  'diff.orderFile=/dev/null',
  'diff.relative=false',
  'diff.renames=true',
  'diff.suppressBlankEmpty=false',
  'grep.patternType=basic',
  'i18n.logOutputEncoding=UTF-8',
  'log.follow=false',
  'log.showRoot=true',
  'protocol.allow=never',
  'status.branch=false',
  'status.relativePaths=false',
  'status.showUntrackedFiles=normal',
]

const VARIABLES = {
  GIT_ALLOW_PROTOCOL: '',
  GIT_LITERAL_PATHSPECS: '1',
  GIT_NO_LAZY_FETCH: '1',
  GIT_OPTIONAL_LOCKS: '0',
  GIT_TERMINAL_PROMPT: '0',
  LC_ALL: 'C',
}

/** Git's other variables name a repository or change its output. The user's config says which repositories are trusted. */
const INHERITED = /^(?!GIT_)|^GIT_(?:CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM)|EXEC_PATH|CEILING_DIRECTORIES)$/i
const MAX_OUTPUT_BYTES = 2 ** 28
const TIMEOUT_MS = 60_000

export type GitArguments = [command: keyof typeof COMMANDS, ...words: string[]]

export interface GitOptions {
  input?: string
  /** Milliseconds. */
  timeout?: number
}

/** Git ran, and said no: the folder is in no repository, say, or a revision is unknown. */
export class GitRefused extends Failure {}

/**
 * What the command prints. Throws `NotInstalled`, `GitRefused` with git's message, or another `Failure`. Put `--` before
 * paths, which are never patterns, and pass a user's revision through `commitNamed`.
 */
export async function git(env: Environment, folder: string, args: GitArguments, options?: GitOptions): Promise<string> {
  return (await gitBytes(env, folder, args, options)).toString()
}

async function gitBytes(
  env: Environment,
  folder: string,
  [command, ...words]: GitArguments,
  options: GitOptions = {},
): Promise<Buffer> {
  checkMount(folder)
  if (!statOf(folder)?.isDirectory()) throw new GitRefused(`no such folder: ${folder}`)
  const settings = [...SETTINGS, ...(FILTERED.includes(command) ? await withoutFilters(env, folder) : [])]
  return run(
    env,
    folder,
    [...settings.flatMap((each) => ['-c', each]), command, ...COMMANDS[command], ...words],
    options,
  )
}

/** For `.catch`: undefined where git says no. */
export function unlessRefused(error: unknown): undefined {
  if (!(error instanceof GitRefused)) throw error
}

/** The full hash. Undefined when the folder's repository has no such commit, or more than one. */
export async function commitNamed(env: Environment, folder: string, revision: string): Promise<string | undefined> {
  if (!/^[^-\0][^\0]*$/.test(revision)) return undefined
  const verified = async (name: string): Promise<string | undefined> =>
    (await git(env, folder, ['rev-parse', '--verify', '--quiet', name]).catch(unlessRefused))?.match(/^[\da-f]+$/m)?.[0]
  // `:/words` would take the suffix for more words.
  const name = revision.startsWith(':/') ? await verified(revision) : revision
  return name && verified(`${name}^{commit}`)
}

/** The text of each of `names`, such as `HEAD:src/a.js`, that is a file. */
export async function blobsNamed(...asked: Parameters<typeof blobBytes>): Promise<Map<string, string>> {
  return new Map([...(await blobBytes(...asked))].map(([name, bytes]) => [name, bytes.toString()]))
}

/** The same, as bytes. */
export async function blobBytes(
  env: Environment,
  folder: string,
  names: string[],
  options?: GitOptions,
): Promise<Map<string, Buffer>> {
  const asked = [...new Set(names)].filter((name) => !/[\r\n]/.test(name))
  const blobs = new Map<string, Buffer>()
  if (asked.length === 0) return blobs
  const input = `${asked.join('\n')}\n`
  const bytes = await gitBytes(env, folder, ['cat-file', '--batch', '--buffer'], { ...options, input })
  let at = 0
  for (const name of asked) {
    const start = bytes.indexOf('\n', at) + 1
    const [, type, size] = /^[\da-f]+ (\w+) (\d+)\n$/.exec(bytes.toString('utf8', at, start)) ?? []
    at = size ? start + Number(size) + 1 : start
    if (type === 'blob') blobs.set(name, bytes.subarray(start, at - 1))
  }
  return blobs
}

async function withoutFilters(env: Environment, folder: string): Promise<string[]> {
  const keys = await run(env, folder, ['config', '--null', '--name-only', '--list'], {})
  const filters = new Set(keys.toString().match(/(?<=^|\0)filter\.[^\0]*\./g))
  return [...filters].flatMap((filter) => {
    if (filter.includes('=')) throw new Failure(`git cannot be kept from running this filter: ${filter.slice(0, -1)}`)
    return ['clean=', 'smudge=', 'process=', 'required=false'].map((setting) => filter + setting)
  })
}

function run(env: Environment, folder: string, words: string[], options: GitOptions): Promise<Buffer> {
  const { input, timeout = TIMEOUT_MS } = options
  const variables = Object.fromEntries(Object.entries(env.variables).filter(([name]) => INHERITED.test(name)))
  const start = startOf(['git', '--no-pager', '-C', folder, ...words], { ...env, variables }, VARIABLES)
  const limits = { timeout, maxBuffer: MAX_OUTPUT_BYTES, killSignal: 'SIGKILL' } as const
  return new Promise((resolve, reject) => {
    const all = { ...start.options, ...limits, encoding: 'buffer', windowsHide: true } as const
    const child = execFile(start.program, start.args, all, (error, stdout, stderr) => {
      if (!error) return resolve(stdout)
      if (codeOf(error) === 'ENOENT') return reject(new NotInstalled('git is not installed, or not on the PATH'))
      if (codeOf(error) === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') return reject(new Failure('git printed too much'))
      if (error.killed) return reject(new Failure('git did not finish in time'))
      if (typeof error.code !== 'number') return reject(new Failure(`git failed (${error.code ?? error.signal})`))
      const said = /^(?:fatal|error): (.*)/m.exec(stderr.toString())?.[1]
      reject(new GitRefused(said ?? `git failed (${error.code})`))
    })
    // Git may exit without reading its input.
    child.stdin?.on('error', () => {}).end(input)
  })
}
