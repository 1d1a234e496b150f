// The flat plan, put together for drawing.
import { type ComponentNode, LIVE_MS, type Model, type Run, type TaskNode } from '../model/model.ts'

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
