// The model's flat plan as components with their tasks and runs, and their progress.

import type { TaskNode } from '../types.ts'
import { type ComponentNode, LIVE_MS, type Model, type Run } from '../types.ts'

export interface Component extends ComponentNode {
  tasks: TaskNode[]
  /** The open sessions that last wrote here. */
  runs: Run[]
}

export function tasksOf({ plan }: Model): TaskNode[] {
  return plan.filter((node) => node.level === 'task')
}

/** Of two with one id, the first is drawn; the plan's warnings name the other. */
export function componentsOf(model: Model): Component[] {
  const tasks = tasksOf(model)
  const nodes = model.plan.filter((node) => node.level === 'component')
  return nodes
    .filter((node) => nodes.find(({ id }) => id === node.id) === node)
    .map((node) => ({
      ...node,
      tasks: tasks.filter(({ parent }) => parent === node.id),
      runs: model.runs.filter(({ componentId, state }) => componentId === node.id && state !== 'ended'),
    }))
}

export function doneOf(tasks: TaskNode[]): number {
  return tasks.filter(({ status }) => status === 'done').length
}

export function isLive(at: number | null | undefined, now: number): boolean {
  return !!at && now - at < LIVE_MS
}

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
