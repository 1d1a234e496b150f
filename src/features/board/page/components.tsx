// The progress of tasks, and whether a component is being written to.
import { LIVE_MS } from '../types.ts'
import { type Stage, stageOf, type Task } from './branches.ts'

export function countAt(stage: Stage, tasks: Task[]): number {
  return tasks.filter((task) => stageOf(task) === stage).length
}

export function isLive(at: number | null | undefined, now: number): boolean {
  return !!at && now - at < LIVE_MS
}

export const STATUS_WORDS = { done: 'Done', active: 'In progress', blocked: 'Blocked', pending: 'To do' }

const STAGES: Stage[] = ['done', 'unmerged', 'active', 'blocked', 'pending']
/** Past this many tasks, those in one state share a segment. */
const MOST_SEGMENTS = 12

export function Progress({ tasks }: { tasks: Task[] }) {
  const groups = STAGES.map((stage) => tasks.filter((task) => stageOf(task) === stage))
  const segments = tasks.length > MOST_SEGMENTS ? groups : groups.flat().map((task) => [task])
  return (
    <span class="progress">
      {segments.map(
        ([task, ...more]) =>
          task && <i key={task.id} class={`tone-${stageOf(task)}`} style={{ flexGrow: 1 + more.length }} />,
      )}
    </span>
  )
}
