// V8's bytecode of the bundle's files, made on this machine and kept in the data folder.
// V8 checks little, and crashes on bytecode that is damaged or from another build of Node. So an entry begins
// with all that the bytecode depends on, and ends with its checksum. Any failure means compiling as usual.
import {
  closeSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { Script } from 'node:vm'
import { crc32 } from 'node:zlib'
import { dataFolder } from '../../system/environment.ts'

declare const PERCH_BUILD: string

interface Cache {
  /** One for each build and Node, so that two in use do not overwrite each other's entries. */
  folder: string
  runtime: string
}

const FOLDERS_KEPT = 4
const CHECKSUM_BYTES = 4
const WRITABLE_BY_OTHERS = 0o022

/** Gives the function that compiles a file, with the entries of `command`. Without `isWriting`, it adds none. */
export function openCodeCache(command: string, isWriting: boolean): (source: string, filename: string) => Script {
  const cache = attempt(findCache)
  const writes: (() => void)[] = []
  // At the end, when V8 has compiled the functions that the command uses. Most of the readers' are not among them.
  if (cache && isWriting) process.once('exit', () => writes.forEach(attempt))
  return (source, filename) => {
    if (!cache) return new Script(source, { filename })
    const file = join(cache.folder, `${basename(filename)}.${command}.v8`)
    const header = Buffer.from(`${cache.runtime}\0${source}\0`, 'latin1')
    const cachedData = attempt(() => readEntry(file, header))
    const script = new Script(source, { filename, ...(cachedData && { cachedData }) })
    if (!cachedData) writes.push(() => writeEntry(file, header, script.createCachedData()))
    if (script.cachedDataRejected && isWriting) attempt(() => rmSync(file))
    return script
  }
}

function findCache(): Cache | undefined {
  const { platform, arch, version, versions, execPath, execArgv, env: variables } = process
  const home = variables[platform === 'win32' ? 'USERPROFILE' : 'HOME']
  // Node has crc32 from 20.15.
  if (!home || !crc32) return undefined
  const data = dataFolder({ home, platform, variables })
  const { ino, size, ctimeMs } = statSync(execPath)
  // Then the file may not be the program that is running.
  const isNodeReplaced = ctimeMs > Date.now() - process.uptime() * 1000
  // Under sudo, it would leave files in another user's folder that they could not remove.
  if (isNodeReplaced || !isOwn(statSync(data))) return undefined
  return {
    folder: join(data, 'code-cache', [PERCH_BUILD, version, arch, ino].join('-')),
    runtime: JSON.stringify([platform, arch, versions, execPath, ino, size, ctimeMs, execArgv, variables.NODE_OPTIONS]),
  }
}

/** Windows has no such owners or modes, and keeps a user's folders private. */
function isOwn(stats: Stats): boolean {
  const isShared = stats.isFile() && (stats.mode & WRITABLE_BY_OTHERS) !== 0
  return !process.getuid || (stats.uid === process.getuid() && !isShared)
}

function readEntry(file: string, header: Buffer): Buffer | undefined {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return undefined
  const descriptor = openSync(file, 'r')
  try {
    if (!isOwn(fstatSync(descriptor))) return undefined
    const entry = readFileSync(descriptor)
    if (!header.equals(entry.subarray(0, header.length))) return undefined
    const bytecode = entry.subarray(header.length, -CHECKSUM_BYTES)
    return checksumOf(bytecode).equals(entry.subarray(-CHECKSUM_BYTES)) ? bytecode : undefined
  } finally {
    closeSync(descriptor)
  }
}

function writeEntry(file: string, header: Buffer, bytecode: Buffer): void {
  if (mkdirSync(dirname(file), { recursive: true, mode: 0o700 })) removeOldest(dirname(dirname(file)))
  const partial = `${file}.${process.pid}`
  const descriptor = openSync(partial, 'wx', 0o600)
  try {
    writeFileSync(descriptor, Buffer.concat([header, bytecode, checksumOf(bytecode)]))
    renameSync(partial, file)
  } finally {
    closeSync(descriptor)
    rmSync(partial, { force: true })
  }
}

function removeOldest(root: string): void {
  const folders = readdirSync(root).map((name) => join(root, name))
  folders.sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs)
  for (const folder of folders.slice(FOLDERS_KEPT)) rmSync(folder, { recursive: true, force: true })
}

function checksumOf(bytes: Buffer): Buffer {
  const checksum = Buffer.alloc(CHECKSUM_BYTES)
  checksum.writeUInt32BE(crc32(bytes))
  return checksum
}

function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work()
  } catch {
    return undefined
  }
}
