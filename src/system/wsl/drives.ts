// Where this distribution has Windows's drives. The mount table says, wherever wsl.conf or fstab has put them.

import { readlinkSync } from 'node:fs'
import { drivesIn, type Layout } from '../../model/wsl.ts'
import { readText } from '../files.ts'
import { mountField } from '../mounts/table.ts'

const MOUNT = /^\d+ \d+ \S+ (\S+) (\S+) .*? - (\S+) (\S+) (.*)$/gm
const WHOLE_DRIVE = /^([a-z]):[\\/]?$/i
/** Links there name the Windows folder of each virtiofs share: src/linux/init/drvfs.cpp in microsoft/WSL. */
const SHARES = '/run/wsl/virtiofs'

export function mountedDrives(): Layout['drives'] {
  return drivesAmong(readText('/proc/self/mountinfo') ?? '', (tag) => {
    try {
      return readlinkSync(`${SHARES}/${tag}`)
    } catch {
      return undefined
    }
  })
}

/** A drive that is not plugged in now gets the place that it would have. */
export function drivesAmong(mountInfo: string, shareOf: (tag: string) => string | undefined): Layout['drives'] {
  const drives: Layout['drives'] = {}
  for (const [, root = '', point = '', type, source = '', options = ''] of mountInfo.matchAll(MOUNT)) {
    let folder: string | undefined
    if (type === 'drvfs' && root === '/') folder = mountField(source)
    if (type === '9p' && root === '/') folder = /\baname=drvfs;path=([^;,]*)/.exec(mountField(options))?.[1]
    // One device may hold every share, each in a folder of its own.
    if (type === 'virtiofs' && !point.startsWith(SHARES)) folder = shareOf(root === '/' ? source : root.slice(1))
    const letter = WHOLE_DRIVE.exec(folder ?? '')?.[1]?.toUpperCase()
    // Later mounts of a drive are copies, such as Docker's.
    if (letter) drives[letter] ??= mountField(point)
  }
  const [, usual] = Object.entries(drives).find(([letter, point]) => point.endsWith(`/${letter.toLowerCase()}`)) ?? []
  return { ...(usual && drivesIn(usual.slice(0, -2))), ...drives }
}
