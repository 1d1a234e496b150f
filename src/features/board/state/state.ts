// What only the board knows of a repository. It is stored as JSON, so that it survives a restart. What a session is
// doing is not here: that is read from the session API.
import type { SessionName } from '../../../engine/api.ts'
import type { Todo } from '../../../model/events.ts'
import { LIMITS } from '../../../model/limits.ts'
import type { Claims } from '../plan/plan.ts'
import type { Cycle, Handoff, RecentTouch, Run } from '../types.ts'
import type { SetAside, TaskRecord } from './tasks.ts'

export interface BoardState {
  /** By file. */
  writes: Map<string, FileWrite>
  /** By task id. */
  tasks: Map<string, TaskRecord>
  /** What was known of tasks before git changed their marks, oldest first. */
  setAside: SetAside[]
  /** By `keyOf`. */
  runs: Map<string, RunRecord>
  handoffs: Handoff[]
  cycles: Cycle[]
}

export type WriteSource = 'watcher' | 'session'

/** The last write to a file, and who reported it. */
export interface FileWrite extends RecentTouch {
  sources: WriteSource[]
  /** The watcher's time, where both reported it. A session's is that of its tool's result, which may be later. */
  onDiskAt?: number
}

/** What one session did in this repository. */
export interface RunRecord extends Pick<Run, 'client' | 'id' | 'path'> {
  /** When it last wrote each file, oldest first. */
  writes: [file: string, at: number][]
  /** How many tool calls it has finished, and when the last of them ended. A session keeps only its last few. */
  calls: { count: number; until: number }
  /** Only from format 1. If the run's session is not listed, it becomes a cycle with this. */
  summary?: RunSummary | undefined
  /** Only from format 1, where a run that was only posted has no session. It is shown from this until it retires. */
  posted?: SessionCard | undefined
}

/** What a run takes from its session. */
export type SessionCard = Omit<Run, 'componentId' | 'path' | 'evidence'>

export type RunSummary = Pick<Run, 'startedAt' | 'lastEventAt'> & { todosDone: number }

/** Reports from different sources this close together are of one write. */
export const SAME_WRITE_MS = 3000

/** Two agents may use one id. */
export const keyOf = ({ client, id }: SessionName): string => `${client}\n${id}`

export const countDone = (todos: Todo[]): number => todos.filter(({ status }) => status === 'completed').length

export function stateJson({ writes, tasks, setAside, runs, handoffs, cycles }: BoardState): string {
  const lists = { writes: [...writes], tasks: [...tasks], runs: [...runs.values()], handoffs, cycles }
  return JSON.stringify({ ...lists, ...(setAside.length > 0 && { setAside }) })
}

/** Also reads format 1, which a backup may have at any time. */
export function parseState(json: string | undefined): BoardState {
  const stored = JSON.parse(json ?? '{}')
  const { writes, tasks, runs = [], handoffs = [], cycles = [] } = stored.trails ? fromFormat1(stored) : stored
  const byKey = runs.map((run: RunRecord) => [keyOf(run), run])
  return {
    writes: new Map(writes),
    tasks: new Map(tasks),
    setAside: stored.setAside ?? [],
    runs: new Map(byKey),
    handoffs,
    cycles,
  }
}

interface Format1 {
  writes?: [string, RecentTouch & { witnesses: ('watcher' | 'hook' | 'log')[] }][]
  trails: [string, Format1Run][]
}

/** It had a copy of its session: `posted` from POST /hook, and `logged` from the client's files. */
type Format1Run = Pick<RunRecord, 'id' | 'path' | 'writes'> &
  Pick<Run, 'agent' | 'cwd' | 'startedAt'> & { tools: number; posted?: Format1Copy; logged?: Format1Copy }

type Format1Copy = Pick<
  Run,
  | ('lastEventAt' | 'state' | 'detail' | 'since' | 'asks')
  | ('currentTool' | 'recentTools' | 'todos' | 'todosUpdatedAt' | 'subagents')
>

function fromFormat1({ writes = [], trails, ...rest }: Format1): object {
  return {
    ...rest,
    writes: writes.map(([file, { witnesses, ...write }]) => {
      const sources = new Set(witnesses.map((each) => (each === 'watcher' ? each : 'session')))
      return [file, { ...write, sources: [...sources] }]
    }),
    runs: trails.map(([, run]) => runFromFormat1(run)),
  }
}

