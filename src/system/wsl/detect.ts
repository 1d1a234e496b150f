// Whether there may be another side of WSL at all. Every command loads this, and the rest only if so.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { dataFolder, type Environment } from '../environment.ts'

/**
 * WSL 1 and 2 put this link in every distribution (src/linux/init/config.cpp in microsoft/WSL). A container on WSL's
 * kernel lacks it, and a service, which has none of WSL's variables, has it.
 */
export const WSLPATH = '/bin/wslpath'

export const knownFile = (folder: string): string => join(folder, 'wsl.json')

export function mayHaveOtherSide(env: Environment): boolean {
  if (env.platform !== 'linux') return env.platform === 'win32'
  return existsSync(WSLPATH) || existsSync(knownFile(dataFolder(env)))
}
