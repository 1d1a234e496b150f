// What perch has learnt of the other side of WSL. It is kept in a file, so that a command need not ask again, a worker
// can read it, and a stopped distribution is still known.
import { isWithin } from '../../model/paths.ts'
import { distributionOf, isForeign, type Layout, toLinux, toWindows } from '../../model/wsl.ts'
import { readObject } from '../files.ts'
import { knownFile } from './detect.ts'

/** Windows as a distribution sees it, or a distribution as Windows does. Paths are as that side spells them. */
export interface KnownSide extends Layout {
  /** `Windows`, or the distribution's name. */
  name: string
  /** The user's home folder. Null when it could not be told. */
  home: string | null
  /** Those that move clients' folders. */
  variables: Record<string, string>
  /** Where each client's folder leads, if it is a symlink. Windows cannot follow a distribution's. */
  links: Record<string, string>
  /** What a client is started in there. */
  shell: string
  askedAt: number
}

export interface Known {
  sides: KnownSide[]
  /** On Windows: the distributions' names, the default one first. */
  installed?: { names: string[]; askedAt: number }
}

export function readKnown(folder: string): Known {
  const known = readObject(knownFile(folder))
  return Array.isArray(known?.sides) ? (known as unknown as Known) : { sides: [] }
}

/** A path of that side, as this one spells it. Unchanged if it has no name here. */
export function spelledHere(side: Layout, path: string, platform: string): string {
  return (platform === 'win32' ? toWindows : toLinux)(side, path) ?? path
}

export function spelledThere(side: Layout, path: string, platform: string): string | undefined {
  return (platform === 'win32' ? toLinux : toWindows)(side, path)
}

/**
 * The side that `path` is of, as a client wrote it in `file`. On Windows, a Linux path in one of this side's own files
 * may as well be a container's, so it takes more than its form.
 */
export function sideOfPath(sides: KnownSide[], path: string, file: string, platform: string): KnownSide | undefined {
  if (!isForeign(path, platform)) return undefined
  if (platform !== 'win32') return sides[0]
  const holder = distributionOf(file)?.toLowerCase()
  if (holder) return sides.find(({ name }) => name.toLowerCase() === holder)
  const hasPath = ({ home, drives }: KnownSide): boolean =>
    [home, ...Object.values(drives)].some((folder) => folder && isWithin(folder, path))
  const sharesFile = (side: KnownSide): boolean =>
    Object.values(side.links).some((target) => isWithin(spelledHere(side, target, platform), file))
  return sides.find(sharesFile) ?? sides.find(hasPath)
}

/** A path of either side, as the store has it. `file` is where it was read, if it was not typed. */
export function asStored(sides: KnownSide[], path: string, platform: string, file = ''): string {
  const side = sideOfPath(sides, path, file, platform)
  return side ? spelledHere(side, path, platform) : path
}
