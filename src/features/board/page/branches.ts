// One plan for all the worktrees: the main checkout's, with what each of the others has changed in its own.
import { checkoutName } from '../../../model/state-words.ts'
import type { Status } from '../plan/plan.ts'
import type { ComponentNode, Model, PlanChange, Run, TaskNode, Touch, Worktree } from '../types.ts'

export interface BranchChange extends PlanChange {
  worktree: Worktree
}

interface Branched {
  changes: BranchChange[]
  /** Only a worktree's plan has it. */
  isAdded: boolean
}

export type Task = TaskNode & Branched

export interface Component extends ComponentNode, Branched {
  tasks: Task[]
  /** The open sessions that last wrote here. */
  runs: Run[]
}

type Planned = Pick<Model, 'plan' | 'worktrees' | 'runs'>

/** Of two with one id, the first is drawn; the plan's warnings name the other. */
function nodesOf({ plan, worktrees }: Planned): ((ComponentNode | TaskNode) & Branched)[] {
  const changes = worktrees.flatMap((worktree) => worktree.changes.map((change) => ({ ...change, worktree })))
  const added = changes.flatMap(({ change, node }) => (change === 'added' ? node : []))
  const nodes = new Map<string, (ComponentNode | TaskNode) & Branched>()
  for (const [index, node] of [...plan, ...added].entries()) {
    const key = `${node.level} ${node.id}`
    if (!nodes.has(key)) nodes.set(key, { ...node, changes: [], isAdded: index >= plan.length })
  }
  for (const change of changes) nodes.get(`${change.node.level} ${change.node.id}`)?.changes.push(change)
  return [...nodes.values()]
}

export function withBranches(model: Planned): { components: Component[]; tasks: Task[] } {
  const nodes = nodesOf(model)
  const tasks = nodes.filter((node) => node.level === 'task')
  const components = nodes
    .filter((node) => node.level === 'component')
    .map((node) => {
      const own = tasks.filter(({ parent }) => parent === node.id)
      const runs = model.runs.filter(({ componentId, state }) => componentId === node.id && state !== 'ended')
      return { ...node, tasks: own, runs, status: statusWith(node, own) }
    })
  return { components, tasks }
}

/** Work in a worktree has begun a component, and only its merge finishes it. */
function statusWith({ status, isAdded }: ComponentNode & Branched, tasks: Task[]): Status {
  if (status === 'blocked' && !tasks.some((task) => task.status === 'blocked')) return status
  const stages = tasks.map(stageOf)
  if (stages.includes('blocked')) return 'blocked'
  if (stages.includes('active') || stages.includes('unmerged')) return 'active'
  return isAdded || (status === 'done' && stages.includes('pending')) ? 'pending' : status
}

/** The status that a change gives a task, if it gives one. */
export function markOf({ change, node, keys }: PlanChange): Status | undefined {
  return node.level === 'task' && (change === 'added' || keys.includes('status')) ? node.status : undefined
}

export const isTick = (change: PlanChange): boolean => markOf(change) === 'done'

/** `unmerged`: ticked in a worktree, and not yet in the main checkout. */
export type Stage = Status | 'unmerged'

/** The furthest that any checkout has got with it. */
export function stageOf({ status, isAdded, changes }: Task): Stage {
  if (status === 'done' && !isAdded) return status
  const marks = changes.map(markOf)
  if (marks.includes('done')) return 'unmerged'
  return marks.find((mark) => mark === 'active' || mark === 'blocked') ?? status
}

/** Each tick of a task, with the worktree that alone has it. */
export function ticksOf(task: Task): { node: TaskNode; worktree?: Worktree }[] {
  const inBranches = task.changes.flatMap((change) =>
    change.node.level === 'task' && isTick(change) ? { node: change.node, worktree: change.worktree } : [],
  )
  return task.status === 'done' && !task.isAdded ? [{ node: task }, ...inBranches] : inBranches
}

export function runsIn({ path, isMain }: Worktree, runs: Run[]): Run[] {
  return runs.filter(({ worktree, state }) => state !== 'ended' && worktree === (isMain ? null : path))
}

export function checkoutOfRun({ branch, worktree }: Run, project: string): string | null {
  return checkoutName({ project, branch, worktree })
}

/** Where a write was made. Null for the main checkout. */
export function checkoutOfPath(path: string | undefined, worktrees: Worktree[]): string | null {
  if (!path) return null
  const known = worktrees.find((each) => each.path === path)
  return known?.name ?? checkoutName({ project: null, branch: null, worktree: path })
}

/** The write that rings it. One in a worktree that has a task open there is plain work, and so is not Revising. */
export function ringingWrite({ overlay, recent, tasks }: Component): Touch | undefined {
  const marks = tasks.flatMap(({ changes }) => changes).filter((change) => markOf(change) && !isTick(change))
  const isAtWork = ({ worktree }: Touch): boolean =>
    marks.some(({ worktree: { isMain, path } }) => worktree === (isMain ? undefined : path))
  return (overlay === 'revising' && recent.find((write) => !isAtWork(write))) || recent[0]
}

/** For where there is little room: without a prefix such as `feature/`, unless another checkout then has the same name. */
export function shortName(name: string, worktrees: Pick<Worktree, 'name'>[]): string {
  const tailOf = (whole: string): string => whole.slice(whole.lastIndexOf('/') + 1)
  const isShared = worktrees.some((other) => other.name !== name && tailOf(other.name) === tailOf(name))
  return isShared ? name : tailOf(name)
}

/** What one checkout has on a component. */
export interface Presence {
  key: string
  name: string | null
  runs: Run[]
  changes: BranchChange[]
}

/** Those with sessions first, in the order of the sessions. */
export function presencesOn({ runs, changes, tasks }: Component, project: string): Presence[] {
  const presences = new Map<string, Presence>()
  function at(key: string, name: string | null): Presence {
    const presence = presences.get(key) ?? { key, name, runs: [], changes: [] }
    presences.set(key, presence)
    return presence
  }
  for (const run of runs) at(run.worktree ?? '', checkoutOfRun(run, project)).runs.push(run)
  for (const change of [...changes, ...tasks.flatMap((task) => task.changes)]) {
    const { isMain, path, name } = change.worktree
    at(isMain ? '' : path, name).changes.push(change)
  }
  return [...presences.values()]
}

const MARK_WORDS: Record<Status, string> = { done: 'ticked', active: 'begun', blocked: 'blocked', pending: 'reopened' }

/** To go before "in BRANCH". */
export function changeWords(change: PlanChange): string {
  const mark = markOf(change)
  if (change.change === 'added') return mark && mark !== 'pending' ? `added and ${MARK_WORDS[mark]}` : 'added'
  return mark ? MARK_WORDS[mark] : change.change
}
