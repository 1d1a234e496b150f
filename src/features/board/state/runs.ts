// A run is a session as one repository sees it. Here: its card, its path through the components, handoffs, collisions,
// and the cycles that past runs become.

import type { ToolCall } from '../../../model/activity.ts'
import { LIMITS } from '../../../model/limits.ts'
import { shortened } from '../../../model/paths.ts'
import type { OpenSession, Progress, Session } from '../../../model/session.ts'
import type { Claims } from '../plan/plan.ts'
import type { Collision, Run, RunTool } from '../types.ts'
import type { SessionCard } from './state.ts'
import { type BoardState, countDone, keyOf, type RunRecord, type RunSummary } from './state.ts'

export interface SessionProgress {
  session: Session & Partial<Pick<OpenSession, 'since' | 'unseen' | 'asks' | 'number' | 'doing' | 'snoozedUntil'>>
  progress: Progress
}

/** By `keyOf`. A record with no card here is not shown: its session is hidden, or has not been read yet. */
export type Cards = ReadonlyMap<string, SessionCard>

export const KEPT = { path: 20, handoffs: 10, cycles: 30, collisions: 50, writes: 500, subagents: 12 }
export const RETIRE_MS = 2 * 60 * 60_000
const HANDOFF_MS = 10 * 60_000
const SAME_CYCLE_MS = 30 * 60_000

/** A session does not record when its todos changed, so they are compared with those of the `previous` card. */
export function cardOf({ session, progress }: SessionProgress, root: string, previous?: SessionCard): SessionCard {
  const { id, client, title, cwd, startedAt, resume, state, detail, unseen = false, asks = null } = session
  const { worktree, branch, number = null, doing = null, snoozedUntil = null } = session
  const { openTools, recentTools, todos, subagents, roles } = progress
  const isBusy = state === 'working' || state === 'waiting'
  const lastEventAt = Math.max(progress.lastEventAt, session.updatedAt)
  const toolOf = ({ id, name, detail, at }: ToolCall): RunTool => ({
    name,
    detail: shortened(root, detail),
    at,
    callId: id,
  })
  const current = isBusy ? openTools.at(-1) : undefined
  const hasSameTodos = JSON.stringify(todos) === JSON.stringify(previous?.todos ?? [])
  const hasHooks = roles.includes('hooks')
  const hasLog = !hasHooks || roles.some((role) => role !== 'hooks')
  return {
    ...{ id, client, agent: client, provider: client, title, cwd: cwd ?? root, startedAt, lastEventAt, resume },
    ...{ state, detail, since: session.since ?? lastEventAt, unseen, asks, ended: !isBusy },
    ...{ worktree, branch: branch === 'HEAD' ? null : branch, number, doing, snoozedUntil },
    sourceGone: session.sourceGone,
    failure: session.failure,
    concerns: session.concerns,
    status: statusOf(session, hasLog),
    source: [hasHooks && 'hook', hasLog && `${client}-log`].filter(Boolean).join('+'),
    currentTool: current ? toolOf(current) : null,
    recentTools: recentTools.map((call) => ({
      ...{ ...toolOf(call), at: call.at + call.ms, ms: call.ms },
      ...(call.failed && { error: true }),
    })),
    todos,
    todosUpdatedAt: hasSameTodos ? (previous?.todosUpdatedAt ?? null) : progress.lastEventAt,
    subagents: subagents.slice(-KEPT.subagents).map(({ name, startedAt, updatedAt, isRunning, callId }) => {
      const ended = !isBusy || !isRunning
      return { name, startedAt, ended, callId, ...(ended && { endedAt: updatedAt }) }
    }),
  }
}

/** The card of a run that format 1 knew only by its posts. It ends after the same silence as a posted session. */
export function agedCard(card: SessionCard, now: number): SessionCard {
  if (card.state === 'ended' || now - card.lastEventAt <= LIMITS.postSilenceMs) return card
  const outcome = card.ended ? {} : ({ detail: 'unfinished', status: 'unknown' } as const)
  return { ...card, state: 'ended', status: 'ended', ended: true, currentTool: null, asks: null, ...outcome }
}

function statusOf({ state, detail }: Session, hasLog: boolean): Run['status'] {
  if (state === 'working' || state === 'waiting') return 'active'
  // Its hooks stopped in the middle of a turn, and nothing else says what became of it.
  if (detail === 'unfinished' && !hasLog) return 'unknown'
  return detail === 'interrupted' ? detail : state
}

