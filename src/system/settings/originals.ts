// The backup of each settings file, taken before perch changes it, and what perch had to create for it.
import { createHash } from 'node:crypto'
import { mkdirSync, readFileSync, rmdirSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { string } from '../../model/json.ts'
import { dataFolder, type Environment } from '../environment.ts'
import { lister, readObject, statOf } from '../files.ts'
import { targetOf } from '../user-file.ts'
import type { Original } from './hook-entries.ts'

const backupsFolder = (env: Environment): string => join(dataFolder(env), 'backups')

export function backupPath(env: Environment, file: string): string {
  const key = createHash('sha256').update(targetOf(file)).digest('hex').slice(0, 12)
  return join(backupsFolder(env), key, basename(targetOf(file)))
}

const receiptPath = (env: Environment, file: string): string => join(dirname(backupPath(env, file)), 'receipt')

/** Undefined when this data folder has no record of the file. */
export function originalOf(env: Environment, file: string): Original | undefined {
  const receipt = readObject(receiptPath(env, file))
  if (receipt?.existed === false) return { text: undefined }
  const backup = backupPath(env, file)
  return receipt && statOf(backup) ? { text: readFileSync(backup, 'utf8') } : undefined
}

/** Every file that hooks were ever installed in. */
export function backedUpFiles(env: Environment): string[] {
  return lister()(backupsFolder(env))
    .flatMap(({ path }) => string(readObject(join(path, 'receipt'))?.file) ?? [])
    .sort()
}

export function keepOriginal(env: Environment, file: string, { text }: Original): void {
  const backup = backupPath(env, file)
  mkdirSync(dirname(backup), { recursive: true, mode: 0o700 })
  if (text !== undefined) save(backup, text)
  const newFolders = statOf(file) ? newFoldersOf(env, file) : missingFolders(dirname(targetOf(file)))
  save(receiptPath(env, file), JSON.stringify({ file, existed: text !== undefined, newFolders }))
}

/** Removes the folders that were made for a file, unless something else has moved in. */
export function removeNewFolders(env: Environment, file: string): void {
  try {
    for (const folder of newFoldersOf(env, file)) rmdirSync(folder)
  } catch {}
}

function newFoldersOf(env: Environment, file: string): string[] {
  const folders = readObject(receiptPath(env, file))?.newFolders
  return Array.isArray(folders) ? folders.map(String) : []
}

function missingFolders(folder: string): string[] {
  return statOf(folder) ? [] : [folder, ...missingFolders(dirname(folder))]
}

function save(path: string, text: string): void {
  writeFileAtomic.sync(path, text, { mode: 0o600 })
}
