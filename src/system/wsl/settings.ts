// A client's folder may be shared with the other side of WSL, where this side's hook command would fail.
import { existsSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { isWithin } from '../../model/paths.ts'
import { distributionOf, toWindows } from '../../model/wsl.ts'
import { dataFolder, type Environment } from '../environment.ts'
import { statOf } from '../files.ts'
import { realFolder } from '../places.ts'
import { mayHaveOtherSide, WSLPATH } from './detect.ts'
import { mountedDrives } from './drives.ts'
import { readKnown } from './known.ts'

const PROFILE = /^[A-Z]:\\Users\\/i

/** The other side's name, if `file` is one of its user's settings. It starts no program. */
export function ownerOf(file: string, env: Environment): string | undefined {
  if (!mayHaveOtherSide(env)) return undefined
  const real = realPath(file)
  if (env.platform === 'win32') return distributionOf(real)
  const [known] = readKnown(dataFolder(env)).sides
  const drives = known?.drives ?? (existsSync(WSLPATH) ? mountedDrives() : {})
  const there = toWindows({ drives, share: null }, real)
  const folders = [known?.home, ...Object.values(known?.variables ?? {})]
  return there && (PROFILE.test(there) || folders.some((each) => each && isWithin(each, there))) ? 'Windows' : undefined
}

/** Also of a file that is yet to be made. */
function realPath(path: string): string {
  return statOf(path) || path === dirname(path) ? realFolder(path) : join(realPath(dirname(path)), basename(path))
}
