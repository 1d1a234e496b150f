// Tells a file that has grown from one that was replaced, by samples of the very bytes that were read.
import { readSync } from 'node:fs'

type Sample = [position: number, length: number, hash: number]
/** Of the file's start, and of the ends of the last two blocks, since the last may be a single byte. */
export type Fingerprint = Sample[]

const SAMPLE_BYTES = 256
/** The hash of no bytes is not 0. */
export const FITS_NOTHING: Sample = [0, 0, 0]

/** `bytes` were just read at `position`. */
export function sample(fingerprint: Fingerprint, bytes: Buffer, position: number): void {
  const take = (start: number): Sample => {
    const piece = bytes.subarray(start, start + SAMPLE_BYTES)
    return [position + start, piece.length, hashOf(piece)]
  }
  if (position === 0) fingerprint.splice(0, fingerprint.length, take(0))
  if (fingerprint.push(take(Math.max(0, bytes.length - SAMPLE_BYTES))) > 3) fingerprint.splice(1, 1)
}

export function stillFits(fingerprint: Fingerprint, file: number): boolean {
  const bytes = Buffer.allocUnsafe(SAMPLE_BYTES)
  return fingerprint.every(
    ([position, length, hash]) => hashOf(bytes.subarray(0, readSync(file, bytes, 0, length, position))) === hash,
  )
}

/** FNV-1a. */
function hashOf(bytes: Buffer): number {
  let hash = 0x811c9dc5
  for (let index = 0; index < bytes.length; index++) hash = Math.imul(hash ^ (bytes[index] ?? 0), 0x01000193)
  return hash
}
