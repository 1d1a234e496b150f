import type { TaskNode } from '../model/model.ts'

export const STATUS_WORDS = { done: 'Done', active: 'In progress', blocked: 'Blocked', pending: 'To do' }

/** Past this many tasks, those in one state share a segment. */
const MOST_SEGMENTS = 12

export function Progress({ tasks }: { tasks: TaskNode[] }) {
  const groups = Object.keys(STATUS_WORDS).map((status) => tasks.filter((task) => task.status === status))
  const segments = tasks.length > MOST_SEGMENTS ? groups : groups.flat().map((task) => [task])
  return (
    <span class="progress">
      {segments.map(
        ([task, ...more]) =>
          task && <i key={task.id} class={`tone-${task.status}`} style={{ flexGrow: 1 + more.length }} />,
      )}
    </span>
  )
}
