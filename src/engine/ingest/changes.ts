// Finds the sources that differ from what the store last read. With nothing new, this is all that a search pays.

import type { Problem } from '../../model/errors.ts'
import type { Environment } from '../../system/environment.ts'
import { lister } from '../../system/files.ts'
import { MountDown } from '../../system/mounts/guard.ts'
import {
  outdatedSources,
  type Signatures,
  type SourceRef,
  sizeIn,
  sourceRefAt,
  storedSignatures,
  storedSource,
} from '../store/sources.ts'
import type { Store } from '../store/store.ts'
import { type FileSignature, fileSignature } from './file-signature.ts'
import { formatOf, READER_VERSIONS, type Root, sourcesOf, withNoteTakers } from './roots.ts'

export interface Change {
  source: SourceRef
  /** About how much there is to read. */
  bytes: number
}

export function totalBytes(changes: Change[]): number {
  return changes.reduce((sum, { bytes }) => sum + bytes, 0)
}

const OUT_OF_REACH: FileSignature = { stamp: '', device: 0, inode: 0, bytes: 0, modifiedAt: 0 }

export function allChanges(
  store: Store,
  roots: Root[],
  env: Environment,
  report: (problem: Problem) => void,
): Change[] {
  const all = withNoteTakers(roots, env)
  const clients = new Set(all.map(({ client }) => client))
  const stamps = storedSignatures(store)
  const list = lister(report)
  return [...clients].flatMap((client) => {
    const listed: SourceRef[] = []
    for (const root of all.filter((each) => each.client === client)) {
      for (const { path, format } of sourcesOf(root, list, env, report)) {
        listed.push({ client: client.name, root: root.path, path, format })
      }
    }
    return changesOf(store, client.name, listed, stamps.get(client.name) ?? new Map())
  })
}

/** `unmet` is emptied as its files are met. Known paths go first, so that a file with two keeps the one it has. */
function changesOf(store: Store, client: string, listed: SourceRef[], unmet: Signatures): Change[] {
  const changes: Change[] = []
  const seen = new Map<number, Set<number>>()
  const isSeen = ({ device, inode }: FileSignature): boolean => {
    const inodes = seen.get(device) ?? new Set()
    if (inodes.size === 0) seen.set(device, inodes)
    return inode > 0 && inodes.size === inodes.add(inode).size
  }
  const check = (source: SourceRef, stamp: string | null | undefined): void => {
    const stamped = look(source)
    if (stamped === null || (stamped && isSeen(stamped))) return
    if (stamped?.stamp !== stamp) changes.push({ source, bytes: unreadBytes(source, stamped, stamp) })
  }
  const fresh: SourceRef[] = []
  for (const source of listed) {
    const stamp = unmet.get(source.path)
    if (unmet.delete(source.path)) check(source, stamp)
    else fresh.push(source)
  }
  // No longer listed is not yet gone: its folder may be unreadable, or belong to another shell's override.
  for (const [path, stamp] of unmet) {
    const source = sourceRefAt(store, client, path)
    if (source) check(source, stamp)
  }
  for (const source of fresh) check(source, undefined)
  return changes
}

/** The same for a few named sources, without listing any folder. */
export function changesAmong(store: Store, sources: SourceRef[]): Change[] {
  const distinct = new Map(sources.map((source) => [`${source.client}\n${source.path}`, source]))
  return [...distinct.values()].flatMap((source) => {
    const stamped = look(source)
    if (stamped === null) return []
    const stored = storedSource(store, source)
    const stamp = stored?.gone ? undefined : stored?.stamp
    return stamped?.stamp === stamp ? [] : { source, bytes: unreadBytes(source, stamped, stamp) }
  })
}

/** The files that an older reader read, changed or not. Those that speak of many sessions come last. */
export function outdatedChanges(store: Store): Change[] {
  const isShared = ({ source }: Change): number => Number(formatOf(source)?.shared === true)
  return outdatedSources(store, READER_VERSIONS)
    .flatMap((source) => {
      const stamped = look(source)
      return stamped === null ? [] : { source, bytes: stamped?.bytes ?? 0 }
    })
    .sort((a, b) => isShared(a) - isShared(b))
}

export function outdatedAmong(store: Store, changes: Change[]): Change[] {
  return changes.filter(
    ({ source }) => (storedSource(store, source)?.reader ?? 0) < (READER_VERSIONS[source.client] ?? 0),
  )
}

/** Null while its mount is down: what the store has of it stands. */
function look(source: SourceRef): FileSignature | undefined | null {
  try {
    return fileSignature(source.path, formatOf(source))
  } catch (error) {
    // Reading it records why.
    return error instanceof MountDown ? null : OUT_OF_REACH
  }
}

function unreadBytes(source: SourceRef, stamped: FileSignature | undefined, stamp: string | null | undefined): number {
  const bytes = stamped?.bytes ?? 0
  const format = formatOf(source)
  // A document is read whole whenever it changes. A database, which has a log beside it, is not.
  if (format?.kind === 'snapshot' && !format.companions) return bytes
  const read = sizeIn(stamp) || 0
  return read <= bytes ? bytes - read : bytes
}
