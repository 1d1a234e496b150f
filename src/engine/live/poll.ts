// The sessions that are open now. Only their own files are read, however large the history.

import type { Problem } from '../../model/errors.ts'
import { LIMITS } from '../../model/limits.ts'
import { byUrgency, isSameSession, type OpenSession } from '../../model/session.ts'
import type { DonePane } from '../../model/visit.ts'
import type { Watch } from '../../system/machine.ts'
import type { Answer } from '../api.ts'
import type { Extension } from '../extension.ts'
import { takeSpool } from '../hooks/take-spool.ts'
import { updateSources } from '../ingest/indexing.ts'
import type { Perch } from '../perch.ts'
import { addCollisions } from './concerns.ts'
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
  /** Of the sessions that stay done until the user goes there. */
  donePanes: DonePane[]
}

/** What to bring up to date: nothing, the open sessions, or every session. */
export type Depth = 'cached' | 'open' | 'history'

export type Snapshot = Pick<PollResult, 'open' | 'all' | 'silent' | 'closed'> & Answer

export async function poll(perch: Perch<Extension>, watch?: Watch): Promise<PollResult> {
  const isWatching = watch !== undefined
  // Before the processes are listed, so that whatever ran a hook is either seen or gone.
  const spooled = await takeSpool(perch)
  const machine = await perch.machine(watch)
  const problems: Problem[] = []
  const candidates = await findCandidates(perch, machine, problems)
  const sources = candidates.flatMap(({ client, root, presence }) =>
    root === null ? [] : presence.sources.map((source) => ({ ...source, client, root })),
  )
  const read = await updateSources(perch, sources)
  problems.push(...read.problems)
  await noteRuns(perch, machine, candidates)

  const now = perch.now()
  const [current, quiet]: [Live[], Live[]] = [[], []]
  for (const each of candidates) {
    const live = liveSession(perch, machine, each)
    ;(isSilent(each, live, now) ? quiet : current).push(live)
  }
  const present = mostUrgentFirst(current.filter(({ session }) => session.state !== 'ended'))
  const donePanes = present.some(({ session }) => session.unseen)
    ? await (await import('./visits.ts')).clearVisited(perch, machine, present, isWatching)
    : []
  // Two terminals can have one session open: the more urgent is kept.
  const isFirst = ({ session }: Live, index: number): boolean =>
    present.findIndex((each) => isSameSession(each.session, session)) === index
  const all = mostUrgentFirst(withoutClosed(perch.store, present.filter(isFirst), now))
  const silent = quiet.length > 0 ? withoutClosed(perch.store, quiet, now) : []
  const closed = present.filter(({ session }) => !all.some((each) => isSameSession(each.session, session)))
  const open = all.filter(({ hidden }) => !hidden)
  const sessionsOf = (lives: Live[]): OpenSession[] => lives.map(({ session }) => session)
  // Hidden ones last, so that they leave no gaps in a first list.
  const numbered = sessionsOf([...open, ...all.filter(({ hidden }) => hidden)])
  numberSessions(perch.store, numbered, sessionsOf(present), now)
  await addCollisions(perch, all)
  for (const each of perch.extensions) each.onPoll?.(perch, open)
  updateBindings(perch, machine, all)
  return { open, all, silent, closed, changed: new Set([...spooled, ...read.sessions]), problems, donePanes }
}

const mostUrgentFirst = (lives: Live[]): Live[] => lives.sort((a, b) => byUrgency(a.session, b.session))

/** A file that a killed process left behind must not keep a session that is out of sight open for good. */
function isSilent({ presence: { aliveAt } }: Candidate, { activity }: Live, now: number): boolean {
  return aliveAt !== undefined && now - Math.max(aliveAt, activity.lastEventAt) >= LIMITS.hookSilenceMs
}
