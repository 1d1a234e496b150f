// A container or another machine can share a client's folder, and its pids are not this system's.

import { existsSync, readlinkSync, statfsSync } from 'node:fs'
import { uptime } from 'node:os'
import { readText, statOf } from '../files.ts'
import type { ProcessView } from '../machine.ts'
import { isMountDown } from '../mounts/guard.ts'
import { WSLPATH } from '../wsl/detect.ts'
import { MS_PER_TICK, parseStat } from './stat.ts'

/** The kernel's first pid namespace, which holds all others, always has this number. */
const FIRST_NAMESPACE = '4026531836'
/** By `statfs`: NFS, SMB in three forms, Ceph, AFS, Lustre, 9P and FUSE, which covers sshfs and virtiofs. */
const NETWORK_TYPES = [
  0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x00c36400, 0x5346414f, 0x0bd00bd0, 0x01021997, 0x65735546,
]
const TMPFS_TYPE = 0x01021994

export function processView(platform: NodeJS.Platform): ProcessView {
  const bootedAt = Date.now() - uptime() * 1000
  if (platform !== 'linux')
    return { space: {}, bootedAt, isNested: false, innerPid: () => undefined, mountOf: () => 'own' }
  const namespace = ownNamespace()
  const hasOwnPids = namespace !== undefined && namespace !== FIRST_NAMESPACE
  // A WSL 2 distribution is a pid namespace of a machine that outlives it, but its user has nothing outside.
  const isDistribution = hasOwnPids && existsSync(WSLPATH)
  const machine = readText('/etc/machine-id')?.trim() ?? ''
  return {
    space: { machine, namespace, boot: readText('/proc/sys/kernel/random/boot_id')?.trim() },
    bootedAt: bootedAt + (isDistribution ? firstProcessMs() : 0),
    isNested: hasOwnPids && !isDistribution,
    innerPid: (pid) => Number(readText(`/proc/${pid}/status`)?.match(/^NSpid:.*\d\t(\d+)$/m)?.[1]) || undefined,
    mountOf,
  }
}

/** How long after the kernel it started. */
function firstProcessMs(): number {
  return Number(parseStat(readText('/proc/1/stat'))?.startTicks ?? 0) * MS_PER_TICK
}

function ownNamespace(): string | undefined {
  try {
    return readlinkSync('/proc/self/ns/pid').match(/\d+/)?.[0]
  } catch {
    return undefined
  }
}

function mountOf(path: string): ReturnType<ProcessView['mountOf']> {
  if (isMountDown(path)) return 'network'
  if (statOf(path)?.dev === statOf('/')?.dev) return 'own'
  try {
    const { type } = statfsSync(path)
    return NETWORK_TYPES.includes(type) ? 'network' : type === TMPFS_TYPE ? 'own' : 'disk'
  } catch {
    return 'own'
  }
}
