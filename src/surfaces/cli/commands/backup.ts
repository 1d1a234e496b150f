import { join } from 'node:path'
import { askDaemon } from '../../../daemon/ask.ts'
import { restoreBackup } from '../../../engine/actions/backup.ts'
import { openPerch } from '../../../engine/perch.ts'
import { rememberBackup } from '../../../engine/store/backups.ts'
import { copyDatabase } from '../../../engine/store/open.ts'
import { verify } from '../../../engine/store/repair.ts'
import { storeFile } from '../../../engine/store/store.ts'
import { Failure, messageOf, UsageError } from '../../../model/errors.ts'
import { inertLine, plural } from '../../../model/text.ts'
import { clockOf, dayOf } from '../../../model/when.ts'
import { expandPath } from '../../../system/environment.ts'
import { isFolder, statOf } from '../../../system/files.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { print, printJson, warn } from '../../../ui/terminal/output.ts'
import { refresh } from '../../../ui/terminal/progress.ts'

export function run(input: Input): Promise<undefined> {
  return input.has('restore') ? restore(input) : backUp(input)
}

async function restore({ env, words: [named], has }: Input): Promise<undefined> {
  if (!named) throw new UsageError('--restore needs the file of a backup. Usage: perch backup --restore FILE')
  const perch = openPerch(env)
  const path = expandPath(env, named)
  await refresh(perch)
  const restored = await restoreBackup(perch, path)
  await askDaemon(env, 'refresh', {})
  await refresh(perch)
  if (has('json')) return void printJson({ path, ...restored })
  const { sessions, added, extended, forgotten } = restored
  const news = `${added} ${added === 1 ? 'was' : 'were'} new here, and ${extended} had more than perch had`
  print([`Checked ${inertLine(path)}. Of its ${plural(sessions, 'session')}, ${news}.`])
  if (forgotten.length === 0) return
  warn(
    `left out, as forgotten: ${forgotten.join(', ')}. To have one back, \`perch forget --undo ID\` and restore again.`,
  )
}

async function backUp({ env, words: [named], has }: Input): Promise<undefined> {
  const perch = openPerch(env)
  const { folder } = perch.store
  const place = named === undefined ? join(folder, 'backups') : expandPath(env, named)
  const namesFolder = named === undefined || /[/\\]$/.test(named) || isFolder(place)
  const path = namesFolder ? freeName(place, perch.now()) : place
  if (statOf(path)) throw new Failure(`${path} exists, and is left as it is. Name another file.`)
  await refresh(perch)
  verify(perch.store)
  try {
    copyDatabase(storeFile(folder), path)
  } catch (error) {
    throw new Failure(`cannot write ${path}: ${messageOf(error)}`)
  }
  rememberBackup(perch.store, path)
  if (has('json')) printJson({ path, bytes: statOf(path)?.size })
  else print([inertLine(path)])
}

function freeName(folder: string, now: number): string {
  for (let count = 1; ; count++) {
    const path = join(folder, `perch-${dayOf(now)}-${clockOf(now).replace(':', '')}${count > 1 ? `-${count}` : ''}.db`)
    if (!statOf(path)) return path
  }
}
