// How each session's last run ended. Ctrl-C and a closed terminal leave exactly the same behind.

import { join } from 'node:path'
import type { Ending } from '../../model/events.ts'
import { string, time } from '../../model/json.ts'
import { lister, readEnd, readObject, statOf } from '../../system/files.ts'
import type { Endings } from '../client.ts'
import { isEmbedded } from './entrypoints.ts'
import { lastTyped } from './older/recent.ts'
import { closingTime } from './status-file.ts'

const LEAVES = /^\/(?:exit|quit|clear|new|reset)\b/
/** Leaving a worktree asks a question first. */
const LEAVING_MS = 30_000
/** Bookkeeping that follows the last row of conversation can be long. */
const TAIL_BYTES = 256 * 1024

interface Run {
  at: number
  entrypoint: string | undefined
}

export const endings: Endings = (root, sessions) => {
  const [leftOver, typed] = [leftOverStatus(root), lastTyped(root)]
  const found = new Map<string, Ending>()
  for (const { id, source } of sessions) {
    const [killed, closedAt, last] = [leftOver.get(id), source ? closingTime(source) : 0, typed.get(id)]
    const aliveAt = killed?.at ?? 0
    const run = aliveAt > closedAt ? killed : source ? recordedRun(source) : undefined
    if (run && isEmbedded(run.entrypoint)) {
      found.set(id, { how: 'embedded', at: run.at })
    } else if (last && LEAVES.test(last.text) && last.at > aliveAt && closedAt < last.at + LEAVING_MS) {
      found.set(id, { how: 'quit', at: last.at })
    } else if (aliveAt > closedAt) found.set(id, { how: 'killed', at: aliveAt })
    else if (closedAt) found.set(id, { how: 'closed', at: closedAt })
  }
  return found
}

function recordedRun(transcript: string): Run {
  const entrypoint = [...readEnd(transcript, 'tail', TAIL_BYTES).matchAll(/"entrypoint":"([\w-]+)"/g)].at(-1)?.[1]
  return { at: Math.floor(statOf(transcript)?.mtimeMs ?? 0), entrypoint }
}

/** When each session's status was last written. The sessions in question are not open, so a file of theirs is stale. */
function leftOverStatus(root: string): Map<string, Run> {
  const files = lister()(join(root, 'sessions')).flatMap(({ name, path }): [string, Run][] => {
    const record = /^\d+\.json$/.test(name) ? readObject(path) : undefined
    const [id, at] = [string(record?.sessionId), time(record?.statusUpdatedAt) ?? time(record?.startedAt)]
    return id && at && record?.kind !== 'bg' ? [[id, { at, entrypoint: string(record?.entrypoint) }]] : []
  })
  return new Map(files.sort((a, b) => a[1].at - b[1].at))
}
