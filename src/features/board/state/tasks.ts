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
}

type Tasks = Map<string, TaskRecord>

/** `savedAt`: when the plan was saved. `watching`: perch has been watching since it last read the plan. */
export function followTasks(tasks: Tasks, plan: Plan, savedAt: number, watching: boolean): void {
  const current = plan.components.flatMap((component) => component.tasks)
  for (const { id, status } of current) tasks.set(id, followTask(tasks.get(id), status, savedAt, watching))
  // An editor may empty the file on its way to saving it.
  if (current.length === 0) return
  const ids = new Set(current.map(({ id }) => id))
  for (const id of tasks.keys()) if (!ids.has(id)) tasks.delete(id)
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
  return record?.watched && observable ? 'none' : 'unknown'
}
