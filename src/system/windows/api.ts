// Calls into Windows's own libraries, through Koffi. Only its prebuilt part is a dependency, at one exact version: the
// `koffi` package around it has an install script, and would be installed on every system.
// Results come back in buffers, whose reads are checked, and no pointer is ever followed from JavaScript.
import { messageOf, ProbeFailed } from '../../model/errors.ts'

type Argument = number | bigint | string | Buffer | null

export interface Call {
  (...args: Argument[]): number
  /** On a thread of Node's pool. */
  async(...args: [...Argument[], (error: unknown, result: number) => void]): void
}

interface Koffi {
  load(library: string): { func(prototype: string): Call }
  address(buffer: Buffer): bigint
}

function koffi(): Koffi {
  try {
    return require(`@koromix/koffi-win32-${process.arch}`)
  } catch (error) {
    const [why] = messageOf(error).split('\n')
    throw new ProbeFailed(`cannot ask Windows: ${why}. perch needs 64-bit Node, and its optional dependencies.`)
  }
}

/** Takes C prototypes, and binds each when it is first used. A handle is an `intptr_t`. */
export function library<Name extends string>(file: string, prototypes: Record<Name, string>): Record<Name, Call> {
  const calls: Partial<Record<Name, Call>> = {}
  return new Proxy(calls, {
    get: (_, key) =>
      (calls[key as Name] ??= koffi()
        .load(file)
        .func(prototypes[key as Name])),
  }) as Record<Name, Call>
}

export const addressOf = (buffer: Buffer): bigint => koffi().address(buffer)

/** Zeroed memory that stays where it is. V8 would keep a small buffer on its heap, and move it. */
export const memory = (bytes: number): Buffer => Buffer.from(new ArrayBuffer(bytes))

const kernel = library('kernel32.dll', { close: 'int CloseHandle(intptr_t handle)' })

export function withHandle<Result>(handle: number | bigint, use: () => Result): Result {
  try {
    return use()
  } finally {
    kernel.close(handle)
  }
}

/** The text of the UNICODE_STRING at `offset`, which points into the same buffer. `base` is the buffer's address. */
export function textAt(buffer: Buffer, offset: number, base: bigint): string | undefined {
  const [length, start] = [buffer.readUInt16LE(offset), Number(buffer.readBigUInt64LE(offset + 8) - base)]
  if (length === 0) return ''
  return start >= 0 && start + length <= buffer.length ? buffer.toString('utf16le', start, start + length) : undefined
}
