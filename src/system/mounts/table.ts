// The mounts that depend on a server, and so can stop answering. Listing them touches none of them.

import { readFileSync } from 'node:fs'

export interface Mount {
  point: string
  type: string
  /** Tells it from an earlier mount in the same place. */
  id: string
}

const LOCAL_TYPES = new Set([
  ...['apfs', 'bcachefs', 'btrfs', 'ecryptfs', 'erofs', 'exfat', 'ext2', 'ext3', 'ext4', 'f2fs', 'fuseblk', 'hfs'],
  ...['msdos', 'nsfs', 'ntfs', 'ntfs3', 'overlay', 'ramfs', 'rootfs', 'squashfs', 'tmpfs', 'vfat', 'xfs', 'zfs'],
])
const KERNEL_FOLDER = /^\/(?:proc|sys|dev)(?:\/|$)/

/** Of several mounts in one place, the last hides the others. */
export function remoteMounts(all: Mount[]): Mount[] {
  const visible = new Map(all.map((mount) => [mount.point, mount]))
  return [...visible.values()].filter(({ point, type }) => !LOCAL_TYPES.has(type) && !KERNEL_FOLDER.test(point))
}

export function linuxMounts(): Mount[] {
  try {
    return parseMountInfo(readFileSync('/proc/self/mountinfo', 'utf8'))
  } catch {
    return []
  }
}

export function parseMountInfo(text: string): Mount[] {
  return [...text.matchAll(/^(\d+) \d+ (\S+) \S+ (\S+) .*? - (\S+)/gm)].map(
    ([, id, device, point = '', type = '']) => ({
      point: mountField(point),
      type,
      id: `${id} ${device}`,
    }),
  )
}

/** What `mount` prints on macOS, whose data volume also shows at the top. */
export function parseMountOutput(text: string): Mount[] {
  return [...text.matchAll(/^.+? on (\/.*) \((\w+)[^()]*\)$/gm)].flatMap(([, point = '', type = '']) => {
    const points = new Set([point, point.replace(/^\/System\/Volumes\/Data(?=\/)/, '')])
    return [...points].map((each) => ({ point: each, type, id: type }))
  })
}

/** A field of mountinfo, which spells a space, a tab, a line feed and a backslash in octal. */
export function mountField(text: string): string {
  return text.replace(/\\([0-7]{3})/g, (_, octal) => String.fromCharCode(Number.parseInt(octal, 8)))
}
