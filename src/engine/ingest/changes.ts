// Finds the sources that differ from what the store last read. With nothing new, this is all that a search pays.

import type { Stats } from 'node:fs'
import type { Format } from '../../clients/client.ts'
import type { Problem } from '../../model/errors.ts'
import { distributionOf } from '../../model/wsl.ts'
import type { Environment } from '../../system/environment.ts'
import { lister, statOf, statOrThrow } from '../../system/files.ts'
import { MountDown } from '../../system/mounts/guard.ts'
import {
  type Signatures,
  type SourceRef,
  sizeIn,
  sourceRefAt,
  storedSignatures,
  storedSource,
} from '../store/sources.ts'
import type { Store } from '../store/store.ts'
import { formatOf, type Root, sourcesOf, withNoteTakers } from './roots.ts'

export interface Change {
  source: SourceRef
  /** About how much there is to read. */
  bytes: number
}

/** Less than this is read before a worker could start. */
export const WORKERS_FROM_BYTES = 8 * 1024 * 1024

export function totalBytes(changes: Change[]): number {
  return changes.reduce((sum, { bytes }) => sum + bytes, 0)
}

const OUT_OF_REACH: FileStat = { signature: '', device: 0, inode: 0, bytes: 0, modifiedAt: 0 }

export function allChanges(
  store: Store,
  roots: Root[],
  env: Environment,
  report: (problem: Problem) => void,
): Change[] {
  const all = withNoteTakers(roots, env)
  const clients = new Set(all.map(({ client }) => client))
  const signatures = storedSignatures(store)
  const list = lister(report)
  return [...clients].flatMap((client) => {
    const listed: SourceRef[] = []
    for (const root of all.filter((each) => each.client === client)) {
      for (const { path, format } of sourcesOf(root, list, env, report)) {
        listed.push({ client: client.name, root: root.path, path, format })
      }
    }
    return changesOf(store, client.name, listed, signatures.get(client.name) ?? new Map())
  })
}

/**
 * `unmet` has the stored signatures, and loses each as its file is met. Known paths go first, so that a file with two
 * paths keeps the one it has.
 */
function changesOf(store: Store, client: string, listed: SourceRef[], unmet: Signatures): Change[] {
  const changes: Change[] = []
  const seen = new Map<number, Set<number>>()
  const isSeen = ({ device, inode }: FileStat): boolean => {
    const inodes = seen.get(device) ?? new Set()
    if (inodes.size === 0) seen.set(device, inodes)
    return inode > 0 && inodes.size === inodes.add(inode).size
  }
  const check = (source: SourceRef, signature: string | null | undefined): void => {
    const stat = tryStat(source)
    if (stat === null || (stat && isSeen(stat))) return
    if (stat?.signature !== signature) changes.push({ source, bytes: unreadBytes(source, stat, signature) })
  }
  const fresh: SourceRef[] = []
  for (const source of listed) {
    const signature = unmet.get(source.path)
    if (unmet.delete(source.path)) check(source, signature)
    else fresh.push(source)
  }
  // A file that is not listed may still exist: its folder may be unreadable, or be set by a variable in another shell.
  for (const [path, signature] of unmet) {
    const source = sourceRefAt(store, client, path)
    if (source) check(source, signature)
  }
  for (const source of fresh) check(source, undefined)
  return changes
}

/** The changes among a few named sources, without listing any folder. */
export function changesAmong(store: Store, sources: SourceRef[]): Change[] {
  const distinct = new Map(sources.map((source) => [`${source.client}\n${source.path}`, source]))
  return [...distinct.values()].flatMap((source) => {
    const stat = tryStat(source)
    if (stat === null) return []
    const stored = storedSource(store, source)
    const signature = stored?.gone ? undefined : stored?.signature
    return stat?.signature === signature ? [] : { source, bytes: unreadBytes(source, stat, signature) }
  })
}

/** Undefined for a file that is gone. Null while its mount is down, and what the store has of it is then kept. */
export function tryStat(source: SourceRef): FileStat | undefined | null {
  try {
    return fileStat(source.path, formatOf(source))
  } catch (error) {
    // Any other error counts as a change, so that the read fails too and records why.
    return error instanceof MountDown ? null : OUT_OF_REACH
  }
}

function unreadBytes(source: SourceRef, stat: FileStat | undefined, signature: string | null | undefined): number {
  const bytes = stat?.bytes ?? 0
  const format = formatOf(source)
  // A document is read whole whenever it changes. A database, which has a log beside it, is not.
  if (format?.kind === 'snapshot' && !format.companions) return bytes
  const read = sizeIn(signature) || 0
  return read <= bytes ? bytes - read : bytes
}

export interface FileStat {
  /** Changes whenever the file's content may have. It begins with the size. */
  signature: string
  /** These two are the same for every path to one file. The inode is 0 where the system does not say. */
  device: number
  inode: number
  bytes: number
  modifiedAt: number
}

/** Undefined for a file that is gone. Throws for one that cannot be reached. */
export function fileStat(path: string, format: Format | undefined): FileStat | undefined {
  const stats = statOrThrow(path)
  if (!stats) return undefined
  // Opening a pipe that bears a transcript's name would never return.
  if (!stats.isFile() && !stats.isDirectory()) throw new Error('not a regular file')
  let signature = signatureOf(stats)
  if (format?.kind === 'snapshot') {
    const others = format.signatureOfOthers?.(path, stats.mtimeMs)
    const companions = (format.companions ?? []).map((suffix) => companionSignature(statOf(path + suffix)))
    signature = [signature, ...(others ? [others] : []), ...companions].join(' ')
  }
  return {
    signature,
    device: stats.dev,
    // Each WSL distribution numbers its own files, and Windows need not tell their devices apart.
    inode: Number.isSafeInteger(stats.ino) && !distributionOf(path) ? stats.ino : 0,
    bytes: stats.size,
    modifiedAt: Math.trunc(stats.mtimeMs),
  }
}

/** The change time also moves when a file is replaced, or made readable again. */
function signatureOf(stats: Stats): string {
  return `${stats.size}:${Math.trunc(stats.ctimeMs * 100)}`
}

/** Uses the modification time, not the change time: run as root, SQLite sets the owner of a log that it only reads. */
function companionSignature(stats: Stats | undefined): string {
  return stats ? `${stats.size}:${Math.trunc(stats.mtimeMs * 100)}` : ''
}

/** In order. A file larger than `maxBytes` has a slice to itself. */
export function inSlices(changes: Change[], maxBytes: number, maxFiles: number): Change[][] {
  const slices: Change[][] = []
  let bytes = 0
  for (const change of changes) {
    const last = slices.at(-1)
    const fits = last && bytes + change.bytes <= maxBytes && last.length < maxFiles
    if (fits) last.push(change)
    else slices.push([change])
    bytes = (fits ? bytes : 0) + change.bytes
  }
  return slices
}
