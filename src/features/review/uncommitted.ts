// Which of a session's files differ from the last commit now, in whichever checkout each lies.
import { realpathSync } from 'node:fs'
import { dirname, isAbsolute, join, relative, sep } from 'node:path'
import { Failure } from '../../model/errors.ts'
import { isWithin } from '../../model/paths.ts'
import type { Session } from '../../model/session.ts'
import type { Environment } from '../../system/environment.ts'
import { isFolder, isMissing } from '../../system/files.ts'
import { checkoutOf } from '../../system/git.ts'
import { isMountDown } from '../../system/mounts/guard.ts'
import { git } from '../../system/run-git.ts'

/** git status takes paths only as arguments, and Windows allows a command line 32,767 characters. */
const ARGUMENT_CHARS = 24_000
const TIMEOUT_MS = 10_000

interface Located {
  path: string
  /** The top of its checkout, and its name there as git spells it. */
  top: string
  name: string
}

/** Null when git cannot tell. A file in no repository, such as a note in /tmp, is left out. */
export async function uncommittedAmong(
  paths: string[],
  { cwd, worktree }: Pick<Session, 'cwd' | 'worktree'>,
  env: Environment,
): Promise<string[] | null> {
  if (paths.length === 0) return []
  // A removed worktree may lie within its repository, which would then call its files clean.
  const gone = [cwd, worktree].filter((folder) => folder && !isFolder(folder))
  if (paths.some((path) => isMountDown(path) || gone.some((folder) => folder && isWithin(folder, path)))) return null
  const changed = new Set<string>()
  try {
    const located = paths.flatMap((path) => locate(path, env.home) ?? [])
    for (const top of new Set(located.map((file) => file.top))) {
      for (const files of batches(located.filter((file) => file.top === top))) {
        const names = await changedNames(env, top, files)
        for (const { path, name } of files) if (names.has(name)) changed.add(path)
      }
    }
    // With no folder left, as of a subagent's worktree, git's silence says nothing.
    if (changed.size === 0 && !located.some(({ path }) => isFolder(dirname(path)))) return null
  } catch (error) {
    // Git is missing, refused or took too long, or a folder has just gone.
    if (error instanceof Failure || isMissing(error)) return null
    throw error
  }
  return paths.filter((path) => changed.has(path))
}

function locate(path: string, home: string): Located | undefined {
  if (!isAbsolute(path)) return undefined
  // A deleted file's folder may have gone with it.
  let folder = dirname(path)
  while (folder !== dirname(folder) && !isFolder(folder)) folder = dirname(folder)
  if (!isFolder(folder)) return undefined
  const real = realpathSync(folder)
  const checkout = checkoutOf(real, home)
  if (!checkout) return undefined
  const top = checkout.worktree ?? checkout.repository
  return { path, top, name: relative(top, join(real, relative(folder, path))).replaceAll(sep, '/') }
}

function batches(files: Located[]): Located[][] {
  const all: Located[][] = []
  let room = 0
  for (const file of files) {
    room -= file.name.length + 3
    if (room < 0) {
      all.push([])
      room = ARGUMENT_CHARS - file.name.length
    }
    all.at(-1)?.push(file)
  }
  return all
}

async function changedNames(env: Environment, top: string, files: Located[]): Promise<Set<string>> {
  const flags = ['--porcelain', '-z', '--no-renames', '--untracked-files=all']
  const names = files.map(({ name }) => name)
  const output = await git(env, top, ['status', ...flags, '--', ...names], { timeout: TIMEOUT_MS })
  // With the folders that they are in, since a session may have removed a whole one.
  const parts = output.split('\0').map((entry) => entry.slice('XY '.length).split('/'))
  return new Set(parts.flatMap((all) => all.map((_, index) => all.slice(0, index + 1).join('/'))))
}
