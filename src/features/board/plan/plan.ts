// What PLAN.md declares. docs/plan.md gives the format.

export type Status = 'pending' | 'active' | 'done' | 'blocked'

export interface PlanNode {
  /** Unique among components and tasks. */
  id: string
  title: string
  status: Status
  tech: string | null
  by: string | null
  from: 'agent' | 'roadmap' | null
  /** Its line in the file, from 1. */
  line: number
}

export type Task = PlanNode

export interface Component extends PlanNode {
  tasks: Task[]
  /** Ids of components that come before it. Like `links`, it holds only ids that exist. */
  needs: string[]
  links: string[]
  /** Paths and globs, relative to the repository. */
  files: string[]
  kind: string | null
  /** Always http or https. */
  url: string | null
}

export interface Warning {
  line: number
  message: string
}

export interface Plan {
  title: string | null
  components: Component[]
  /** Tasks above the first component. */
  looseTasks: Task[]
  decisions: string[]
  warnings: Warning[]
}

/** Those of the placeholder that `perch init` writes. */
export const STARTER_IDS = { component: 'setup', task: 'setup-first' }

export function statusOfTasks(tasks: Task[]): Status {
  if (tasks.some(({ status }) => status === 'blocked')) return 'blocked'
  if (tasks.some(({ status }) => status === 'active')) return 'active'
  return tasks.length > 0 && tasks.every(({ status }) => status === 'done') ? 'done' : 'pending'
}

/** From a file to the ids of the components that claim it, in plan order. */
export type Claims = (file: string) => string[]
