// What a process keeps of its start in its own memory: RTL_USER_PROCESS_PARAMETERS. Windows has no call for another
// process's folder or variables. Only the command line's place is documented, so the rest must look right to count.
import { isAbsolutePath } from '../../model/paths.ts'

/** Undefined unless all of it could be read. */
export type ReadMemory = (address: bigint, bytes: number) => Buffer | undefined

export interface Parameters {
  hasConsole: boolean
  commandLine(): string | undefined
  folder(): string | undefined
  /** Each is `NAME=value`. */
  variables(): string[] | undefined
}

/** Offsets by the size of a pointer, from Wine's winternl.h. `block` is in the PEB, and the others are in the block. */
const LAYOUTS = {
  4: { block: 0x10, console: 0x10, folder: 0x24, commandLine: 0x40, variables: 0x48, variablesSize: 0x290 },
  8: { block: 0x20, console: 0x10, folder: 0x38, commandLine: 0x70, variables: 0x80, variablesSize: 0x3f0 },
}
const VARIABLES_BYTES = 4 * 1024 * 1024

export function parametersAt(read: ReadMemory, peb: bigint, width: 4 | 8): Parameters | undefined {
  const layout = LAYOUTS[width]
  const word = (buffer: Buffer, at: number): bigint =>
    width === 8 ? buffer.readBigUInt64LE(at) : BigInt(buffer.readUInt32LE(at))
  const head = read(peb, layout.block + width)
  const block = head && read(word(head, layout.block), layout.variablesSize + width)
  if (!block) return undefined
  const text = (at: number): string | undefined =>
    read(word(block, at + width), block.readUInt16LE(at))?.toString('utf16le')
  return {
    // Small negative numbers stand for having none.
    hasConsole: BigInt.asIntN(8 * width, word(block, layout.console)) > 0n,
    commandLine: () => text(layout.commandLine),
    folder() {
      const folder = text(layout.folder)
      // It always ends in a backslash, which only a drive's root keeps.
      return folder?.endsWith('\\') && isAbsolutePath(folder) ? folder.replace(/(?<!:)\\$/, '') : undefined
    },
    variables() {
      const size = word(block, layout.variablesSize)
      if (size > VARIABLES_BYTES) return undefined
      const all = read(word(block, layout.variables), Number(size))?.toString('utf16le')
      const entries = all?.includes('\0\0') ? all.slice(0, all.indexOf('\0\0')).split('\0') : undefined
      return entries?.every((entry) => entry.includes('=')) ? entries : undefined
    },
  }
}
