// Paths that only some commands ask for. Apart from environment.ts, which every command loads.
import { realpathSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join, resolve } from 'node:path'
import { type Environment, folderFrom, platformDataFolder } from './environment.ts'
import { checkMount } from './mounts/guard.ts'

/** Where programs that follow XDG keep their settings, which some do on every system. */
export function xdgConfigFolder(env: Environment): string {
  return folderFrom(env, 'XDG_CONFIG_HOME') ?? join(env.home, '.config')
}

export function platformConfigFolder(env: Environment): string {
  if (env.platform === 'darwin') return platformDataFolder(env)
  if (env.platform === 'win32') return folderFrom(env, 'APPDATA') ?? join(env.home, 'AppData', 'Roaming')
  return xdgConfigFolder(env)
}

/** The script that Node is given to start another perch. */
export function ownScript({ bundle = '' }: Environment): string {
  return join(bundle, 'cli.js')
}

/** With symlinks resolved. The same path for a folder that is gone or out of reach. */
export function realFolder(folder: string): string {
  try {
    checkMount(folder)
    return realpathSync.native(folder)
  } catch {
    return resolve(folder)
  }
}

/** The SHA-256 of a folder's path, which is all that some clients keep of it. */
export function folderHash(folder: string): string {
  // Required here, not imported: few commands need it, and the module takes milliseconds to load.
  const { createHash }: typeof import('node:crypto') = createRequire(process.execPath)('node:crypto')
  return createHash('sha256').update(folder).digest('hex')
}
