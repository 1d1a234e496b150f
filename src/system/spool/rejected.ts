// Spool files that could not be read are kept apart, each beside a note of why, for `doctor` to report.
import { lstatSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import type { Problem } from '../../model/errors.ts'
import { LIMITS } from '../../model/limits.ts'
import { maskSecrets } from '../../model/secrets.ts'
import type { Environment } from '../environment.ts'
import { lister, readText } from '../files.ts'
import { rejectedFolder } from './folder.ts'

const NOTE = '.why'

export function setAside(env: Environment, path: string, why: string): void {
  try {
    mkdirSync(rejectedFolder(env), { recursive: true, mode: 0o700 })
    const kept = join(rejectedFolder(env), `${Date.now()}-${basename(path)}`)
    renameSync(path, kept)
    writeFileSync(kept + NOTE, why, { mode: 0o600 })
    for (const old of keptFiles(env).slice(0, -LIMITS.rejectedHooks)) {
      for (const each of [old, old + NOTE]) rmSync(each, { recursive: true, force: true })
    }
    maskFile(kept)
  } catch {
    // A bad file must not hold up the good ones.
  }
}

export function maskRejected(env: Environment): void {
  for (const path of keptFiles(env)) maskFile(path)
}

/** It is kept for long, unlike a file that waits in the spool. */
function maskFile(path: string): void {
  const stats = lstatSync(path)
  // No hook writes anything else, and it may not fit in memory.
  if (!stats.isFile() || stats.size > LIMITS.lineBytes) return
  const text = readFileSync(path, 'utf8')
  const masked = maskSecrets(text)
  if (masked !== text) writeFileSync(path, masked)
}

export function rejectedFiles(env: Environment): Problem[] {
  return keptFiles(env).map((path) => ({ path, message: readText(path + NOTE) ?? 'it could not be read' }))
}

/** Oldest first. */
function keptFiles(env: Environment): string[] {
  return lister()(rejectedFolder(env))
    .flatMap(({ path }) => (path.endsWith(NOTE) ? [] : path))
    .sort()
}
