// Changes a file that belongs to the user, and that other programs may be writing at the same moment.

import { randomUUID } from 'node:crypto'
import * as fs from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { Failure, parsingMessageOf } from '../model/errors.ts'
import { LIMITS } from '../model/limits.ts'
import { isMissing, statOf } from './files.ts'
import { checkMount } from './mounts/guard.ts'

const ATTEMPTS = 8
const SETTLE_MS = 50

/** Undefined stands for no file. */
export type Content = Buffer | undefined

export interface Edit {
  path: string
  /** May be asked several times. Throws, with the cause, to refuse the file. */
  change(before: Content): Content
  /** Runs before the file is touched. */
  prepare?(before: Content): void
}

export type EditResult = 'created' | 'updated' | 'removed' | 'unchanged'

/** Makes every edit, or none when one of the files cannot take its edit. */
export async function editFiles(edits: Edit[], onceChecked?: () => void): Promise<EditResult[]> {
  for (const edit of edits) await attempt(edit, () => true)
  onceChecked?.()
  const outcomes: EditResult[] = []
  for (const edit of edits) {
    const write = (target: string, before: Content, after: Content): boolean => {
      edit.prepare?.(before)
      return replace(target, before, after)
    }
    outcomes.push(await attempt(edit, write))
  }
  return outcomes
}

export function readUserFile(path: string): Content {
  checkMount(path)
  try {
    const stats = fs.statSync(path)
    if (!stats.isFile()) throw new Error('it is not a file')
    if (stats.size > LIMITS.userFileBytes) throw new Error(`it is over ${LIMITS.userFileBytes / 2 ** 20} MiB`)
    return fs.readFileSync(path)
  } catch (error) {
    if (isMissing(error)) return undefined
    throw error
  }
}

async function attempt({ path, change }: Edit, write: typeof replace): Promise<EditResult> {
  const hasChanged = async (before: Content): Promise<boolean> => {
    await pause(SETTLE_MS)
    return !isSame(before, readUserFile(path))
  }
  try {
    for (let tries = 0; tries < ATTEMPTS; tries++) {
      const before = readUserFile(path)
      // A file that is empty, or is refused, may have been caught half written.
      if (before?.length === 0 && (await hasChanged(before))) continue
      let after: Content
      try {
        after = change(before)
      } catch (error) {
        if (await hasChanged(before)) continue
        throw error
      }
      if (isSame(before, after)) return 'unchanged'
      const target = targetOf(path)
      // perch would refuse to read a larger file, and so could not undo the change.
      if (after && Buffer.byteLength(after) > LIMITS.userFileBytes) throw new Error('it would grow past the limit')
      checkWritable(target)
      if (write(target, before, after)) return before ? (after ? 'updated' : 'removed') : 'created'
      await pause(SETTLE_MS)
    }
    throw new Error('another program keeps changing it')
  } catch (error) {
    throw new Failure(`${path} was left as it is: ${parsingMessageOf(error)}`)
  }
}

const isSame = (a: Content, b: Content): boolean => (a && b ? a.equals(b) : a === b)

/** Where the bytes are, or will be: a symlink may point at a file that does not exist yet. */
export function targetOf(path: string): string {
  if (statOf(path) || path === dirname(path)) return fs.realpathSync(path)
  const folder = targetOf(dirname(path))
  const named = join(folder, basename(path))
  const isLink = fs.lstatSync(named, { throwIfNoEntry: false })?.isSymbolicLink()
  return isLink ? targetOf(resolve(folder, fs.readlinkSync(named))) : named
}

/** A rename would replace even a read-only file, so the file's own mode is checked too. */
function checkWritable(target: string): void {
  let folder = dirname(target)
  while (!statOf(folder)) folder = dirname(folder)
  for (const path of statOf(target) ? [target, folder] : [folder]) fs.accessSync(path, fs.constants.W_OK)
}

/** False when the file no longer holds `before`. That is checked last, after the slow steps. */
function replace(target: string, before: Content, after: Content): boolean {
  const stats = statOf(target)
  const temporary = join(dirname(target), `.perch-${randomUUID()}.tmp`)
  try {
    if (after) writeTemporary(temporary, after, stats)
    if (!isSame(before, readUserFile(target))) return false
    if (!after) fs.rmSync(target)
    // A rename would separate the file from its other hard links.
    else if (stats && stats.nlink > 1) fs.writeFileSync(target, after)
    else fs.renameSync(temporary, target)
    return true
  } finally {
    fs.rmSync(temporary, { force: true })
  }
}

function writeTemporary(temporary: string, content: Buffer, like: fs.Stats | undefined): void {
  fs.mkdirSync(dirname(temporary), { recursive: true })
  fs.writeFileSync(temporary, content, { flag: 'wx', mode: like ? 0o600 : 0o666, flush: true })
  if (!like) return
  if (process.getuid?.() === 0) fs.chownSync(temporary, like.uid, like.gid)
  fs.chmodSync(temporary, like.mode)
}
