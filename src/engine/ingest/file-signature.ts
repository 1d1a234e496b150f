import type { Stats } from 'node:fs'
import type { Format } from '../../clients/client.ts'
import { statOf, statOrThrow } from '../../system/files.ts'

export interface FileSignature {
  /** Differs whenever the file may have. */
  stamp: string
  /** These two are the same for every path to one file. The inode is 0 where the system does not say. */
  device: number
  inode: number
  bytes: number
  modifiedAt: number
}

/** Undefined for a file that is gone. Throws for one that is out of reach. */
export function fileSignature(path: string, format: Format | undefined): FileSignature | undefined {
  const stats = statOrThrow(path)
  if (!stats) return undefined
  // Opening a pipe that bears a transcript's name would never return.
  if (!stats.isFile() && !stats.isDirectory()) throw new Error('not a regular file')
  let stamp = stampOf(stats)
  if (format?.kind === 'snapshot') {
    const others = format.signatureOfOthers?.(path, stats.mtimeMs)
    const companions = (format.companions ?? []).map((suffix) => companionSignature(statOf(path + suffix)))
    stamp = [stamp, ...(others ? [others] : []), ...companions].join(' ')
  }
  return {
    stamp,
    device: stats.dev,
    inode: Number.isSafeInteger(stats.ino) ? stats.ino : 0,
    bytes: stats.size,
    modifiedAt: Math.trunc(stats.mtimeMs),
  }
}

/** The change time also moves when a file is replaced, or made readable again. */
function stampOf(stats: Stats): string {
  return `${stats.size}:${Math.trunc(stats.ctimeMs * 100)}`
}

/** Not by the change time: run as root, SQLite sets the owner of a log that it only reads. */
function companionSignature(stats: Stats | undefined): string {
  return stats ? `${stats.size}:${Math.trunc(stats.mtimeMs * 100)}` : ''
}
