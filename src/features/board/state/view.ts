// The parts of the model that are worked out from the plan and the board's state.

import { ownValue } from '../../../model/json.ts'
import type { LoadedPlan } from '../plan/loaded.ts'
import type { Component, PlanNode, Task } from '../plan/plan.ts'
import type { Run } from '../types.ts'
import { type ComponentNode, LIVE_MS, type Overlay, type TaskNode, type Tick, type TreeNode } from '../types.ts'
import { collisionsOf } from './runs.ts'
import { type BoardState, type FileWrite, latestWrites } from './state.ts'
import { evidenceOf } from './tasks.ts'

export const SHOWN = { recentActivity: 12, recent: 6, filesList: 24, lints: 12, offPlan: 50 }
const OFF_PLAN_MS = 24 * 60 * 60_000
const STALE = { activeWithinMs: 15 * 60_000, behindByMs: 20 * 60_000 }
const COMPONENTS_AT_A_GLANCE = 9

/** `isWatched`: every write in the repository is seen. */
export function tickOf(
  state: BoardState,
  runs: Run[],
  { plan, claims, savedAt, isStarter }: LoadedPlan,
  isWatched: boolean,
  now: number,
): Omit<Tick, 'repositories' | 'polling' | 'mergeRisks' | 'worktrees'> {
  const writes = latestWrites(state)
  const touch = ({ file, at }: FileWrite) => ({ file, at })
  const recent = byComponent(writes, ({ file }) => claims(file), SHOWN.recent)
  const writtenAt = ({ onDiskAt, at }: FileWrite): number => onDiskAt ?? at
  const perComponent = <Value>(value: (component: Component, writes: FileWrite[]) => Value | undefined) =>
    Object.fromEntries(
      plan.components.flatMap((component) => {
        const given = value(component, recent.get(component.id) ?? [])
        return given === undefined ? [] : [[component.id, given] as const]
      }),
    )
  const evidence = plan.components.flatMap(({ tasks, files }) =>
    tasks
      .filter(({ status }) => status === 'done')
      .map(({ id }) => [id, evidenceOf(state.tasks.get(id), isWatched && files.length > 0)] as const),
  )
  const isOffPlan = ({ file, at }: FileWrite): boolean => now - at < OFF_PLAN_MS && claims(file).length === 0
  return {
    ...{ partial: true, now, runs, handoffs: state.handoffs, collisions: collisionsOf(state, runs) },
    activity: writes[0] ? touch(writes[0]) : null,
    recentActivity: writes.slice(0, SHOWN.recentActivity).map(touch),
    hotFiles: Object.fromEntries(writes.filter(({ at }) => now - at < LIVE_MS).map(({ file, at }) => [file, at])),
    offPlan:
      plan.components.length === 0 || isStarter ? [] : writes.filter(isOffPlan).slice(0, SHOWN.offPlan).map(touch),
    planStale: stalenessOf(writes[0]?.at ?? 0, savedAt, now),
    touched: perComponent((_, [last]) => last?.at),
    compRecent: perComponent((_, own) => own.map(({ file, at, n }) => ({ file, at, n }))),
    overlays: perComponent((component, own) => overlayOf(state, component, Math.max(0, ...own.map(writtenAt)), now)),
    taskEvidence: Object.fromEntries(evidence),
  }
}

function byComponent<Item>(items: Item[], idsOf: (item: Item) => string[], limit: number): Map<string, Item[]> {
  const groups = new Map<string, Item[]>()
  for (const item of items) {
    for (const id of idsOf(item)) {
      const group = groups.get(id) ?? []
      if (group.length < limit) groups.set(id, [...group, item])
    }
  }
  return groups
}

function overlayOf(state: BoardState, { status, tasks }: Component, touchedAt: number, now: number): Overlay {
  // A write that came before the mark is what led to it.
  const isAfterMark = (task: Task): boolean =>
    task.status !== status || touchedAt > (state.tasks.get(task.id)?.since ?? 0)
  if (now - touchedAt >= LIVE_MS || !tasks.every(isAfterMark)) return null
  if (status === 'done') return 'revising'
  return status === 'blocked' ? 'retrying' : null
}

function stalenessOf(writtenAt: number, savedAt: number | null, now: number): Tick['planStale'] {
  const behind = writtenAt - (savedAt ?? writtenAt)
  const isStale = now - writtenAt < STALE.activeWithinMs && behind > STALE.behindByMs
  return isStale ? { stale: true, minutes: Math.round(behind / 60_000) } : { stale: false }
}

type ByNode = Pick<Tick, 'touched' | 'compRecent' | 'overlays' | 'taskEvidence'>

export function planNodes({ plan, claims }: LoadedPlan, tick: ByNode, tree: TreeNode[]): (ComponentNode | TaskNode)[] {
  const files = byComponent(filesIn(tree), claims, SHOWN.filesList)
  const common = ({ id, title, status, tech, by, from }: PlanNode) => ({
    ...{ id, title, status, needs: [], links: [], tech: tech ?? '', by: by ?? '', src: from ?? '' },
  })
  const taskNode = (task: Task, parent: string | null): TaskNode => ({
    ...{ ...common(task), level: 'task', parent },
    evidence: ownValue(tick.taskEvidence, task.id) ?? (task.status === 'done' ? 'unknown' : null),
  })
  const componentNode = ({ id, needs, links, kind, url, ...component }: Component): ComponentNode => ({
    ...{ ...common({ id, ...component }), level: 'component', parent: null, needs, links, files: component.files },
    ...{ kind: kind ?? '', url: url ?? '', filesList: files.get(id) ?? [] },
    touchedAt: ownValue(tick.touched, id) ?? null,
    recent: ownValue(tick.compRecent, id) ?? [],
    overlay: ownValue(tick.overlays, id) ?? null,
  })
  return [
    ...plan.looseTasks.map((task) => taskNode(task, null)),
    ...plan.components.flatMap((each) => [componentNode(each), ...each.tasks.map((task) => taskNode(task, each.id))]),
  ]
}

function filesIn(tree: TreeNode[]): string[] {
  return tree.flatMap((node) => (node.dir ? filesIn(node.children) : node.path))
}

/** The warnings, and advice on a plan that reads well enough. */
export function lintsOf({ plan: { components, warnings }, isStarter }: LoadedPlan): string[] {
  if (isStarter) return []
  const unexplained = components.flatMap(({ tasks }) => tasks).filter(({ status, tech }) => status === 'done' && !tech)
  return [
    ...warnings.map(({ line, message }) => `line ${line}: ${message}`),
    ...components.filter(({ files }) => files.length === 0).map(({ id }) => `component "${id}" has no files: line`),
    ...unexplained.map(({ id }) => `done task "${id}" has no tech: line`),
    ...(components.length > COMPONENTS_AT_A_GLANCE
      ? [`${components.length} components: more than ${COMPONENTS_AT_A_GLANCE} are hard to take in`]
      : []),
  ].slice(0, SHOWN.lints)
}
