// Replaces a damaged database with what can be saved of it. The damaged one is kept as it was found.

import { copyFileSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { dayOf } from '../../model/time.ts'
import { releaseClosedDatabases } from '../../system/closed-databases.ts'
import { statOf } from '../../system/files.ts'
import { unpack } from './chunks.ts'
import { damage, explained, isDamage } from './failures.ts'
import { summaryFrom } from './fragments.ts'
import { takeLock } from './lock.ts'
import { salvage } from './salvage.ts'
import type { Tables } from './store.ts'
import { decoded, repairFolder, Store, storeFile } from './store.ts'

/** Gives the folder where the damaged one is kept, or nothing if another process has repaired it meanwhile. */
export async function repair(folder: string, tables: readonly Tables[]): Promise<string | undefined> {
  const release = await takeLock(folder, 'repair')
  try {
    return statOf(repairFolder(folder)) || !isSound(folder, tables) ? await replace(folder, tables) : undefined
  } catch (error) {
    throw explained(error, folder)
  } finally {
    release()
  }
}

/** Reads the whole store, and throws if any of it is damaged. */
export function verify(store: Store): void {
  const verdict = store.value<string>('PRAGMA integrity_check(1)')
  if (verdict !== 'ok') throw damage(verdict)
  for (const { body } of store.each<{ body: Uint8Array }>('SELECT body FROM bodies')) unpack(body)
  for (const { summary } of store.each<{ summary: string }>('SELECT summary FROM parts')) summaryFrom(summary)
  for (const { cursor } of store.each<{ cursor: string }>('SELECT cursor FROM sources')) {
    decoded(() => JSON.parse(cursor))
  }
}

function isSound(folder: string, tables: readonly Tables[]): boolean {
  try {
    const store = new Store(folder, tables)
    verify(store)
    store.close()
    return true
  } catch (error) {
    if (isDamage(error)) return false
    throw error
  }
}

async function letGoOfFiles(folder: string): Promise<void> {
  Store.closeAll(folder)
  await releaseClosedDatabases()
}

/** Until its last step the damaged database is still in place, so a repair that is cut short begins again. */
async function replace(folder: string, tables: readonly Tables[]): Promise<string> {
  await letGoOfFiles(folder)
  const [file, work] = [storeFile(folder), repairFolder(folder)]
  const [copy, kept, fresh] = ['copy', 'kept', 'fresh'].map((name) => join(work, name)) as [string, string, string]
  for (const each of [copy, kept, fresh]) {
    rmSync(each, { recursive: true, force: true })
    mkdirSync(each, { recursive: true, mode: 0o700 })
  }
  for (const suffix of ['', '-wal'].filter((each) => statOf(file + each))) {
    for (const each of [copy, kept]) copyFileSync(file + suffix, storeFile(each) + suffix)
  }
  salvage(storeFile(copy), fresh, tables)
  await letGoOfFiles(folder)

  const aside = mkdtempSync(join(folder, `damaged-${dayOf(Date.now())}-`))
  for (const suffix of ['', '-wal'].filter((each) => statOf(storeFile(kept) + each))) {
    renameSync(storeFile(kept) + suffix, storeFile(aside) + suffix)
  }
  for (const suffix of ['-wal', '-shm']) rmSync(file + suffix, { force: true })
  renameSync(storeFile(fresh), file)
  rmSync(work, { recursive: true })
  return aside
}
