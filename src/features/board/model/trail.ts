// One session's way through a repository, and the run card that it makes.
import { LIMITS } from '../../../model/limits.ts'
import type { Run } from '../types.ts'
import type { Logged } from './logged.ts'
import type { Progress } from './posted.ts'

export interface Trail extends Pick<Run, 'id' | 'agent' | 'cwd' | 'startedAt' | 'path'> {
  /** When it last wrote each file, oldest first. */
  writes: [file: string, at: number][]
  /** The calls seen to finish. */
  tools: number
  posted?: Progress
  logged?: Logged
}

/** Hooks say nothing when a session is killed, so one known only by them is taken for ended after this long. */
const SILENCE_MS = 15 * 60_000

export function runOf(trail: Trail, now: number): Run {
  const { id, agent, cwd, startedAt, path, posted, logged } = trail
  const progress = progressOf(trail)
  const isSilent = !isOpenByLog(trail) && progress.state !== 'ended' && now - progress.lastEventAt > SILENCE_MS
  const wasBusy = progress.state === 'working' || progress.state === 'waiting'
  const componentId = path.at(-1)?.c ?? null
  return {
    ...{ id, agent, provider: agent, client: logged?.client ?? agent, cwd, startedAt, componentId, path },
    ...{
      title: logged?.title ?? null,
      resume: logged?.resume ?? null,
      unseen: progress.state === 'idle' && logged?.unseen === true,
    },
    source: [posted && 'hook', logged && `${logged.client}-log`].filter(Boolean).join('+'),
    ...progress,
    ...(isSilent && {
      state: 'ended',
      detail: wasBusy ? 'unfinished' : progress.detail,
      currentTool: null,
      asks: null,
    }),
    ended: isSilent || !wasBusy,
    status: isSilent && wasBusy ? 'unknown' : statusOf(progress),
    evidence: {
      lifecycle: 'reported',
      todos: progress.todosUpdatedAt === null ? 'unknown' : 'reported',
      tools: progress.currentTool || progress.recentTools.length > 0 ? 'observed' : 'unknown',
      component: componentId === null ? 'unknown' : 'inferred',
    },
  }
}

function isOpenByLog({ logged }: Trail): boolean {
  return logged !== undefined && logged.state !== 'ended'
}

/** The later witness speaks: a hook comes a moment before the client's files say the same, but Esc fires none. */
function progressOf(trail: Trail): Progress {
  const { posted, logged } = trail
  if (!posted || !logged) return (posted ?? logged) as Progress
  if (posted.lastEventAt < Math.max(logged.lastEventAt, logged.since)) return logged
  const known = new Set(logged.recentTools.map(({ callId }) => callId))
  const newer = posted.recentTools.filter(({ callId, at }) => at > logged.lastEventAt && !known.has(callId))
  const { todos, todosUpdatedAt } = (posted.todosUpdatedAt ?? 0) > (logged.todosUpdatedAt ?? 0) ? posted : logged
  const { state, detail, since, asks } = logged.state === 'waiting' && posted.currentTool ? logged : posted
  return {
    ...{ state, detail, since: state === logged.state ? logged.since : since, asks, todos, todosUpdatedAt },
    lastEventAt: posted.lastEventAt,
    currentTool: posted.currentTool,
    recentTools: [...newer, ...logged.recentTools].slice(0, LIMITS.recentTools),
    subagents: posted.subagents.length > logged.subagents.length ? posted.subagents : logged.subagents,
  }
}

function statusOf({ state, detail }: Progress): Run['status'] {
  if (state === 'working' || state === 'waiting') return 'active'
  return detail === 'interrupted' ? detail : state
}
