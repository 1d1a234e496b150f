// Every process, with its parent and its start, from one call. The documented ways give no start for a process that
// cannot be opened, such as a service that was given a dead client's pid.
import { ProbeFailed } from '../../model/errors.ts'
import { addressOf, library, memory, textAt } from './api.ts'

export interface Row {
  pid: number
  /** The process that started it, which may have ended, and its pid gone to another. */
  parent: number
  /** In lower case, without `.exe`. */
  name: string
  /** A FILETIME. */
  created: bigint
}

const ntdll = library('ntdll.dll', {
  query: 'int32_t NtQuerySystemInformation(int kind, void *into, uint32_t size, void *needed)',
})
const kernel = library('kernel32.dll', {
  times: 'int GetProcessTimes(intptr_t process, void *created, void *ended, void *kernel, void *user)',
})

const SYSTEM_PROCESS_INFORMATION = 5
const STATUS_INFO_LENGTH_MISMATCH = 0xc000_0004 | 0
const ATTEMPTS = 5
/** In the 64-bit SYSTEM_PROCESS_INFORMATION. winternl.h reserves `created` and `parent`, and phnt's ntexapi.h names them. */
const AT = { next: 0, threads: 4, created: 32, name: 56, pid: 80, parent: 88, end: 96 }

let bytes = 1024 * 1024

export function listProcesses(): Row[] {
  const needed = memory(4)
  for (let attempt = 1; ; attempt++) {
    const buffer = memory(bytes)
    const status = ntdll.query(SYSTEM_PROCESS_INFORMATION, buffer, buffer.length, needed)
    if (status >= 0) return checked(parseProcesses(buffer, addressOf(buffer)))
    if (status !== STATUS_INFO_LENGTH_MISMATCH || attempt === ATTEMPTS)
      throw new ProbeFailed(`Windows did not list its processes: status 0x${(status >>> 0).toString(16)}`)
    // More may start before the next call.
    bytes = Math.max(bytes, needed.readUInt32LE()) + 256 * 1024
  }
}

const misread = (): ProbeFailed => new ProbeFailed('Windows listed its processes in a form that perch does not know')

/** `base` is the buffer's address. */
export function parseProcesses(buffer: Buffer, base: bigint): Row[] {
  const rows: Row[] = []
  for (let at = 0, next = 1; next > 0; at += next) {
    const name = at + AT.end <= buffer.length ? textAt(buffer, at + AT.name, base) : undefined
    if (name === undefined) throw misread()
    next = buffer.readUInt32LE(at + AT.next)
    const pid = buffer.readUInt32LE(at + AT.pid)
    // One that has ended stays listed, with no threads, while another holds it open.
    if (pid === 0 || buffer.readUInt32LE(at + AT.threads) === 0) continue
    const [parent, created] = [buffer.readUInt32LE(at + AT.parent), buffer.readBigUInt64LE(at + AT.created)]
    rows.push({ pid, parent, created, name: name.toLowerCase().replace(/\.exe$/, '') })
  }
  return rows
}

/** This process's own row must agree with the documented call. */
function checked(rows: Row[]): Row[] {
  const own = rows.find(({ pid }) => pid === process.pid)
  if (!own || own.created !== creationOf(-1)) throw misread()
  return rows
}

export function creationOf(process: number): bigint | undefined {
  const [created, unused] = [memory(8), memory(8)]
  return kernel.times(process, created, unused, unused, unused) ? created.readBigUInt64LE() : undefined
}
