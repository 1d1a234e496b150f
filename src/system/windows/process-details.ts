// What takes opening a process. Each answer is undefined where Windows withholds it, as it does for another user's
// process, and for the memory of an elevated one.
import { addressOf, library, memory, textAt, withHandle } from './api.ts'
import { type Parameters, parametersAt } from './parameters.ts'
import { creationOf, type Row } from './process-list.ts'
import { userOf } from './security.ts'

const kernel = library('kernel32.dll', {
  open: 'intptr_t OpenProcess(uint32_t access, int inherits, uint32_t pid)',
  read: 'int ReadProcessMemory(intptr_t process, uintptr_t address, void *into, size_t size, void *done)',
})
const ntdll = library('ntdll.dll', {
  query: 'int32_t NtQueryInformationProcess(intptr_t process, int kind, void *into, uint32_t size, void *used)',
})

const PROCESS_QUERY_LIMITED_INFORMATION = 0x1000
const PROCESS_VM_READ = 0x10
const BASIC = { kind: 0, bytes: 48 }
const WOW64 = { kind: 26, bytes: 8 }
/** A UNICODE_STRING, and then its text. */
const COMMAND_LINE = { kind: 60, bytes: 16 + 0x10000 }

function opened<Result>({ pid, created }: Row, access: number, use: (process: number) => Result): Result | undefined {
  const handle = kernel.open(PROCESS_QUERY_LIMITED_INFORMATION | access, 0, pid)
  // Its pid may have gone to another since the list was made.
  return handle ? withHandle(handle, () => (creationOf(handle) === created ? use(handle) : undefined)) : undefined
}

function query(process: number, { kind, bytes }: typeof BASIC): Buffer | undefined {
  const buffer = memory(bytes)
  return ntdll.query(process, kind, buffer, bytes, null) >= 0 ? buffer : undefined
}

export function ownerOf(row: Row): string | undefined {
  return opened(row, 0, userOf)
}

/** Asking works for an elevated process too, and leaves its memory alone. That way is not documented, though. */
export function commandLineOf(row: Row): string | undefined {
  const answer = opened(row, 0, (process) => query(process, COMMAND_LINE))
  return (answer && textAt(answer, 0, addressOf(answer))) ?? fromParameters(row, (each) => each.commandLine())
}

export function fromParameters<Result>(row: Row, use: (parameters: Parameters) => Result): Result | undefined {
  return opened(row, PROCESS_VM_READ, (process) => {
    const read = (address: bigint, bytes: number): Buffer | undefined => {
      const buffer = memory(bytes)
      return kernel.read(process, address, buffer, bytes, null) ? buffer : undefined
    }
    // A 32-bit process has a second PEB, and keeps only that one up to date.
    const narrow = query(process, WOW64)?.readBigUInt64LE()
    const peb = narrow || query(process, BASIC)?.readBigUInt64LE(8)
    const parameters = peb ? parametersAt(read, peb, narrow ? 4 : 8) : undefined
    return parameters && use(parameters)
  })
}
