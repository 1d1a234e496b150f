// The checkouts of a repository as one board: their runs, writes and plans together.
import { join, sep } from 'node:path'
import { groups } from '../../../model/groups.ts'
import { ownValue } from '../../../model/json.ts'
import type { CheckoutTick } from '../checkout.ts'
import { PLAN_FILE } from '../plan/file.ts'
import type { LoadedPlan } from '../plan/loaded.ts'
import { KEPT, remapPaths } from '../state/runs.ts'
import { keyOf } from '../state/state.ts'
import { planNodes, SHOWN } from '../state/view.ts'
import type { ComponentNode, MergeRisk, Overlay, Run, TaskNode, Tick, Touch, TreeNode, Worktree } from '../types.ts'
import { type Change, claimsOnMap } from './changes.ts'
import type { Checkouts, Entry } from './checkouts.ts'
import type { Ticks } from './ticks.ts'

export type RepositoryTick = Omit<Tick, 'repositories'>

type Part = { entry: Entry; tick: CheckoutTick }

/** A worktree's plan for placing its writes: it also has the components that it lacks and the map has. */
export function planOnMap(own: LoadedPlan, shown: LoadedPlan, changes: Change[]): LoadedPlan {
  const ids = new Set(own.plan.components.map(({ id }) => id))
  const lacking = shown.plan.components.filter(({ id }) => !ids.has(id))
  const components = [
    ...own.plan.components,
    ...lacking.map((each) => ({ ...each, status: 'pending' as const, tasks: [] })),
  ]
  return {
    ...{ ...own, plan: { ...own.plan, components }, claims: claimsOnMap(own.claims, shown.claims, changes) },
    isStarter: shown.isStarter && changes.length === 0,
  }
}

/** `homes`: by `keyOf`, the root of the checkout that each session runs in. */
export function repositoryTick(
  checkouts: Checkouts,
  ticks: Ticks,
  homes: Map<string, string>,
  now: number,
): RepositoryTick {
  const { main, lead, present } = checkouts
  // Of two reports of one write, as after a move, that of a worktree that is there comes first.
  const entries = new Set([...present, ...checkouts.all.filter(({ isHidden }) => !isHidden)])
  const leadTick = lead.checkout.tick()
  const parts = [...entries].map((entry) => ({ entry, tick: entry === lead ? leadTick : entry.checkout.tick() }))
  const marked = <Item extends Touch>(items: (tick: CheckoutTick) => Item[] | undefined): Item[] =>
    parts
      .flatMap(({ entry, tick }) => (items(tick) ?? []).map((item) => writtenIn(item, entry, main)))
      .sort((a, b) => b.at - a.at)
  const recentActivity = latestOfEach(marked((tick) => tick.recentActivity)).slice(0, SHOWN.recentActivity)
  const ids = lead.checkout.tracker.plan.plan.components.map(({ id }) => id)
  const byComponent = <Value>(value: (id: string) => Value | undefined): Record<string, Value> =>
    Object.fromEntries(ids.flatMap((id) => [[id, value(id)]].filter(([, each]) => each !== undefined)))
  const compRecent = byComponent((id) =>
    latestOfEach(marked((tick) => ownValue(tick.compRecent, id))).slice(0, SHOWN.recent),
  )
  const runs = runsOf(parts, checkouts, homes)
  const stale = parts.flatMap(({ entry, tick: { planStale } }) =>
    planStale.stale && present.includes(entry) ? withWorktree(planStale, entry, main) : [],
  )
  const hot = marked((tick) => Object.entries(tick.hotFiles).map(([file, at]) => ({ file, at })))
  const evidence = Object.entries(leadTick.taskEvidence)
  return {
    ...{ partial: true, now, runs, activity: recentActivity[0] ?? null, recentActivity, compRecent },
    hotFiles: Object.fromEntries(latestOfEach(hot).map(({ file, at }) => [file, at])),
    handoffs: parts
      .flatMap(({ tick }) => tick.handoffs)
      .sort((a, b) => a.at - b.at)
      .slice(-KEPT.handoffs),
    offPlan: latestOfEach(marked((tick) => tick.offPlan)).slice(0, SHOWN.offPlan),
    collisions: marked((tick) => tick.collisions).slice(0, KEPT.collisions),
    mergeRisks: mergeRisksOf(runs, checkouts),
    worktrees: parts
      .filter(({ entry }) => present.includes(entry))
      .map((part) => worktreeOf(part, leadTick, checkouts, ticks))
      .sort((a, b) => Number(b.isMain) - Number(a.isMain) || a.name.localeCompare(b.name)),
    planStale: stale[0] ?? { stale: false },
    polling: parts.some(({ tick }) => tick.polling),
    touched: byComponent((id) => compRecent[id]?.[0]?.at),
    overlays: byComponent((id) => overlayOf(id, parts, checkouts)),
    taskEvidence: Object.fromEntries(
      evidence.map(([id, seen]) => [id, ticks.mergedEvidence(lead, id)?.evidence ?? seen]),
    ),
  }
}

