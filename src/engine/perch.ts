// What every use case works with. Tests supply their own machine and clock.

import { dataFolder, type Environment } from '../system/environment.ts'
import type { Machine } from '../system/machine.ts'
import { guardMounts } from '../system/mounts/guard.ts'
import { loadConfig } from './config.ts'
import type { Root } from './ingest/roots.ts'
import { currentMachine } from './live/machine.ts'
import type { Config } from './settings.ts'
import { Store } from './store/store.ts'

export interface Perch {
  env: Environment
  store: Store
  /** The daemon replaces these two when the config's file changes. */
  config: Config
  roots: Root[]
  /** A fresh look at the running processes. */
  machine(): Promise<Machine>
  now(): number
}

export function openPerch(env: Environment): Perch {
  guardMounts(env.home, dataFolder(env))
  return {
    env,
    ...loadConfig(env),
    store: new Store(dataFolder(env)),
    machine: () => currentMachine(env),
    now: Date.now,
  }
}
