// Puts the engine together with the features. Apart, so that a command which the daemon answers loads no store.

import type { EngineOptions } from '../engine/engine.ts'
import { Engine } from '../engine/engine.ts'
import { openPerch, repairStore } from '../engine/perch.ts'
import { isDamage } from '../engine/store/failures.ts'
import { loadExtensions } from '../features/index.ts'
import type { Environment } from '../system/environment.ts'
import { callDaemon } from './sessions.ts'

/** It leaves the indexing to a daemon that is up, unless `options` say otherwise. */
export async function openEngine(env: Environment, options: EngineOptions): Promise<Engine> {
  const perch = openPerch(env, await loadExtensions())
  return new Engine(perch, { askDaemon: (call) => callDaemon(env, call), ...options })
}

/** True when `error` was damage to the store, which is now repaired. */
export async function repairAfter(error: unknown, env: Environment, log: (message: string) => void): Promise<boolean> {
  if (!isDamage(error)) return false
  await repairStore({ env, extensions: await loadExtensions() }, log)
  return true
}