function withWorktree<Item extends object>(item: Item, entry: Entry, main: Entry): Item {
  return entry === main ? item : { ...item, worktree: entry.root }
}

function writtenIn<Item extends Touch>(touch: Item, entry: Entry, main: Entry): Item {
  return entry === main ? touch : { ...touch, worktree: entry.root, worktreeName: entry.name }
}

/** `touches` are newest first. */
function latestOfEach<Item extends Touch>(touches: Item[]): Item[] {
  return groups(touches, ({ file }) => file).map(([latest]) => latest)
}

/** A worktree that is only behind may still call a component done or blocked, which says nothing of it today. */
function overlayOf(id: string, parts: Part[], { lead, present }: Checkouts): Overlay {
  const componentIn = ({ checkout }: Entry) => checkout.tracker.plan.plan.components.find((each) => each.id === id)
  const isCurrent = (entry: Entry): boolean => {
    const component = componentIn(entry)
    const hasChanged = entry.changes.some((change) => component?.tasks.some((task) => task.id === change.id))
    return present.includes(entry) && (hasChanged || component?.status === componentIn(lead)?.status)
  }
  const found = parts.find(({ entry, tick }) => ownValue(tick.overlays, id) && isCurrent(entry))
  return found?.tick.overlays[id] ?? null
}

/** The nodes of a checkout's plan, with the evidence that merges brought. */
export function nodesOf(
  entry: Entry,
  tick: Parameters<typeof planNodes>[1],
  ticks: Ticks,
  tree: TreeNode[],
  plan = entry.checkout.tracker.plan,
): (ComponentNode | TaskNode)[] {
  return planNodes(plan, tick, tree).map((node) =>
    node.level === 'task' && node.status === 'done' ? { ...node, ...ticks.mergedEvidence(entry, node.id) } : node,
  )
}

function worktreeOf({ entry, tick }: Part, leadTick: CheckoutTick, { main, lead }: Checkouts, ticks: Ticks): Worktree {
  const { root: path, name, head, checkout, read } = entry
  const nodesFor = (isRemoved: boolean): (ComponentNode | TaskNode)[] => {
    if (!entry.changes.some(({ change }) => (change === 'removed') === isRemoved)) return []
    return isRemoved ? nodesOf(lead, leadTick, ticks, []) : nodesOf(entry, tick, ticks, [], read?.plan)
  }
  const [removed, others] = [nodesFor(true), nodesFor(false)]
  const changes = entry.changes.flatMap(({ id, change, keys }) => {
    const node = (change === 'removed' ? removed : others).find((each) => each.id === id)
    if (node?.level !== 'component' || change === 'removed') return node ? { change, keys, node } : []
    const recent = node.recent.map((touch) => writtenIn(touch, entry, main))
    return { change, keys, node: { ...node, recent, filesList: recent.map(({ file }) => file) } }
  })
  const warnings = entry === lead ? [] : (read?.plan.plan.warnings ?? [])
  return { path, name, branch: head.branch, isMain: entry === main, isWatched: !!checkout.watcher, changes, warnings }
}

