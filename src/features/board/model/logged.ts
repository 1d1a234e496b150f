// A run as its client's own files tell it.
import type { Activity, ToolCall } from '../../../model/activity.ts'
import { type Fragment, subagentFragments } from '../../../model/merge.ts'
import type { OpenSession, Session } from '../../../model/session.ts'
import type { Run, RunTool, Subagent } from '../types.ts'
import { type Progress, SUBAGENTS_KEPT } from './posted.ts'

export type Logged = Progress & Pick<Run, 'client' | 'title' | 'unseen' | 'resume'>

export interface SessionSnapshot {
  session: Session & Partial<OpenSession>
  activity: Activity
  fragments: Fragment[]
}

export function loggedRun(
  { session, activity, fragments }: SessionSnapshot,
  before: Logged | undefined,
  shown: (path: string) => string,
  now: number,
): Logged {
  const { client, title, state, detail, resume } = session
  const isBusy = state === 'working' || state === 'waiting'
  const tool = ({ id, name, detail, at }: ToolCall): RunTool => ({ name, detail: shown(detail), at, callId: id })
  const current = activity.openTools.at(-1)
  const closedAt = before?.state === 'ended' ? before.since : now
  const since = session.since ?? Math.max(before ? closedAt : 0, session.updatedAt)
  const hasSameTodos = JSON.stringify(activity.todos) === JSON.stringify(before?.todos ?? [])
  return {
    ...{ client, title, state, detail, resume, since, unseen: session.unseen ?? false, asks: session.asks ?? null },
    lastEventAt: Math.max(activity.lastEventAt, session.updatedAt),
    currentTool: isBusy && current ? tool(current) : null,
    recentTools: activity.recentTools.map((each) => ({
      ...tool(each),
      ...{ at: each.at + each.ms, ms: each.ms },
      ...(each.failed && { error: true }),
    })),
    todos: activity.todos,
    todosUpdatedAt: hasSameTodos ? (before?.todosUpdatedAt ?? null) : activity.lastEventAt,
    subagents: subagentFragments(fragments)
      .slice(-SUBAGENTS_KEPT)
      .map((fragment) => subagentOf(fragment, isBusy)),
  }
}

function subagentOf({ agent, summary }: Fragment, parentIsBusy: boolean): Subagent {
  const ended = !parentIsBusy || summary.activity.turn !== 'running' || summary.activity.mayBeOver
  const name = summary.title ?? summary.firstPrompt?.split('\n', 1)[0]?.slice(0, 90) ?? agent
  return { name, startedAt: summary.startedAt, ended, ...(ended && { endedAt: summary.updatedAt }) }
}
