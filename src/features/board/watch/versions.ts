// What a file holds, as a few hashes: enough to compare it with git's blobs and with what it held before.
import { createHash } from 'node:crypto'
import { lstatSync, type Stats } from 'node:fs'
import { hasConflict } from '../../../model/work/merge-risks.ts'
import { readBytes } from '../../../system/files.ts'
import { checkMount } from '../../../system/mounts/guard.ts'
import type { GitPlace } from './git-place.ts'
import { tokensOf } from './tokens/tokens.ts'

export interface Version {
  /** What git would call it: as it is, and with CRLF as LF. Only `ABSENT` for a file that is not there. */
  blobs: string[]
  /** A hash of what a formatter leaves alone. None for a binary or large file. */
  tokens?: string | undefined
  hasConflict?: boolean
  /** The rest is known only of a version that was read from the disk. */
  size?: number
  modifiedAt?: number
  changedAt?: number
  bornAt?: number
}

export const ABSENT = ''
const NO_FILE: Version = { blobs: [ABSENT] }
/** It is the same as no other. */
export const UNKNOWN: Version = { blobs: [] }

export const MOST_COMPARED_BYTES = 256 * 1024
/** A longer line is minified, and could take long to scan. */
const MOST_LINE_CHARS = 10_000
const MOST_HASHED_BYTES = 16 * 1024 * 1024

export const isAbsent = ({ blobs }: Version): boolean => blobs[0] === ABSENT

export const isSame = (a: Version, b: Version): boolean => a.blobs.some((blob) => b.blobs.includes(blob))

export const hasSameTokens = (a: Version, b: Version): boolean => a.tokens !== undefined && a.tokens === b.tokens

/** Undefined for anything but a plain file. */
export function fileStats(path: string): Stats | undefined {
  try {
    checkMount(path, false)
    const stats = lstatSync(path, { throwIfNoEntry: false })
    return stats?.isFile() ? stats : undefined
  } catch {
    return undefined
  }
}

/** Tokens take the longest, so they are read only where the blob does not settle it. */
export function readVersion(path: string, hash: GitPlace['hash'], withTokens: boolean): Version {
  const stats = fileStats(path)
  if (!stats) return NO_FILE
  const { size, mtimeMs: modifiedAt, ctimeMs: changedAt, birthtimeMs: bornAt } = stats
  const bytes = size <= MOST_HASHED_BYTES ? readBytes(path) : undefined
  const content = bytes ? versionOf(path, bytes, hash, withTokens) : { blobs: [`${size} ${modifiedAt}`] }
  return { ...content, size, modifiedAt, changedAt, bornAt }
}

export function versionOf(path: string, bytes: Buffer, hash: GitPlace['hash'], withTokens = true): Version {
  const blobOf = (content: Buffer): string =>
    createHash(hash).update(`blob ${content.length}\0`).update(content).digest('hex')
  if (bytes.length > MOST_COMPARED_BYTES || bytes.includes(0)) return { blobs: [blobOf(bytes)] }
  // Not UTF-8, which would make all bytes that it lacks the same.
  const raw = bytes.toString('latin1')
  const text = raw.replaceAll('\r\n', '\n')
  const isCompared = withTokens && text.split('\n').every((line) => line.length <= MOST_LINE_CHARS)
  return {
    blobs: text === raw ? [blobOf(bytes)] : [blobOf(bytes), blobOf(Buffer.from(text, 'latin1'))],
    tokens: isCompared ? createHash('sha1').update(tokensOf(path, text)).digest('base64') : undefined,
    hasConflict: hasConflict(text),
  }
}
