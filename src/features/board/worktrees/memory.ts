// What a repository remembers of its worktrees, so that it outlasts them. It is stored as JSON.
import type { TaskEvidence } from '../types.ts'

export interface Memory {
  /** For the board of a subfolder: its path in each checkout. */
  prefix: string
  worktrees: WorktreeRecord[]
  /** Oldest first. */
  ticks: WorktreeTick[]
}

/** Of the main checkout too. */
export interface WorktreeRecord {
  path: string
  /** As in `Linked`. Null until it is seen as a linked worktree. */
  id: string | null
  /** Earlier writes in this folder were another worktree's. */
  since: number
  goneAt: number | null
  /** What it was last called, since git forgets the branch of one that is removed. */
  name?: string | undefined
  /** For each of its ticked tasks, the tick that a merge brought, or null for one that was made here. */
  origins: [task: string, tick: WorktreeTick | null][]
}

/** A task that was ticked in a worktree. */
export interface WorktreeTick {
  task: string
  /** The worktree's name at the time. One folder may see several branches. */
  name: string
  evidence: TaskEvidence
  /** The commit that has it, once there is one. */
  commit: string | null
  /** When it was first seen. */
  at: number
  /** When it was first seen in the main line. */
  mergedAt: number | null
}

export function parseMemory(json: string | undefined): Memory {
  return { prefix: '', worktrees: [], ticks: [], ...JSON.parse(json ?? '{}') }
}

export const isSameTick = (a: Pick<WorktreeTick, 'task' | 'name'>, b: typeof a): boolean =>
  a.task === b.task && a.name === b.name

/** Adds what only `other` has, such as a backup. */
export function mergeMemory(memory: Memory, other: Memory): void {
  memory.ticks.unshift(...other.ticks.filter((tick) => !memory.ticks.some((own) => isSameTick(own, tick))))
  for (const record of other.worktrees) {
    const own = memory.worktrees.find(({ path }) => path === record.path)
    if (own) own.origins = [...new Map([...record.origins, ...own.origins.filter(([, tick]) => tick)])]
    else memory.worktrees.push(record)
  }
}
