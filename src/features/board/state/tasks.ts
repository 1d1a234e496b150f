// The evidence for ticked tasks: writes in their components. "None" is said only of a task watched from its start.
import type { Claims, Plan, Status } from '../plan/plan.ts'
import type { TaskEvidence, Touch } from '../types.ts'

export interface TaskRecord {
  status: Status
  /** Writes in this span count for it. It has an end only when the task was first seen already ticked. */
  from: number
  until: number | null
  /** Nothing done for it can have gone unseen. */
  watched: boolean
  seen: boolean
  /** When it got its status. Format 1 did not keep that. */
  since?: number
  /** It is not known yet whether somebody gave it that status, or git did. */
  unsettled?: true
}

/** A task's record, as it was before its mark changed or its line went. */
export type Replaced = [id: string, record: TaskRecord]

/** `head`: the commit that was checked out then, if that is known. */
export type SetAside = [...Replaced, head: string | null]

/** The plan came by a checkout, a merge, a stash or the like. These are HEAD before and after, if they are known. */
export interface Arrival {
  left?: string | undefined
  head?: string | undefined
}

const MOST_SET_ASIDE = 1000

type Tasks = Map<string, TaskRecord>

/**
 * `savedAt`: when the plan was saved. `watching`: perch has been watching since it last read the plan. Each change is
 * taken for somebody's own, until `settleTasks` is given the records that this returns.
 */
export function followTasks(tasks: Tasks, plan: Plan, savedAt: number, watching: boolean): Replaced[] {
  const current = new Map(plan.components.flatMap((component) => component.tasks).map(({ id, status }) => [id, status]))
  // An editor may empty the file on its way to saving it.
  if (current.size === 0) return []
  const replaced = [...tasks].filter(([id, { status }]) => current.get(id) !== status)
  for (const [id, status] of current) {
    const before = tasks.get(id)
    const record = followTask(before, status, savedAt, watching)
    tasks.set(id, before?.status === status ? record : { ...record, since: savedAt, unsettled: true })
  }
  for (const id of tasks.keys()) if (!current.has(id)) tasks.delete(id)
  return replaced
}

/** A mark that git brought is no claim made here: its task gets back what was known of it, or else is unknown. */
export function settleTasks(
  state: { tasks: Tasks; setAside: SetAside[] },
  replaced: Replaced[],
  arrival: Arrival | undefined,
): void {
  const keyOf = (id: string, { status }: TaskRecord): string => `${status} ${id}`
  const setAside = new Map(state.setAside.map((each) => [keyOf(each[0], each[1]), each]))
  for (const [id, { unsettled, ...record }] of arrival ? replaced : []) {
    // A mark that came and went unsettled may have been git's too.
    if (unsettled && !record.seen) continue
    setAside.delete(keyOf(id, record))
    setAside.set(keyOf(id, record), [id, record, arrival?.left ?? null])
  }
  for (const [id, { unsettled, ...record }] of state.tasks) {
    if (!unsettled) continue
    const [, earlier, head] = (arrival && setAside.get(keyOf(id, record))) || []
    if (earlier) setAside.delete(keyOf(id, record))
    // On another commit, the same mark may be the end of work that was done elsewhere.
    const watched =
      !arrival || record.status === 'pending' ? record.watched : !!earlier?.watched && head === arrival.head
    const span = earlier && { from: earlier.from, until: earlier.until, seen: earlier.seen }
    state.tasks.set(id, { ...record, ...span, watched })
  }
  state.setAside = [...setAside.values()].slice(-MOST_SET_ASIDE)
}

/** One call of a session's may write both code and the plan, and is timed by its end. */
export function notePlanWrite(tasks: Tasks, at: number, withinMs: number): void {
  for (const record of tasks.values()) {
    if (record.since !== undefined && at > record.since && at - record.since < withinMs) record.since = at
  }
}

function followTask(before: TaskRecord | undefined, status: Status, savedAt: number, watching: boolean): TaskRecord {
  const begun = { status, from: savedAt, until: null, watched: watching || status === 'pending', seen: false }
  if (!before) return status === 'done' ? { ...begun, from: 0, until: savedAt, watched: false } : begun
  if (before.status === 'done') return status === 'done' ? before : begun
  if (before.status === 'pending' && status === 'active' && watching) return begun
  return { ...before, status, watched: before.watched && (watching || status === 'pending') }
}

/** Kept on the record, since writes are forgotten in time. */
export function creditTasks(tasks: Tasks, plan: Plan, claims: Claims, writes: Iterable<Touch>): void {
  const unseen = new Map(
    plan.components.map(({ id, tasks: own }) => [
      id,
      own.flatMap((task) => tasks.get(task.id) ?? []).filter(({ seen }) => !seen),
    ]),
  )
  for (const { file, at } of writes) {
    for (const record of claims(file).flatMap((id) => unseen.get(id) ?? [])) {
      record.seen ||= at >= record.from && at <= (record.until ?? at)
    }
  }
}

/** `observable`: a write to the task's component would have been seen. */
export function evidenceOf(record: TaskRecord | undefined, observable: boolean): TaskEvidence {
  if (record?.seen) return 'seen'
  return record?.watched && !record.unsettled && observable ? 'none' : 'unknown'
}
