// How each session's last run ended. Ctrl-C and a closed terminal leave exactly the same behind.

import { join } from 'node:path'
import type { Ending } from '../../model/events.ts'
import { string, time } from '../../model/json.ts'
import { lister, readObject } from '../../system/files.ts'
import type { Endings } from '../client.ts'
import { lastTyped } from './older/recent.ts'
import { closingTime } from './status-file.ts'

const LEAVES = /^\/(?:exit|quit|clear|new|reset)\b/
/** Leaving a worktree asks a question first. */
const LEAVING_MS = 30_000

export const endings: Endings = (root, sessions) => {
  const [leftOver, typed] = [leftOverStatus(root), lastTyped(root)]
  const found = new Map<string, Ending>()
  for (const { id, source } of sessions) {
    const [aliveAt = 0, closedAt, last] = [leftOver.get(id), source ? closingTime(source) : 0, typed.get(id)]
    if (last && LEAVES.test(last.text) && last.at > aliveAt && closedAt < last.at + LEAVING_MS) {
      found.set(id, { how: 'quit', at: last.at })
    } else if (aliveAt > closedAt) found.set(id, { how: 'killed', at: aliveAt })
    else if (closedAt) found.set(id, { how: 'closed', at: closedAt })
  }
  return found
}

/** When each session's status was last written. The sessions in question are not open, so a file of theirs is stale. */
function leftOverStatus(root: string): Map<string, number> {
  const files = lister()(join(root, 'sessions')).flatMap(({ name, path }): [string, number][] => {
    const record = /^\d+\.json$/.test(name) ? readObject(path) : undefined
    const [id, at] = [string(record?.sessionId), time(record?.statusUpdatedAt) ?? time(record?.startedAt)]
    return id && at && record?.kind !== 'bg' ? [[id, at]] : []
  })
  return new Map(files.sort((a, b) => a[1] - b[1]))
}