/** Oldest first. */
export function runsOf(state: BoardState, cards: Cards): Run[] {
  const runs = [...state.runs].flatMap(([key, { path }]): Run | [] => {
    const card = cards.get(key)
    if (!card) return []
    const componentId = path.at(-1)?.c ?? null
    const evidence: Run['evidence'] = {
      lifecycle: 'reported',
      todos: card.todosUpdatedAt === null ? 'unknown' : 'reported',
      tools: card.currentTool || card.recentTools.length > 0 ? 'observed' : 'unknown',
      component: componentId === null ? 'unknown' : 'inferred',
    }
    return { ...card, componentId, path, evidence }
  })
  return runs.sort((a, b) => a.startedAt - b.startedAt)
}

export function countCalls({ calls }: RunRecord, { recentTools }: SessionCard): void {
  const ends = recentTools.map(({ at }) => at).filter((at) => at > calls.until)
  calls.count += ends.length
  calls.until = Math.max(calls.until, ...ends)
}

/** False for a write that the record has already. */
export function addRunWrite(record: RunRecord, file: string, at: number): boolean {
  if (record.writes.some((known) => known[0] === file && known[1] >= at)) return false
  record.writes = [...record.writes.filter((known) => known[0] !== file).slice(1 - KEPT.writes), [file, at]]
  return true
}

/** Adds component `c` to the run's path, and a handoff if another run stopped there shortly before. */
export function enterComponent(state: BoardState, cards: Cards, record: RunRecord, c: string, at: number): void {
  const last = record.path.at(-1)
  if (last && (last.c === c || last.at > at)) return
  record.path = [...record.path, { c, at }].slice(-KEPT.path)
  const stoppedHere = ({ ended, componentId, lastEventAt }: Run): boolean =>
    ended && componentId === c && lastEventAt <= at && at - lastEventAt < HANDOFF_MS
  const from = runsOf(state, cards).findLast((run) => keyOf(run) !== keyOf(record) && stoppedHere(run))
  if (from) state.handoffs = [...state.handoffs, { c, from: from.client, to: record.client, at }].slice(-KEPT.handoffs)
}

/** After the plan changes, a run's last write may belong to another component, or to none. */
export function remapPaths({ runs }: BoardState, claims: Claims, ids: Set<string>): void {
  for (const record of runs.values()) {
    record.path = record.path.filter(({ c }) => ids.has(c))
    const [file, at = 0] = record.writes.findLast(([each]) => claims(each).length > 0) ?? []
    const c = file && claims(file).at(-1)
    if (c && c !== record.path.at(-1)?.c) record.path = [...record.path, { c, at }].slice(-KEPT.path)
  }
}

export function collisionsOf(state: BoardState, runs: Run[]): Collision[] {
  const files = new Map<string, Collision>()
  for (const run of runs.filter((each) => each.state !== 'ended')) {
    for (const [file, at] of state.runs.get(keyOf(run))?.writes ?? []) {
      const { sessions = [], clients = [], at: latest = 0 } = files.get(file) ?? {}
      files.set(file, {
        file,
        sessions: [...sessions, run.id],
        clients: [...clients, run.client],
        at: Math.max(at, latest),
      })
    }
  }
  const shared = [...files.values()].filter(({ sessions }) => sessions.length > 1)
  return shared.sort((a, b) => b.at - a.at).slice(0, KEPT.collisions)
}

export function isPast({ state, lastEventAt }: Pick<SessionCard, 'state' | 'lastEventAt'>, now: number): boolean {
  return state === 'ended' && now - lastEventAt > RETIRE_MS
}

/** Moves the runs that ended long ago, and any past the limit, into `cycles`. */
export function retireRuns(state: BoardState, cards: Cards, now: number): void {
  const isOver = (run: Run): number => Number(run.state === 'ended')
  const runs = runsOf(state, cards).sort((a, b) => isOver(b) - isOver(a) || a.lastEventAt - b.lastEventAt)
  for (const [index, run] of runs.entries()) {
    const record = state.runs.get(keyOf(run))
    if (!record || (runs.length - index <= LIMITS.runs && !isPast(run, now))) break
    retireRun(state, record, {
      startedAt: run.startedAt,
      lastEventAt: run.lastEventAt,
      todosDone: countDone(run.todos),
    })
  }
}

export function retireRun(state: BoardState, record: RunRecord, summary: RunSummary): void {
  const { startedAt: start, lastEventAt: end, todosDone } = summary
  const session = {
    agent: record.client,
    componentId: record.path.at(-1)?.c ?? null,
    tools: record.calls.count,
    todosDone,
  }
  const last = state.cycles.at(-1)
  state.runs.delete(keyOf(record))
  if (!last || start - last.end > SAME_CYCLE_MS) {
    state.cycles = [...state.cycles, { start, end, sessions: [session] }].slice(-KEPT.cycles)
    return
  }
  const sessions = [...last.sessions, session].slice(-LIMITS.runs)
  state.cycles = state.cycles.with(-1, { start: Math.min(last.start, start), end: Math.max(last.end, end), sessions })
}
