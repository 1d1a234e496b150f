// Whether notifications are muted. A file, so that it outlasts the daemon and any process can change it.
import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Perch } from '../../engine/perch.ts'
import { statOf } from '../../system/files.ts'

const fileOf = ({ store }: Perch): string => join(store.folder, 'muted')

export function isMuted(perch: Perch): boolean {
  return statOf(fileOf(perch)) !== undefined
}

export function setMuted(perch: Perch, muted: boolean): void {
  if (muted) writeFileSync(fileOf(perch), '', { mode: 0o600 })
  else rmSync(fileOf(perch), { force: true })
}