function runFromFormat1({ id, agent, cwd, startedAt, path, writes, tools, posted, logged }: Format1Run): RunRecord {
  const latest = (posted?.lastEventAt ?? 0) > (logged?.lastEventAt ?? 0) ? posted : logged
  const { lastEventAt = startedAt, todos = [] } = latest ?? {}
  const record = { client: agent, id, path, writes, calls: { count: tools, until: lastEventAt } }
  if (logged || !posted) return { ...record, summary: { startedAt, lastEventAt, todosDone: countDone(todos) } }
  const { state } = posted
  const status = state === 'working' || state === 'waiting' ? 'active' : state
  const names = { id, client: agent, agent, provider: agent, source: 'hook', title: null, resume: null }
  const unknown = { sourceGone: false, unseen: false, failure: null, concerns: [], worktree: null, branch: null }
  const unlisted = { number: null, doing: null, snoozedUntil: null }
  return {
    ...record,
    posted: { ...posted, ...names, cwd, startedAt, status, ended: status !== 'active', ...unknown, ...unlisted },
  }
}

/** Adds what only `other` has, such as a board from a backup. */
export function mergeState(state: BoardState, other: BoardState): void {
  const { writes, tasks, runs } = state
  for (const [file, write] of other.writes) if (write.at > (writes.get(file)?.at ?? 0)) writes.set(file, write)
  for (const [id, task] of other.tasks) {
    const own = tasks.get(id)
    if (!own || (own.status === task.status && !own.seen && !own.watched)) tasks.set(id, task)
  }
  if (state.setAside.length === 0) state.setAside = other.setAside
  for (const [key, run] of other.runs) if (!runs.has(key)) runs.set(key, run)
  const union = <Each>(own: Each[], theirs: Each[], timeOf: (each: Each) => number): Each[] =>
    theirs
      .filter((each) => !own.some((mine) => timeOf(mine) === timeOf(each)))
      .concat(own)
      .sort((a, b) => timeOf(a) - timeOf(b))
  state.handoffs = union(state.handoffs, other.handoffs, ({ at }) => at)
  state.cycles = union(state.cycles, other.cycles, ({ start }) => start)
}

/** Repeats in `state` what another process did to the stored copy, which was `before` and is now `after`. */
export function applyStoredChange(state: BoardState, before: BoardState, after: BoardState): void {
  for (const [file, { at }] of before.writes) {
    if (!after.writes.has(file) && state.writes.get(file)?.at === at) state.writes.delete(file)
  }
  for (const [key, run] of before.runs) if (!after.runs.has(key)) dropRun(state, run)
  mergeState(state, after)
}

/** Removes a run, and the files that it was the last to write. `earlier` are writes of its session besides. */
export function dropRun({ runs, writes }: BoardState, name: SessionName, earlier: RunRecord['writes'] = []): void {
  for (const [file, at] of [...earlier, ...(runs.get(keyOf(name))?.writes ?? [])]) {
    if ((writes.get(file)?.at ?? 0) < at + SAME_WRITE_MS) writes.delete(file)
  }
  runs.delete(keyOf(name))
}

export function isSameWrite(write: FileWrite | undefined, at: number): boolean {
  return write !== undefined && Math.abs(at - write.at) < SAME_WRITE_MS
}

export function recordWrite(
  { writes }: BoardState,
  claims: Claims,
  file: string,
  at: number,
  source: WriteSource,
): void {
  const last = writes.get(file)
  if (!last) {
    writes.set(file, { file, at, n: 1, sources: [source] })
  } else if (isSameWrite(last, at) && !last.sources.includes(source)) {
    const onDiskAt = source === 'watcher' ? at : last.at
    writes.set(file, { ...last, at: Math.max(at, last.at), onDiskAt, sources: [...last.sources, source] })
  } else if (at > last.at || (at === last.at && source === 'watcher')) {
    const n = isLatestInItsComponent(last, writes, claims) ? last.n + 1 : 1
    // The map's order settles which of two writes in one millisecond came later.
    writes.delete(file)
    writes.set(file, { file, at, n, sources: [source] })
  }
}

function isLatestInItsComponent({ file, at }: FileWrite, writes: BoardState['writes'], claims: Claims): boolean {
  const component = claims(file).at(-1)
  if (component === undefined) return false
  for (const other of writes.values()) if (other.at > at && claims(other.file).includes(component)) return false
  return true
}

export function latestWrites({ writes }: BoardState): FileWrite[] {
  return [...writes.values()].reverse().sort((a, b) => b.at - a.at)
}

/** Keeps each component's last write too, so that a flood in one folder does not erase the rest of the map. */
export function pruneWrites(state: BoardState, claims: Claims): void {
  if (state.writes.size <= LIMITS.rememberedFiles) return
  const touched = new Set<string>()
  for (const [index, { file }] of latestWrites(state).entries()) {
    const before = touched.size
    for (const id of claims(file)) touched.add(id)
    if (index >= LIMITS.rememberedFiles && touched.size === before) state.writes.delete(file)
  }
}
