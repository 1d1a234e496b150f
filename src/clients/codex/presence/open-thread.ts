// A thread that some process has loaded, and the little that presence needs from its rollout.
import { basename, join } from 'node:path'
import { object, parseObject, string } from '../../../model/json.ts'
import { lister, readEnd, statOf } from '../../../system/files.ts'
import { isHeadless } from '../apps.ts'
import { createdAt, isGuardian, isHelper, parentOf } from '../thread.ts'

export type Status = 'idle' | 'failed' | 'working' | 'permission' | 'question'

export interface Thread {
  id: string
  /** The process that runs it. */
  host: number
  loadedAt: number
  /** Older versions take no locks. */
  isLocked?: boolean
  cwd?: string | undefined
  name?: string | undefined
  /** Set on a subagent. */
  parent?: string | undefined
  /** Codex runs it for itself or for another thread, so it is no session. */
  isHelper?: boolean
  /** It approves its parent's calls in the user's place. */
  isGuardian?: boolean
  /** A script began it. One that an app's command runs inherits that app's `originator`. */
  isHeadless?: boolean
  /** The kind of client that began it. */
  originator?: string | undefined
  /** There is none before the first prompt. */
  rollout?: string | undefined
  /** As the daemon reports it. */
  status?: Status | undefined
}

/** Tools that start a process or finish at once, unless they wait for approval. */
export const PROMPT_TOOLS = /^(exec_command|shell|shell_command|local_shell|apply_patch|request_permissions)$/

const DAY_MS = 86_400_000
const WINDOW_BYTES = 128 * 1024

/** Looks only in the folder of the day that the id names, and its neighbours: that day is a local one. */
export function findRollout(root: string, id: string): string | undefined {
  const paths = [0, -DAY_MS, DAY_MS].flatMap((shift) => {
    const day = new Date((createdAt(id) ?? 0) + shift).toISOString().slice(0, 10).split('-')
    return lister()(join(root, 'sessions', ...day)).map(({ path }) => path)
  })
  return latestRollout(paths, id)
}

/** Each rewind begins a file whose name has a further id, which sorts by its time. */
export function latestRollout(paths: string[], id: string): string | undefined {
  const endOf = (path: string): string => path.slice(path.lastIndexOf(id))
  const own = paths.filter(
    (path) => path.endsWith(`-${id}.jsonl`) || (path.includes(`-${id}_`) && path.endsWith('.jsonl')),
  )
  return own.sort((a, b) => (endOf(a) < endOf(b) ? -1 : 1)).at(-1)
}

/** A rollout that exists, spelled as a walk of `root` would spell it: other programs resolve symlinks. */
export function underRoot(root: string, rollout: string): string | undefined {
  const name = basename(rollout)
  const day = name.split(/[-T]/).slice(1, 4)
  return [join(root, 'sessions', ...day, name), rollout].find((path) => statOf(path))
}

export function headerOf(rollout: string | undefined): Partial<Thread> {
  if (!rollout) return {}
  const header = object(parseObject(readEnd(rollout, 'head', WINDOW_BYTES).split('\n', 1)[0])?.payload)
  return {
    rollout,
    parent: parentOf(header),
    isHelper: isHelper(header.source, header.thread_source),
    isGuardian: isGuardian(header),
    isHeadless: isHeadless(header.source, header.originator),
    cwd: string(header.cwd),
    originator: string(header.originator),
  }
}

export function endsMidTurn(rollout: string): boolean {
  const end = readEnd(rollout, 'tail', WINDOW_BYTES)
  const last = (type: string): number => end.lastIndexOf(`"type":"${type}"`)
  const isLongTurn = (statOf(rollout)?.size ?? 0) >= WINDOW_BYTES
  const endedAt = Math.max(last('task_complete'), last('turn_aborted'))
  return last('task_started') > endedAt || (endedAt < 0 && isLongTurn)
}
