// Watches a temporary folder as the daemon watches a client's.

import { appendFileSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '../../../model/errors.ts'
import type { Environment } from '../../../system/environment.ts'
import { folderWatch } from '../../../system/tree-folder-watch.ts'
import { failed, type Outcome, passed } from './check.ts'

const WRITE_EVERY_MS = 100
const WRITES = 50

export async function tryWatching({ platform }: Environment, scratch: string): Promise<Outcome> {
  const [top, project] = [join(scratch, 'projects'), join(scratch, 'projects', 'my café')]
  const file = join(project, 'session.jsonl')
  mkdirSync(project, { recursive: true })
  let outcome: Outcome | undefined
  const watch = folderWatch(platform, {
    onChange(path) {
      if (path === file) outcome ??= passed('a write to a file in a subfolder was reported')
    },
    onFailure(error) {
      outcome ??= failed(messageOf(error))
    },
  })
  watch.watchOnly([top, project])
  try {
    // Again and again, since a watch on macOS begins some time after it is asked for.
    for (let writes = 0; writes < WRITES && !outcome; writes++) {
      appendFileSync(file, '{}\n')
      await sleep(WRITE_EVERY_MS)
    }
  } finally {
    watch.watchOnly([])
  }
  return outcome ?? failed(`no write was reported in ${(WRITES * WRITE_EVERY_MS) / 1000} s`)
}
