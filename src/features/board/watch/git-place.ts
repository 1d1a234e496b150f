// Where git keeps what it knows of a watched folder.
import { join, resolve } from 'node:path'
import { type Environment, folderFrom } from '../../../system/environment.ts'
import { checkoutOf } from '../../../system/git.ts'
import { git } from '../../../system/run-git.ts'

export interface GitPlace {
  /** The top of the checkout. */
  top: string
  /** The folder's path from there: empty, or ending in `/`. */
  prefix: string
  /** What is this checkout's alone, such as its index. */
  own: string
  /** What all the repository's worktrees share. */
  shared: string
  hash: 'sha1' | 'sha256'
}

/** Undefined where git cannot say: in no repository, in one that it refuses, or when it is not installed. */
export async function gitPlaceOf(env: Environment, folder: string): Promise<GitPlace | undefined> {
  if (!checkoutOf(folder, env.home)) return undefined
  const asked = ['--show-toplevel', '--show-prefix', '--git-dir', '--git-common-dir', '--show-object-format']
  const answer = await git(env, folder, ['rev-parse', ...asked]).catch(() => '')
  const [top, prefix = '', own, shared, format] = answer.split('\n')
  if (!top || !own || !shared) return undefined
  // A repository that ignores all of the folder is not its repository.
  const listing = prefix && git(env, folder, ['ls-files', '-co', '--directory', '--exclude-standard']).catch(() => '')
  if (prefix && !(await listing)) return undefined
  const hash = format === 'sha256' ? format : 'sha1'
  return { top: resolve(top), prefix, own: resolve(folder, own), shared: resolve(folder, shared), hash }
}

/** The user's own ignore rules, and the files of settings that may come to name others. */
export async function globalRulesOf(env: Environment, folder: string): Promise<{ rules: string; settings: string[] }> {
  const config = join(folderFrom(env, 'XDG_CONFIG_HOME') ?? join(env.home, '.config'), 'git')
  const named = await git(env, folder, ['config', '--path', 'core.excludesFile']).catch(() => '')
  return {
    rules: named.trim() ? resolve(folder, named.trim()) : join(config, 'ignore'),
    settings: [folderFrom(env, 'GIT_CONFIG_GLOBAL') ?? join(env.home, '.gitconfig'), join(config, 'config')],
  }
}
