import { Failure, messageOf } from '../../model/errors.ts'
import type { Environment } from '../../system/environment.ts'
import { backupPath, originalOf, removeNewFolders } from '../../system/settings/originals.ts'
import { prepareSpool } from '../../system/spool/command.ts'
import { type Edit, type EditResult, editFiles } from '../../system/user-file.ts'
import { installEdit, uninstallEdit } from './edits.ts'
import { type HookStatus, knownTargets, statusOf } from './status.ts'
import { isOnMachine, type Target, userTargets } from './targets.ts'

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
