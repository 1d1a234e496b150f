// Always from what the files hold now: other programs rewrite them, and may drop perch's entries.
import { messageOf } from '../../model/errors.ts'
import type { Environment } from '../../system/environment.ts'
import { statOf } from '../../system/files.ts'
import { backedUpFiles } from '../../system/settings/originals.ts'
import { spoolFolder } from '../../system/spool/layout.ts'
import { readUserFile } from '../../system/user-file.ts'
import { holdsHooks, installEdit } from './edits.ts'
import { inProject, isOnMachine, type Target, userTargets } from './targets.ts'

export interface HookStatus {
  client: string
  label: string
  scope: Target['scope']
  file: string
  /** The file holds perch's hooks. */
  installed: boolean
  /** And nothing is known that keeps the client from running them. */
  active: boolean
  /** `installHooks` would change them: some are missing, or the client or perch has changed. */
  outdated: boolean
  /** What the user has to do. */
  advice: string | null
  /** Why the file could not be read or changed. */
  error: string | null
}

/** Starts the program of each client that has hooks, to learn its version. */
export async function hooksStatus(env: Environment, names: string[] = []): Promise<HookStatus[]> {
  return (await knownTargets(env, names)).map(statusOf)
}

/** Whether any client reports from `dir`. It only reads files. */
export async function hooksInstalled(env: Environment, dir: string): Promise<boolean> {
  const targets = await userTargets(env, [])
  return [...targets, ...inProject(targets, dir)].some(isWired)
}

/** The clients that are named, here or wired, and their files in the projects that `init` wired. */
export async function knownTargets(env: Environment, names: string[]): Promise<Target[]> {
  const targets = await userTargets(env, names)
  const projects = backedUpFiles(env)
  return targets.flatMap((target) => {
    const { projectFile } = target.wiring
    const files = projectFile ? projects.filter((file) => file.endsWith(projectFile)) : []
    const wired = files
      .map((file): Target => ({ ...target, scope: 'project', file }))
      .filter((each) => isWired(each) !== false)
    return names.length > 0 || isOnMachine(target) || isWired(target) ? [target, ...wired] : wired
  })
}

/** Undefined when the file cannot be read. */
export function isWired(target: Target): boolean | undefined {
  try {
    return holdsHooks(target, readUserFile(target.file))
  } catch {
    return undefined
  }
}

export function statusOf(target: Target): HookStatus {
  const { client, wiring, scope, file, setup } = target
  const none = {
    client: client.name,
    label: client.label,
    scope,
    file,
    installed: false,
    active: false,
    outdated: false,
    advice: null,
    error: null,
  }
  try {
    const content = readUserFile(file)
    if (!content || !holdsHooks(target, content)) return none
    const again = `Run perch ${scope === 'user' ? `hooks install ${client.name}` : 'init --hooks-only in that project'}`
    const outdated = !installEdit(target).change(content)?.equals(content)
    const obstacle = statOf(spoolFolder(setup.env))
      ? wiring.obstacle?.(file, setup)
      : `${again}: the folder that they write to is gone.`
    const advice = obstacle ?? (outdated ? `${again} to update them.` : null)
    return { ...none, installed: true, active: !obstacle, outdated, advice }
  } catch (error) {
    return { ...none, error: `cannot use ${file}: ${messageOf(error)}` }
  }
}
