// Runs together: where each went, who took over from whom, who collides, and what is past.
import { LIMITS } from '../../../model/limits.ts'
import type { Claims } from '../plan/plan.ts'
import type { Collision, Cycle, Run } from '../types.ts'
import type { Observed } from './observed.ts'
import { runOf, type Trail } from './trail.ts'

const KEPT = { path: 20, handoffs: 10, cycles: 30, collisions: 50, writes: 500 }
const HANDOFF_MS = 10 * 60_000
export const RETIRE_MS = 2 * 60 * 60_000
const SAME_CYCLE_MS = 30 * 60_000

export function trailOf({ trails }: Observed, start: Pick<Trail, 'id' | 'agent' | 'cwd' | 'startedAt'>): Trail {
  const trail = trails.get(start.id) ?? { ...start, path: [], writes: [], tools: 0 }
  trails.set(trail.id, trail)
  return trail
}

export function runsOf({ trails }: Observed, now: number): Run[] {
  return [...trails.values()].map((trail) => runOf(trail, now)).sort((a, b) => a.startedAt - b.startedAt)
}

export function extendTrail(observed: Observed, trail: Trail, claims: Claims, file: string, at: number): void {
  if (trail.writes.some((known) => known[0] === file && known[1] >= at)) return
  trail.writes = [...trail.writes.filter((known) => known[0] !== file).slice(1 - KEPT.writes), [file, at]]
  const c = claims(file).at(-1)
  const last = trail.path.at(-1)
  if (c === undefined || (last && (last.c === c || last.at > at))) return
  trail.path = [...trail.path, { c, at }].slice(-KEPT.path)
  const from = runsOf(observed, at).findLast(
    (run) => run.id !== trail.id && run.ended && run.componentId === c && isShortlyBefore(run.lastEventAt, at),
  )
  if (!from) return
  observed.handoffs = [...observed.handoffs, { c, from: from.agent, to: trail.agent, at }].slice(-KEPT.handoffs)
}

const isShortlyBefore = (earlier: number, later: number): boolean => earlier <= later && later - earlier < HANDOFF_MS

/** After the plan changes, a run's last write may belong to another component, or to none. */
export function repinTrails({ trails }: Observed, claims: Claims, ids: Set<string>): void {
  for (const trail of trails.values()) {
    trail.path = trail.path.filter(({ c }) => ids.has(c))
    const [file, at = 0] = trail.writes.findLast(([each]) => claims(each).length > 0) ?? []
    const c = file && claims(file).at(-1)
    if (c && c !== trail.path.at(-1)?.c) trail.path = [...trail.path, { c, at }].slice(-KEPT.path)
  }
}

export function collisionsOf({ trails }: Observed, runs: Run[]): Collision[] {
  const files = new Map<string, Collision>()
  for (const { id } of runs.filter(({ state }) => state !== 'ended')) {
    for (const [file, at] of trails.get(id)?.writes ?? []) {
      const known = files.get(file)
      files.set(file, { file, sessions: [...(known?.sessions ?? []), id], at: Math.max(at, known?.at ?? 0) })
    }
  }
  const shared = [...files.values()].filter(({ sessions }) => sessions.length > 1)
  return shared.sort((a, b) => b.at - a.at).slice(0, KEPT.collisions)
}

export function isRetired(lastEventAt: number, now: number): boolean {
  return now - lastEventAt > RETIRE_MS
}

/** Moves the runs that ended long ago, and any past the limit, into `cycles`. */
export function retireRuns(observed: Observed, now: number): void {
  const isOver = (run: Run): number => Number(run.state === 'ended')
  const runs = runsOf(observed, now).sort((a, b) => isOver(b) - isOver(a) || a.lastEventAt - b.lastEventAt)
  for (const run of runs) {
    if (observed.trails.size <= LIMITS.runs && !(isOver(run) && isRetired(run.lastEventAt, now))) break
    observed.cycles = withRun(observed.cycles, run, observed.trails.get(run.id)?.tools ?? 0)
    observed.trails.delete(run.id)
  }
}

function withRun(cycles: Cycle[], { agent, componentId, todos, startedAt, lastEventAt }: Run, tools: number): Cycle[] {
  const session = { agent, componentId, tools, todosDone: todos.filter(({ status }) => status === 'completed').length }
  const last = cycles.at(-1)
  if (!last || startedAt - last.end > SAME_CYCLE_MS) {
    return [...cycles, { start: startedAt, end: lastEventAt, sessions: [session] }].slice(-KEPT.cycles)
  }
  const sessions = [...last.sessions, session].slice(-LIMITS.runs)
  return cycles.with(-1, { start: Math.min(last.start, startedAt), end: Math.max(last.end, lastEventAt), sessions })
}
