// Decompresses a zstd file, within bounds: a few bytes of it can ask for gigabytes.

import { fstatSync, readSync } from 'node:fs'
import { Decompress } from 'fzstd'
import { LIMITS } from '../../model/limits.ts'
import { expectLargeInput } from '../../system/large-input.ts'

const BLOCK_BYTES = 4096
/** What zstd uses unless it is asked for more. */
const SMALL_WINDOW_BYTES = 8 * 1024 * 1024

/** False for a file that is damaged or cut short, once all before the damage has been given to `take`. */
export function decompress(file: number, take: (bytes: Buffer) => void): boolean {
  let room = LIMITS.lineBytes + LIMITS.unpackedRatio * fstatSync(file).size
  let hasBegun = false
  const stream = new Decompress((bytes) => {
    // The library accepts a window of 2 GiB, and fills it after this call.
    const window = (stream as unknown as { s?: { w?: Uint8Array } }).s?.w?.length ?? 0
    room -= bytes.length
    if (window > LIMITS.windowBytes) throw new Error('unpacking it would take too much memory')
    if (window > SMALL_WINDOW_BYTES) expectLargeInput()
    if (room < 0) throw new Error(`it unpacks to more than ${LIMITS.unpackedRatio} times its size`)
    hasBegun = true
    take(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length))
  })
  for (let position = 0, length = -1; length !== 0; position += length) {
    const bytes = new Uint8Array(BLOCK_BYTES)
    length = readSync(file, bytes, 0, bytes.length, position)
    try {
      stream.push(bytes.subarray(0, length), length === 0)
    } catch (error) {
      if (hasBegun && isUnpackingError(error)) return false
      throw error
    }
  }
  return true
}

/** The library's own errors have a number for a code. */
function isUnpackingError(error: unknown): boolean {
  return error instanceof Error && 'code' in error && typeof error.code === 'number'
}
