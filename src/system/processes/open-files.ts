// Which files a process has open, and which process holds a file's lock. Taking a lock to find out could make its owner
// fail, so nothing here does. On macOS, mac/table.ts answers both.
import { type BigIntStats, closeSync, openSync, readlinkSync, readSync, statSync } from 'node:fs'
import { basename } from 'node:path'
import { codeOf } from '../../model/errors.ts'
import { lister, readText } from '../files.ts'

/** The paths that a process has open. Windows does not tell. */
export function openFiles(pid: number, platform: NodeJS.Platform): string[] {
  if (platform === 'win32') return []
  return lister()(`/proc/${pid}/fd`).flatMap(({ path }) => {
    try {
      return readlinkSync(path)
    } catch {
      return [] // Closed since the listing.
    }
  })
}

/** Stands for a holder that the system will not name. */
const UNKNOWN_HOLDER = 0

type Held = [path: string, pid: number]

export function lockHolders(paths: string[], platform: NodeJS.Platform): Map<string, number> {
  if (paths.length === 0) return new Map()
  if (platform === 'win32') return new Map(paths.filter(refusesReads).map((path) => [path, UNKNOWN_HOLDER]))
  return new Map(fromProcLocks(paths))
}

/** A holder's line. Those of processes that only wait for a lock have `->` after the number. */
const LOCK_LINE = /^\d+: \w+ +\w+ +\w+ +(-?\d+) ([\da-f]+):([\da-f]+):(\d+) /gm

function fromProcLocks(paths: string[]): Held[] {
  const locks = [...(readText('/proc/locks') ?? '').matchAll(LOCK_LINE)].map(([, pid, major, minor, inode]) => ({
    pid: Math.max(Number(pid), UNKNOWN_HOLDER),
    device: deviceNumber(BigInt(`0x${major}`), BigInt(`0x${minor}`)),
    inode: BigInt(inode ?? 0),
  }))
  if (locks.length === 0) return []
  return paths.flatMap((path): Held[] => {
    const file = identity(path)
    const candidates = locks.filter(({ inode }) => inode === file?.ino)
    // On btrfs and overlayfs, stat and the lock table give different devices for one file.
    const lock =
      candidates.find(({ device }) => device === file?.dev) ??
      candidates.find(({ pid }) => openFiles(pid, 'linux').some((open) => isSameFile(open, path)))
    return lock ? [[path, lock.pid]] : []
  })
}

function deviceNumber(major: bigint, minor: bigint): bigint {
  return (major << 8n) | (minor & 0xffn) | ((minor >> 8n) << 20n)
}

/** Locks on Windows are mandatory: a read of a locked file fails. */
function refusesReads(path: string): boolean {
  let descriptor: number | undefined
  try {
    descriptor = openSync(path, 'r')
    readSync(descriptor, Buffer.alloc(1))
    return false
  } catch (error) {
    return codeOf(error) === 'EBUSY'
  } finally {
    if (descriptor !== undefined) closeSync(descriptor)
  }
}

export function isSameFile(one: string, other: string): boolean {
  if (basename(one) !== basename(other)) return false
  const [a, b] = [identity(one), identity(other)]
  return a !== undefined && a.ino === b?.ino && a.dev === b.dev
}

function identity(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true })
  } catch {
    return undefined
  }
}
