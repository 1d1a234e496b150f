// Installs and uninstalls hooks, and says where they are installed. That is always read from the files themselves, since
// other programs rewrite them and may drop perch's entries.
import { Failure, messageOf } from '../../model/errors.ts'
import type { Environment } from '../../system/environment.ts'
import { statOf } from '../../system/files.ts'
import { backedUpFiles, backupPath, originalOf, removeNewFolders } from '../../system/settings/originals.ts'
import { prepareSpool } from '../../system/spool/command.ts'
import { spoolFolder } from '../../system/spool/folder.ts'
import { type Edit, type EditResult, editFiles, readUserFile } from '../../system/user-file.ts'
import {
  holdsHooks,
  inProject,
  installEdit,
  isOnMachine,
  otherOwner,
  type Target,
  uninstallEdit,
  userTargets,
} from './targets.ts'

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

function statusOf(target: Target): HookStatus {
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
    const owner = otherOwner(target)
    if (owner) return { ...none, advice: `Its settings are shared with ${owner}, so its hooks are left to that side.` }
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

export interface HookChange extends HookStatus {
  changed: boolean
  /** A copy of the file without perch's entries, if it existed. */
  backup: string | null
}

/** With no names, for the clients on this machine. A file that is refused has an `error`, and stops no other. */
export async function installHooks(env: Environment, names: string[] = []): Promise<HookChange[]> {
  const all = await userTargets(env, names)
  const targets = names.length > 0 ? all : all.filter(isOnMachine)
  if (targets.length === 0)
    throw new Failure(
      `found no client that takes hooks. Name one of ${all.map(({ client }) => client.name).join(', ')}.`,
    )
  prepareSpool(env)
  const changes: HookChange[] = []
  for (const target of targets) changes.push(await change(target, installEdit(target)))
  return changes
}

/** From the projects that `init` wired too. */
export async function uninstallHooks(env: Environment, names: string[] = []): Promise<HookChange[]> {
  const changes: HookChange[] = []
  for (const target of await knownTargets(env, names)) changes.push(await change(target, uninstallEdit(target)))
  return changes
}

async function change(target: Target, edit: Edit): Promise<HookChange> {
  const {
    file,
    setup: { env },
  } = target
  let outcome: EditResult | undefined
  try {
    ;[outcome] = await editFiles([edit])
  } catch (error) {
    return { ...statusOf(target), changed: false, backup: null, error: messageOf(error) }
  }
  if (outcome === 'removed') removeNewFolders(env, file)
  const backup = originalOf(env, file)?.text === undefined ? null : backupPath(env, file)
  return { ...statusOf(target), changed: outcome !== 'unchanged', backup }
}
