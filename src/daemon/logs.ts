// Logs get pasted into bug reports, so the token stays out of them.
import { fstatSync, readFileSync, type Stats, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Environment } from '../system/environment.ts'
import { statOf } from '../system/files.ts'
import { loginItem } from './autostart.ts'
import { logFile } from './background.ts'

/** Keeps the length of the text. */
export function maskTokens(text: string): string {
  return text.replace(/(?<=[?&]token=)[\w-]+/g, (token) => '*'.repeat(token.length))
}

/** Earlier versions logged the address with its token. True if one was found. */
export function scrubLogs(env: Environment): boolean {
  let found = false
  for (const file of [logFile(env), `${logFile(env)}.old`].filter(statOf)) {
    const text = readFileSync(file, 'latin1')
    const masked = maskTokens(text)
    if (masked === text) continue
    // In place, since the daemon has this file open and appends to it.
    writeFileSync(file, masked, { encoding: 'latin1', flag: 'r+' })
    found = true
  }
  return found
}

/** Whether the system logs what this process prints, as it does for a service or for start at login. */
export function isOutputLogged(env: Environment): boolean {
  if (env.platform === 'win32') return false
  const { JOURNAL_STREAM, GIO_LAUNCHED_DESKTOP_FILE } = env.variables
  const identity = (stats: Stats | undefined): string | undefined => stats && `${stats.dev}:${stats.ino}`
  const logs = [JOURNAL_STREAM, identity(statOf(join(env.home, '.xsession-errors')))]
  // GNOME gives each login item a stream of its own, which JOURNAL_STREAM does not name.
  return logs.includes(identity(fstatSync(1))) || GIO_LAUNCHED_DESKTOP_FILE === loginItem(env).file
}
