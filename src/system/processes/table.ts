// The running processes. On Linux every answer is a small file under /proc. Other systems' code is loaded on demand.

import { readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { codeOf, messageOf, ProbeFailed } from '../../model/errors.ts'
import { statOf } from '../files.ts'
import type { ProcessInfo, ProcessTable } from '../machine.ts'
import { MS_PER_TICK, parseStat } from './stat.ts'

/** A snapshot of the running processes. Nothing is read until it is asked for, and then only once. */
export async function processTable(platform: NodeJS.Platform): Promise<ProcessTable> {
  if (platform === 'linux') return procTable()
  if (platform === 'win32') return (await import('./windows.ts')).windowsTable()
  return (await import('./mac/table.ts')).macTable()
}

const KERNEL_THREAD_PARENT = 2
/** Any other error, such as having no descriptor left, says nothing of the process. */
const GONE_OR_WITHHELD: unknown[] = ['ENOENT', 'ESRCH', 'EACCES', 'EPERM']

export function procTable(): ProcessTable {
  const known = new Map<number, ProcessInfo | undefined>()
  let own: ProcessInfo[] | undefined
  let bootedAt: number | undefined

  function lookUp(pid: number): ProcessInfo | undefined {
    bootedAt ??= Date.now() - Number.parseFloat(read('/proc/uptime')) * 1000
    if (!known.has(pid)) known.set(pid, readProcess(pid, bootedAt))
    return known.get(pid)
  }

  function scan(): ProcessInfo[] {
    const uid = process.getuid?.()
    // Most pids on a desktop are kernel threads, and one read names them all.
    const hasKernelThreads = lookUp(KERNEL_THREAD_PARENT)?.name === 'kthreadd'
    const skipped = new Set(hasKernelThreads ? read('/proc/2/task/2/children').split(' ') : [])
    return listProc()
      .filter((name) => Number(name) > 0 && !skipped.has(name) && statOf(`/proc/${name}`)?.uid === uid)
      .flatMap((name) => lookUp(Number(name)) ?? [])
  }

  return {
    process: lookUp,
    processes: () => (own ??= scan()),
    commandLine: (pid) => strings(`/proc/${pid}/cmdline`),
    workingFolder(pid) {
      try {
        return readlinkSync(`/proc/${pid}/cwd`).replace(/ \(deleted\)$/, '')
      } catch {
        return null
      }
    },
    variables(pid, names) {
      const entries = strings(`/proc/${pid}/environ`)
      return Object.fromEntries(
        names.flatMap((name) => {
          const entry = entries.find((each) => each.startsWith(`${name}=`))
          return entry ? [[name, entry.slice(name.length + 1)]] : []
        }),
      )
    },
  }
}

function listProc(): string[] {
  try {
    return readdirSync('/proc')
  } catch (error) {
    throw new ProbeFailed(messageOf(error))
  }
}

function readProcess(pid: number, bootedAt: number): ProcessInfo | undefined {
  const stat = parseStat(read(`/proc/${pid}/stat`))
  if (!stat) return undefined
  const { name, parent, startTicks, terminal } = stat
  const startedAt = Math.round(bootedAt + Number(startTicks) * MS_PER_TICK) || null
  return { pid, parent, name, startedAt, startTicks, tty: terminalPath(terminal) }
}

function terminalPath(device: number): string | null {
  const major = (device >> 8) & 0xfff
  const minor = (device & 0xff) | ((device >>> 12) & 0xfff00)
  if (major >= 136 && major <= 143) return `/dev/pts/${(major - 136) * 256 + minor}`
  if (major === 4) return minor < 64 ? `/dev/tty${minor}` : `/dev/ttyS${minor - 64}`
  return null
}

/** A program that renames itself pads the rest of its command line with NULs. */
function strings(path: string): string[] {
  const all = read(path).split('\0')
  return all.slice(0, all.findLastIndex(Boolean) + 1)
}

/** Empty once the process has gone. Not `readText`, whose decoder slows a scan of every process. */
function read(path: string): string {
  try {
    return readFileSync(path, 'utf8')
  } catch (error) {
    if (GONE_OR_WITHHELD.includes(codeOf(error))) return ''
    throw new ProbeFailed(messageOf(error))
  }
}
