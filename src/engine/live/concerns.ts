// The concerns of open sessions that no stored row has: those of a running turn, and those that need other sessions.
import type { Activity } from '../../model/activity.ts'
import type { Fragment } from '../../model/merge.ts'
import type { Session } from '../../model/session.ts'
import type { Verdict } from '../../model/state.ts'
import { gravestFirst, SAME_TASK_MS, stalled } from '../../model/work/concerns.ts'
import { looping } from '../../model/work/loops.ts'
import type { Concern } from '../../model/work/work.ts'
import { hasWorktrees } from '../../system/git.ts'
import type { Perch } from '../perch.ts'
import { sessionAt } from '../store/sessions.ts'
import { sessionsSharingWrites } from '../store/shared-writes.ts'

/** In the middle of a turn, a failing check is a part of the work. */
export function concernsInTurn(
  fragments: Fragment[],
  activity: Activity,
  { state, since }: Verdict,
  now: number,
): Concern[] {
  // Hooks count beside the records, which may be behind. A subagent that has replied repeats nothing any more.
  const running = fragments.filter(({ summary }) => summary.activity.turn === 'running' && !summary.activity.mayBeOver)
  const loop = looping(
    running.flatMap(({ summary }) => summary.work ?? []),
    activity.beganAt,
  )
  // `since` is later than the records when the user has only just allowed a call.
  const activeAt = Math.max(since, activity.lastEventAt, ...fragments.map(({ summary }) => summary.updatedAt))
  return gravestFirst([loop, state === 'working' ? stalled(activity, activeAt, now) : undefined])
}

interface Open {
  session: Session
  key: number | undefined
  activity: Activity
  fragments: Fragment[]
}

/** Of each session's present task. Most polls end at one query for each session that has done any work. */
export async function addCollisions(perch: Perch, open: Open[]): Promise<void> {
  const { store } = perch
  const keys = new Set(open.map(({ key }) => key))
  for (const { session, key, activity, fragments } of open) {
    if (key === undefined || !fragments.some(({ summary }) => summary.work)) continue
    const since = activity.beganAt - SAME_TASK_MS
    const others = sessionsSharingWrites(store, key, since)
    if (others.length === 0) continue
    const { collisionsOf } = await import('../sessions/collisions.ts')
    const collisions = store.read(() => {
      const row = sessionAt(store, key)
      return row ? collisionsOf(perch, row, others, keys, since) : []
    })
    session.concerns = gravestFirst([...session.concerns, ...collisions])
  }
  await addMergeRisks(perch, open)
}

async function addMergeRisks(perch: Perch, open: Open[]): Promise<void> {
  const writers = open.filter(
    ({ session: { projectPath, worktree }, fragments }) =>
      projectPath && fragments.some(({ summary }) => summary.work) && (worktree || hasWorktrees(projectPath)),
  )
  if (writers.length === 0) return
  const { mergeRisksOf } = await import('../sessions/merge-risks.ts')
  const keysOf = (some: Open[]): number[] => some.flatMap(({ key }) => key ?? [])
  const risks = await mergeRisksOf(perch, keysOf(writers), keysOf(open))
  for (const { session, key = 0 } of writers) session.concerns = [...session.concerns, ...(risks.get(key) ?? [])]
}
