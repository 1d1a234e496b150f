// Lists, stats and reads other programs' files, without blocking on a dead mount, a pipe or a device.
import {
  closeSync,
  constants,
  type Dirent,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  type Stats,
  statSync,
} from 'node:fs'
import { sep } from 'node:path'
import type { Problem } from '../model/errors.ts'
import { codeOf, messageOf } from '../model/errors.ts'
import type { Json } from '../model/json.ts'
import { LIMITS } from '../model/limits.ts'
import { type JsonDocument, readJson, readJsonDocument } from './json-file.ts'
import { NeedsRoom } from './large-input.ts'
import { checkMount, isMountDown } from './mounts/guard.ts'

export interface Listed {
  name: string
  path: string
  isFolder: boolean
}

/** Lists a folder, following symlinks. A missing folder is empty. */
export type Lister = (folder: string) => Listed[]

/** "Is gone" and "could not be read" are different answers: only the second is a problem. */
export function isMissing(error: unknown): boolean {
  const code = codeOf(error)
  return code === 'ENOENT' || code === 'ENOTDIR'
}

export function lister(report: (problem: Problem) => void = () => {}): Lister {
  return (folder) => {
    try {
      checkMount(folder)
      return readdirSync(folder, { withFileTypes: true }).map((entry) => listed(folder, entry))
    } catch (error) {
      if (!isMissing(error)) report({ path: folder, message: messageOf(error) })
      return []
    }
  }
}

function listed(folder: string, entry: Dirent): Listed {
  // Not `join`: normalising thousands of paths would slow every search.
  const path = folder + sep + entry.name
  // A link to a mount that is down counts as a folder, so that listing it reports the problem.
  return {
    name: entry.name,
    path,
    isFolder: entry.isSymbolicLink() ? isFolder(path) || isMountDown(path) : entry.isDirectory(),
  }
}

/** The files at most `depth` folders below `folder`. The bound also ends a loop of symlinks. */
export function filesBelow(list: Lister, folder: string, depth: number): Listed[] {
  const files: Listed[] = []
  const walk = (inner: string, left: number): void => {
    for (const entry of list(inner)) {
      if (!entry.isFolder) files.push(entry)
      else if (left > 0) walk(entry.path, left - 1)
    }
  }
  walk(folder, depth)
  return files
}

const QUIETLY = { throwIfNoEntry: false }

/** Undefined for a file that is missing. Throws for one that is out of reach. */
export function statOrThrow(path: string): Stats | undefined {
  try {
    checkMount(path, false)
    const stats = lstatSync(path, QUIETLY)
    if (!stats?.isSymbolicLink()) return stats
    checkMount(path)
    return statSync(path, QUIETLY)
  } catch (error) {
    if (isMissing(error)) return undefined
    throw error
  }
}

/** Undefined for a file that is missing or out of reach. */
export function statOf(path: string): Stats | undefined {
  try {
    return statOrThrow(path)
  } catch {
    return undefined
  }
}

/** Differs once any of the files is written, made or removed. */
export function fileSignature(...paths: string[]): string {
  return paths
    .map(statOf)
    .map((stats) => [stats?.ino, stats?.size, stats?.ctimeMs, stats?.mtimeMs])
    .join()
}

export function isFolder(path: string): boolean {
  return statOf(path)?.isDirectory() === true
}

/** Refuses a pipe or a device, where a read might never end. */
function withFile<Result>(path: string, read: (descriptor: number, size: number) => Result): Result {
  checkMount(path)
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK)
  try {
    const stats = fstatSync(descriptor)
    if (!stats.isFile()) throw new Error('not a regular file')
    return read(descriptor, stats.size)
  } finally {
    closeSync(descriptor)
  }
}

function withWholeFile<Result>(path: string, read: (descriptor: number, size: number) => Result): Result {
  return withFile(path, (descriptor, size) => {
    if (size > LIMITS.documentBytes) throw new Error('it is too large to be read as one document')
    return read(descriptor, size)
  })
}

/** A whole file as text. Throws an error that says why it cannot be. */
export function readDocument(path: string): string {
  return withWholeFile(path, (descriptor) => new TextDecoder().decode(readFileSync(descriptor)))
}

/** Undefined for a file that is not a JSON object. Throws for one that cannot be read. */
export function readJsonFile(path: string): Json | undefined {
  return withWholeFile(path, readJson)
}

/** For a file whose bulk is the list under `key`. Throws an error that says why it cannot be read. */
export function withJsonDocument(path: string, key: string, read: (document: JsonDocument) => void): void {
  withWholeFile(path, (descriptor, size) => {
    const document = readJsonDocument(descriptor, size, key)
    if (!document) throw new Error('it is not a whole JSON document')
    read(document)
  })
}

/** Undefined for a file that is missing or out of reach. */
export function readText(path: string): string | undefined {
  try {
    return readDocument(path)
  } catch {
    return undefined
  }
}

/** Undefined for a file that is missing or out of reach. */
export function readBytes(path: string): Buffer | undefined {
  try {
    return withWholeFile(path, (descriptor) => readFileSync(descriptor))
  } catch {
    return undefined
  }
}

export function readObject(path: string): Json | undefined {
  try {
    return readJsonFile(path)
  } catch (error) {
    if (error instanceof NeedsRoom) throw error
    return undefined
  }
}

/** The first or last bytes of a file. Empty for one that is missing or out of reach. */
export function readEnd(path: string, end: 'head' | 'tail', bytes: number): string {
  try {
    return withFile(path, (descriptor, size) => {
      const buffer = Buffer.allocUnsafe(bytes)
      const position = end === 'head' ? 0 : Math.max(0, size - bytes)
      return buffer.toString('utf8', 0, readSync(descriptor, buffer, 0, bytes, position))
    })
  } catch {
    return ''
  }
}
