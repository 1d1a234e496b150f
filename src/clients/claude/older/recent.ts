// What the first and last bytes of recent transcripts show. Presence has no time to read them whole.
import { join } from 'node:path'
import { parseObject, string, time } from '../../../model/json.ts'
import { lister, readEnd, statOf } from '../../../system/files.ts'

const END_BYTES = 16 * 1024
const EXIT = /<command-name>\/(?:exit|quit)<[^\n]*\n[^\n]*\n$/

export interface RecentFile {
  path: string
  /** The file's name: a session's id, or `agent-` and an agent's. */
  name: string
  /** The session that its rows name. */
  session: string | undefined
  bornAt: number
  changedAt: number
  hasConversation: boolean
  beganWithClear: boolean
  endsWithExit: boolean
}

/** Oldest first. */
export function filesChangedSince(folder: string, since: number): RecentFile[] {
  return lister()(folder)
    .flatMap(({ name, path }): RecentFile[] => {
      const stats = name.endsWith('.jsonl') ? statOf(path) : undefined
      if (!stats?.isFile() || stats.mtimeMs < since) return []
      const [head, tail] = [readEnd(path, 'head', END_BYTES), readEnd(path, 'tail', END_BYTES)]
      const firstRowAt = time(/"uuid":"[^"]+","timestamp":"([^"]+)"/.exec(head)?.[1])
      return [
        {
          path,
          name: name.slice(0, -'.jsonl'.length),
          session: /"sessionId":"([^"]+)"/.exec(head)?.[1],
          // Not every file system knows when a file was made.
          bornAt: Math.min(stats.birthtimeMs || stats.mtimeMs, stats.mtimeMs, firstRowAt ?? stats.mtimeMs),
          changedAt: stats.mtimeMs,
          hasConversation: (head + tail).includes('"parentUuid"'),
          beganWithClear: head.includes('"content":"<command-name>/clear<'),
          endsWithExit: EXIT.test(tail),
        },
      ]
    })
    .sort((a, b) => a.bornAt - b.bornAt)
}

export interface Typed {
  text: string
  at: number
}

/** The last thing typed in each recent session. Commands appear here at once, and in a transcript only when done. */
export function lastTyped(root: string): Map<string, Typed> {
  const lines = readEnd(join(root, 'history.jsonl'), 'tail', END_BYTES).split('\n')
  return new Map(
    lines.flatMap((line): [string, Typed][] => {
      const entry = parseObject(line)
      const [session, text, at] = [string(entry?.sessionId), string(entry?.display), time(entry?.timestamp)]
      return session && text && at ? [[session, { text, at }]] : []
    }),
  )
}
