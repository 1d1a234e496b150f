// The sessions that are open now. Only their own files are read, however large the history.

import type { Problem } from '../../model/errors.ts'
import { LIMITS } from '../../model/limits.ts'
import { byUrgency, isSameSession, type OpenSession } from '../../model/session.ts'
import type { DonePane } from '../../model/visit.ts'
import type { Machine, Watch } from '../../system/machine.ts'
import type { Answer } from '../api.ts'
import type { Extension } from '../extension.ts'
import { takeSpool } from '../hooks/take-spool.ts'
import { updateSources } from '../ingest/indexing.ts'
import type { Perch } from '../perch.ts'
import { openRows } from '../store/open-sessions.ts'
import { addCollisions } from './concerns.ts'
import { checking, type Unchecked, unlessProbeFails, whyUnchecked } from './failed-probes.ts'
import { lastKnownCandidates, saveLastStates } from './last-known.ts'
import { type Live, liveSession } from './live-session.ts'
import { numberSessions } from './numbers.ts'
import { type Candidate, findCandidates } from './presence.ts'
import { noteRuns } from './runs.ts'
import { withoutClosed } from './set-aside.ts'
import { updateBindings } from './terminal-bindings.ts'

export interface PollResult {
  /** Most urgent first. */
  open: Live[]
  /** With those that the config hides. */
  all: Live[]
  /** Those that may still be open where perch cannot see, but have long been silent. `resume` must not reopen them. */
  silent: Live[]
  /** Those that only the user counts as ended. */
  closed: Live[]
  /** The keys of the sessions whose records this poll changed, open or not. */
  changed: Set<number>
  problems: Problem[]
  /** These sessions are as they were last known, and others beside them may be open. */
  unchecked: Unchecked[]
  /** Of the sessions that stay done until the user goes there. */
  donePanes: DonePane[]
}

/** What to bring up to date: nothing, the open sessions, or every session. */
export type Depth = 'cached' | 'open' | 'history'

export type Snapshot = Pick<PollResult, 'open' | 'all' | 'silent' | 'closed' | 'unchecked'> & Answer

export async function poll(perch: Perch<Extension>, watch?: Watch): Promise<PollResult> {
  const isWatching = watch !== undefined
  // Before the processes are listed, so that whatever ran a hook is either seen or gone.
  const spooled = await takeSpool(perch)
  const machine = await perch.machine(watch)
  const problems: Problem[] = []
  const unchecked: Unchecked[] = []
  const candidates = await findCandidates(perch, machine, problems, unchecked)
  const sources = candidates.flatMap(({ client, root, presence }) =>
    root === null ? [] : presence.sources.map((source) => ({ ...source, client, root })),
  )
  const read = await updateSources(perch, sources)
  problems.push(...read.problems)
  await unlessProbeFails(() => noteRuns(perch, machine, candidates))

  const now = perch.now()
  const lives = livesOf(perch, machine, candidates, unchecked, new Set(spooled))
  const quiet = lives.filter((live) => isSilent(live, now))
  const present = mostUrgentFirst(lives.filter((live) => !quiet.includes(live) && live.session.state !== 'ended'))
  const clearVisited = async (): Promise<DonePane[]> =>
    (await import('./visits.ts')).clearVisited(perch, machine, present, isWatching)
  const donePanes = (present.some(({ session }) => session.unseen) && (await unlessProbeFails(clearVisited))) || []
  const rows = openRows(perch.store)
  // Two terminals can have one session open: the more urgent is kept.
  const isFirst = ({ session }: Live, index: number): boolean =>
    present.findIndex((each) => isSameSession(each.session, session)) === index
  const all = mostUrgentFirst(withoutClosed(rows, present.filter(isFirst), now))
  const silent = withoutClosed(rows, quiet, now)
  const closed = present.filter(({ session }) => !all.some((each) => isSameSession(each.session, session)))
  const open = all.filter(({ hidden }) => !hidden)
  const sessionsOf = (lives: Live[]): OpenSession[] => lives.map(({ session }) => session)
  // Hidden ones last, so that they leave no gaps in a first list.
  const numbered = sessionsOf([...open, ...all.filter(({ hidden }) => hidden)])
  numberSessions(perch.store, rows, numbered, sessionsOf(present), now)
  saveLastStates(perch, rows, all)
  await addCollisions(perch, all)
  for (const each of perch.extensions) each.onPoll?.(perch, open)
  await unlessProbeFails(() => updateBindings(perch, machine, all))
  const changed = new Set([...spooled, ...read.sessions])
  return { open, all, silent, closed, changed, problems, unchecked, donePanes }
}

/** A probe can fail here too, and then all of that client's sessions are as they were last known. */
function livesOf(
  perch: Perch,
  machine: Machine,
  candidates: Candidate[],
  unchecked: Unchecked[],
  hooked: Set<number>,
): Live[] {
  const checked = candidates.flatMap(
    (each) => checking(unchecked, each.client, () => liveSession(perch, machine, each)) ?? [],
  )
  return [
    ...checked.filter(({ candidate: { client, root } }) => !whyUnchecked(unchecked, client, root)),
    ...lastKnownCandidates(perch, machine, unchecked, hooked).map((each) => liveSession(perch, machine, each)),
  ]
}

const mostUrgentFirst = (lives: Live[]): Live[] => lives.sort((a, b) => byUrgency(a.session, b.session))

/** A file that a killed process left behind must not keep a session that is out of sight open for good. */
function isSilent({ candidate, activity }: Live, now: number): boolean {
  const { aliveAt } = candidate.presence
  return aliveAt !== undefined && now - Math.max(aliveAt, activity.lastEventAt) >= LIMITS.hookSilenceMs
}
