// What a worktree's plan has changed since it branched, and the board's plan does not have yet.
import type { Claims, Plan, Status, Task } from '../plan/plan.ts'
import type { PlanChange } from '../types.ts'

export type Change = Omit<PlanChange, 'node'> & { id: string }

/** A node's own keys, by their names in the model. */
type Fields = Record<string, unknown> & { parent: string | null; status?: Status }

const PROGRESS: Record<Status, number> = { pending: 0, active: 1, blocked: 1, done: 2 }
const PROGRESS_KEYS = ['status', 'by', 'tech']

export function tasksOf(plan: Plan | undefined): Task[] {
  return plan ? [...plan.looseTasks, ...plan.components.flatMap(({ tasks }) => tasks)] : []
}

export function tickedIn(plan: Plan | undefined): Set<string> {
  return new Set(tasksOf(plan).flatMap(({ id, status }) => (status === 'done' ? id : [])))
}

function fieldsOf({ components, looseTasks }: Plan): Map<string, Fields> {
  const ofTask = ({ id, title, status, tech, by, from }: Task, parent: string | null): [string, Fields] => [
    id,
    { level: 'task', parent, title, status, tech, by, src: from },
  ]
  return new Map([
    ...looseTasks.map((task) => ofTask(task, null)),
    ...components.flatMap(
      ({ id, title, tech, by, from, files, needs, links, kind, url, tasks }): [string, Fields][] => [
        [id, { level: 'component', parent: null, title, tech, by, src: from, files, needs, links, kind, url }],
        ...tasks.map((task) => ofTask(task, id)),
      ],
    ),
  ])
}

/**
 * `bases`: the plan where the worktree branched. With none, a copy that is behind cannot be told from one that undid
 * something, so only what goes beyond `shown` counts. `isUnmerged` overrules the bases on a tick that is known to be the
 * worktree's own: a squash leaves its base behind, and a fetch may take it ahead of the main checkout.
 */
export function changesOf(
  own: Plan,
  bases: Plan[],
  shown: Plan,
  isUnmerged: (task: string) => boolean | undefined = () => undefined,
): Change[] {
  const [ours, theirs, before] = [fieldsOf(own), fieldsOf(shown), bases.map(fieldsOf)]
  // An editor may empty the file on its way to saving it.
  if (ours.size === 0) return []
  function changedKeys(id: string, fields: Fields): string[] {
    const differs = (other: Fields | undefined, key: string): boolean =>
      JSON.stringify(fields[key]) !== JSON.stringify(other?.[key])
    const other = theirs.get(id)
    const verdict = fields.status === 'done' ? isUnmerged(id) : undefined
    const isAhead = PROGRESS[fields.status ?? 'pending'] > PROGRESS[other?.status ?? 'pending']
    const isOwn = (key: string): boolean => {
      if (verdict === false || (verdict && key === 'status')) return verdict
      if (before.length > 0) return before.every((base) => differs(base.get(id), key))
      return !other || (isAhead && PROGRESS_KEYS.includes(key))
    }
    return Object.keys(fields).filter((key) => differs(other, key) && isOwn(key))
  }
  const keys = new Map([...ours].map(([id, fields]) => [id, changedKeys(id, fields)]))
  // A task cannot be drawn without its component, even if the board's plan has dropped that.
  const parents = new Set([...ours].flatMap(([id, { parent }]) => (keys.get(id)?.length ? parent : [])))
  const changed = [...keys].flatMap(([id, keys]): Change | [] => {
    if (theirs.has(id)) return keys.length > 0 ? { id, change: 'changed', keys } : []
    return keys.length > 0 || parents.has(id) ? { id, change: 'added', keys: [] } : []
  })
  const isRemoved = (id: string): boolean => !ours.has(id) && before.length > 0 && before.every((base) => base.has(id))
  return [
    ...changed,
    ...[...theirs.keys()].filter(isRemoved).map((id): Change => ({ id, change: 'removed', keys: [] })),
  ]
}

/** Where a worktree's writes land on the map: by the board's plan, but for the globs that the worktree has changed. */
export function claimsOnMap(own: Claims, shown: Claims, changes: Change[]): Claims {
  const ids = new Set(
    changes.flatMap(({ id, change, keys }) => (change === 'added' || keys.includes('files') ? id : [])),
  )
  if (ids.size === 0) return shown
  return (file) => [...shown(file).filter((id) => !ids.has(id)), ...own(file).filter((id) => ids.has(id))]
}
