// What the engine's code works with, and how a process that runs for long keeps that up to date.

import { messageOf, Outdated } from '../model/errors.ts'
import { isPackageChanged, PackageChanged } from '../system/build.ts'
import type { Environment } from '../system/environment.ts'
import { dataFolder } from '../system/environment.ts'
import type { Machine, ProcessView, Watch } from '../system/machine.ts'
import { guardMounts } from '../system/mounts/guard.ts'
import { lockHolders, openFiles } from '../system/processes/open-files.ts'
import { processTable } from '../system/processes/table.ts'
import { processView } from '../system/processes/view.ts'
import { mayHaveOtherSide } from '../system/wsl/detect.ts'
import type { Side } from '../system/wsl/side.ts'
import { tmuxTerminals } from '../terminals/tmux-screen.ts'
import type { LoadedConfig, WithSettings } from './config.ts'
import { configSignature, loadConfig } from './config.ts'
import { isNewerFormat } from './store/failures.ts'
import type { Tables } from './store/store.ts'
import { Store } from './store/store.ts'

const SAVING_MS = 1500
const SAVING_POLL_MS = 20

/** What the config and the store need of a feature's `Extension`. */
export interface BaseExtension extends WithSettings {
  tables?: Tables
}

export interface Perch<Extension extends BaseExtension = BaseExtension> extends LoadedConfig {
  env: Environment
  store: Store
  /** The other side of WSL, where there is one: Windows, or each distribution. `roots` then has their folders too. */
  sides?: Side[]
  extensions: readonly Extension[]
  /** Lists the running processes afresh, unless `watch` shows no change. Tests supply their own machine and clock. */
  machine(watch?: Watch): Promise<Machine>
  now(): number
}

export function openPerch<Extension extends BaseExtension>(
  env: Environment,
  extensions: readonly Extension[],
): Perch<Extension> {
  guardMounts(env.home, dataFolder(env))
  return {
    env,
    extensions,
    ...loadConfig(env, extensions),
    store: new Store(dataFolder(env), tablesOf(extensions)),
    machine: (watch) => currentMachine(env, watch),
    now: Date.now,
  }
}

const tablesOf = (extensions: readonly BaseExtension[]): Tables[] => extensions.flatMap(({ tables }) => tables ?? [])

/** True if the file or the folders to read had changed. While it is not valid this throws, and the earlier config stands. */
export async function reloadConfig(perch: Perch): Promise<boolean> {
  const hasChanged = await reloadFile(perch)
  return (mayHaveOtherSide(perch.env) && (await import('./wsl/sides.ts')).updateSides(perch)) || hasChanged
}

async function reloadFile(perch: Perch): Promise<boolean> {
  if (configSignature(perch.env) === perch.configSignature) return false
  const deadline = performance.now() + SAVING_MS
  let loaded = loadConfig(perch.env, perch.extensions)
  // While a program saves the file it may be empty or missing, which must not bring hidden sessions into view.
  while (perch.hasConfigFile && !loaded.hasConfigFile && performance.now() < deadline) {
    await new Promise((resolve) => setTimeout(resolve, SAVING_POLL_MS))
    loaded = loadConfig(perch.env, perch.extensions)
  }
  Object.assign(perch, loaded)
  return true
}

/** The error that this process must end with, if any. Other faults of the store are left to the work that meets them. */
export function whyOutdated({ env, store }: Perch): Outdated | undefined {
  if (isPackageChanged(env)) return new PackageChanged()
  try {
    store.reopenIfReplaced()
    store.checkFormat()
  } catch (error) {
    if (isNewerFormat(error)) return new Outdated(messageOf(error))
  }
  return undefined
}

/** A damaged database is repaired by whichever process meets the damage. */
export async function repairStore(
  { env, extensions }: Pick<Perch, 'env' | 'extensions'>,
  log: (message: string) => void,
): Promise<void> {
  const aside = await (await import('./store/repair.ts')).repair(dataFolder(env), tablesOf(extensions))
  if (aside) log(`the database was damaged. What could be read is in a new one, and the old one is kept in ${aside}`)
}

/** A new snapshot of this machine's processes. Nothing is read until it is asked for. */
export async function currentMachine(env: Environment, watch?: Watch): Promise<Machine> {
  if (env.platform === 'darwin') return (await import('./live/mac-machine.ts')).macMachine(watch)
  const table = await processTable(env.platform)
  let view: ProcessView | undefined
  return {
    ...table,
    ...tmuxTerminals(table),
    view: () => (view ??= processView(env.platform)),
    openFiles: (pid) => openFiles(pid, env.platform),
    lockHolders: (paths) => lockHolders(paths, env.platform),
  }
}
