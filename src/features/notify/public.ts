// What others use of notifications. Muting is a file, so that it outlasts the daemon and any process can change it.

import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Environment } from '../../system/environment.ts'
import { dataFolder } from '../../system/environment.ts'
import { statOf } from '../../system/files.ts'

export { senderFor } from './senders.ts'

const fileOf = (env: Environment): string => join(dataFolder(env), 'muted')

export function isMuted(env: Environment): boolean {
  return statOf(fileOf(env)) !== undefined
}

export function setMuted(env: Environment, muted: boolean): void {
  if (muted) writeFileSync(fileOf(env), '', { mode: 0o600 })
  else rmSync(fileOf(env), { force: true })
}