/** A session that wrote in several checkouts has a run in each. Here it has one. */
function runsOf(parts: Part[], { main, lead, present }: Checkouts, homes: Map<string, string>): Run[] {
  const placed = parts.flatMap(({ entry, tick }) =>
    tick.runs.map((run) => ({ entry, run, path: entry === lead ? run.path : pathOnMap(run, entry, lead) })),
  )
  const runs = groups(placed, ({ run }) => keyOf(run)).map((same): Run => {
    const { entry, run } = same.find((each) => each.entry.root === homes.get(keyOf(each.run))) ?? same[0]
    const path = same
      .flatMap((each) => each.path)
      .sort((a, b) => a.at - b.at)
      .filter(({ c }, index, all) => c !== all[index - 1]?.c)
      .slice(-KEPT.path)
    const componentId = path.at(-1)?.c ?? null
    return {
      ...{ ...run, path, componentId, worktree: entry === main ? null : entry.root },
      branch: present.includes(entry) ? entry.head.branch : run.branch,
      evidence: { ...run.evidence, component: componentId === null ? 'unknown' : 'inferred' },
    }
  })
  return runs.sort((a, b) => a.startedAt - b.startedAt)
}

/** A worktree's own plan may have other components than the map. */
function pathOnMap(run: Run, { checkout, changes }: Entry, lead: Entry): Run['path'] {
  const { state } = checkout.tracker
  const record = state.runs.get(keyOf(run))
  if (!record) return run.path
  const copy = { ...record }
  const onMap = [...lead.checkout.tracker.plan.plan.components, ...changes].map(({ id }) => id)
  remapPaths({ ...state, runs: new Map([[keyOf(run), copy]]) }, checkout.shownPlan.claims, new Set(onMap))
  return copy.path
}

/** The engine finds them, as concerns of each session. Here they are by file. */
function mergeRisksOf(runs: Run[], { all, main, trunk, prefix }: Checkouts): MergeRisk[] {
  const below = prefix && `${prefix.replaceAll(sep, '/')}/`
  const writers = runs.flatMap((run) =>
    run.concerns.flatMap(({ merge }) => {
      if (!merge?.there) return []
      const { here, there, files } = merge
      return files.flatMap(({ path, sessions }) => {
        const file = path.slice(below.length)
        if (!path.startsWith(below) || file === PLAN_FILE || sessions.length === 0) return []
        return [{ file, session: run, ...here }, ...sessions.map((session) => ({ file, session, ...there }))]
      })
    }),
  )
  const known = writers.flatMap((writer) => {
    const found = all.find(({ root }) => root === join(writer.checkout, prefix))
    // What is merged in a bare repository shows in the worktree that has its branch.
    const entry = found === main ? trunk : found
    return entry && !entry.isHidden ? { ...writer, entry } : []
  })
  const risks = groups(known, ({ file }) => file).flatMap((same): MergeRisk | [] => {
    const { file } = same[0]
    const each = groups(same, ({ session, checkout }) => [keyOf(session), checkout]).map(([first]) => first)
    if (new Set(each.map(({ entry }) => entry)).size < 2) return []
    return {
      file,
      at: Math.max(...each.map(({ entry }) => entry.checkout.tracker.state.writes.get(file)?.at ?? 0)),
      sessions: each.map(({ session }) => session.id),
      clients: each.map(({ session }) => session.client),
      branches: each.map(({ entry }) => entry.name),
    }
  })
  return risks.sort((a, b) => b.at - a.at).slice(0, KEPT.collisions)
}
