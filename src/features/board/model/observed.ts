// What has been seen in a repository. It is plain data, stored as JSON, so that it survives a restart.
import { LIMITS } from '../../../model/limits.ts'
import type { Claims } from '../plan/plan.ts'
import type { Cycle, Handoff, RecentTouch } from '../types.ts'
import type { TaskRecord } from './evidence.ts'
import type { Trail } from './trail.ts'

export type WriteSource = 'watcher' | 'hook' | 'log'

/** The last write to a file. */
export interface Write extends RecentTouch {
  witnesses: WriteSource[]
}

export interface Observed {
  writes: Map<string, Write>
  tasks: Map<string, TaskRecord>
  trails: Map<string, Trail>
  handoffs: Handoff[]
  cycles: Cycle[]
}

/** Reports from different witnesses this close together are of one write. */
const SAME_WRITE_MS = 3000

export function isSameWrite(write: Write | undefined, at: number): boolean {
  return write !== undefined && Math.abs(at - write.at) < SAME_WRITE_MS
}

export function observedFrom(json: string | undefined): Observed {
  const { writes, tasks, trails, handoffs = [], cycles = [] } = JSON.parse(json ?? '{}')
  return { writes: new Map(writes), tasks: new Map(tasks), trails: new Map(trails), handoffs, cycles }
}

export function observedJson(observed: Observed): string {
  return JSON.stringify(observed, (_, value) => (value instanceof Map ? [...value] : value))
}

/** Adds what only `other` has seen, such as a board from a backup. */
export function addObserved(observed: Observed, other: Observed): void {
  const { writes, tasks, trails } = observed
  for (const [file, write] of other.writes) if (write.at > (writes.get(file)?.at ?? 0)) writes.set(file, write)
  for (const [id, task] of other.tasks) {
    const own = tasks.get(id)
    if (!own || (own.status === task.status && !own.seen && !own.watched)) tasks.set(id, task)
  }
  for (const [id, trail] of other.trails) if (!trails.has(id)) trails.set(id, trail)
  const joined = <Each>(own: Each[], theirs: Each[], timeOf: (each: Each) => number): Each[] =>
    theirs
      .filter((each) => !own.some((mine) => timeOf(mine) === timeOf(each)))
      .concat(own)
      .sort((a, b) => timeOf(a) - timeOf(b))
  observed.handoffs = joined(observed.handoffs, other.handoffs, ({ at }) => at)
  observed.cycles = joined(observed.cycles, other.cycles, ({ start }) => start)
}

/** Takes off a session's card, and the files that it was the last to write. `recorded` may be older than the card. */
export function dropSession({ trails, writes }: Observed, id: string, recorded: Trail['writes'] = []): void {
  for (const [file, at] of [...recorded, ...(trails.get(id)?.writes ?? [])]) {
    if ((writes.get(file)?.at ?? 0) < at + SAME_WRITE_MS) writes.delete(file)
  }
  trails.delete(id)
}

/** Makes the changes that another process made to a stored board, which was `before` and is now `after`. */
export function followObserved(observed: Observed, before: Observed, after: Observed): void {
  for (const [file, { at }] of before.writes) {
    if (!after.writes.has(file) && observed.writes.get(file)?.at === at) observed.writes.delete(file)
  }
  addObserved(observed, after)
}

export function noteWrite({ writes }: Observed, claims: Claims, file: string, at: number, witness: WriteSource): void {
  const last = writes.get(file)
  if (!last) {
    writes.set(file, { file, at, n: 1, witnesses: [witness] })
  } else if (isSameWrite(last, at) && !last.witnesses.includes(witness)) {
    writes.set(file, { ...last, at: Math.max(at, last.at), witnesses: [...last.witnesses, witness] })
  } else if (at > last.at || (at === last.at && witness !== 'log')) {
    const n = isLatestInItsComponent(last, writes, claims) ? last.n + 1 : 1
    // The map's order settles which of two writes in one millisecond came later.
    writes.delete(file)
    writes.set(file, { file, at, n, witnesses: [witness] })
  }
}

function isLatestInItsComponent({ file, at }: Write, writes: Observed['writes'], claims: Claims): boolean {
  const component = claims(file).at(-1)
  if (component === undefined) return false
  for (const other of writes.values()) if (other.at > at && claims(other.file).includes(component)) return false
  return true
}

export function latestWrites({ writes }: Observed): Write[] {
  return [...writes.values()].reverse().sort((a, b) => b.at - a.at)
}

/** Keeps each component's last write too, so that a flood in one folder does not erase the rest of the map. */
export function forgetOldWrites(observed: Observed, claims: Claims): void {
  if (observed.writes.size <= LIMITS.rememberedFiles) return
  const touched = new Set<string>()
  for (const [index, { file }] of latestWrites(observed).entries()) {
    const before = touched.size
    for (const id of claims(file)) touched.add(id)
    if (index >= LIMITS.rememberedFiles && touched.size === before) observed.writes.delete(file)
  }
}
