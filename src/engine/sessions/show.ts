// One session in detail.

import { CLOCK_SLACK_MS } from '../../model/hook-activity.ts'
import { memoize } from '../../model/memoize.ts'
import { type Fragment, hooksFragment, mergedActivity, subagentFragments, titleFrom } from '../../model/merge.ts'
import type { Progress, Session } from '../../model/session.ts'
import { isSameSession } from '../../model/session.ts'
import { gravestFirst } from '../../model/work/concerns.ts'
import { editOf, editsIn } from '../../model/work/resolve.ts'
import type { Answer, ShowRequest, ShowResult } from '../api.ts'
import type { Live } from '../live/live-session.ts'
import type { Perch } from '../perch.ts'
import { isHidden } from '../store/filter.ts'
import { fragmentsOf, writesOf } from '../store/fragments.ts'
import { isForgotten, type SessionRow, sessionNamed } from '../store/sessions.ts'
import { sessionsSharingWrites } from '../store/shared-writes.ts'
import type { Store } from '../store/store.ts'
import { collisionsOf, type Records } from './collisions.ts'
import { conversationOf } from './conversation.ts'
import { workOf } from './outcome.ts'
import { currentSession } from './record.ts'
import { ownRecords, recordedWork } from './work.ts'

const NO_WORK: ReturnType<typeof workOf> = { files: [], commits: [], pullRequests: [], checks: [], isPartial: true }

export async function show(
  perch: Perch,
  { session: name, include = [], step }: ShowRequest,
  open: Live[],
): Promise<Omit<ShowResult, keyof Answer>> {
  const { store } = perch
  // Only a step needs the parsers' driver.
  const stepOf = step === undefined ? undefined : (await import('./step.ts')).stepOf
  const { work, readStep, ...shown } = store.read(() => {
    const live = open.find(({ session }) => isSameSession(session, name))
    const stored = sessionNamed(store, name.client, name.id)
    const row = stored && !isForgotten(store, name.client, name.id) ? stored : undefined
    const session = row ? currentSession(row, perch, open) : live?.session
    if (!session) return { session: null, isListed: false, work: undefined, readStep: undefined }
    // An open session has no row until its first record, and no row has the key 0.
    const key = row?.key ?? 0
    const recorded = memoize(() => recordedWork(store, fragmentsOf(store, key)), 1)
    const own = memoize(() => (row ? ownRecords(store, row, recorded().records) : []), 1)
    const records = () => ({ all: recorded().records, own: own() })
    const diffs = include.includes('diffs')
    return {
      session: row && !live ? withCollisions(perch, session, row, records) : session,
      isListed: live ? !live.hidden : row?.listed === 1 && !isHidden(perch.config.hide, row),
      ...(include.includes('conversation') && {
        conversation: conversationOf(perch, key, { work: recorded(), diffs }),
      }),
      ...(include.includes('progress') && { progress: progressOf(store, key, live) }),
      ...(include.includes('work') && { work: row ? workOf(store, row, own()) : NO_WORK }),
      ...(include.includes('edits') && { edits: editsIn(own(), row?.cwd ?? undefined).map(editOf) }),
      readStep: stepOf?.(store, key, recorded(), step ?? ''),
    }
  })
  const answer = { ...shown, ...(readStep && { step: await readStep() }) }
  if (!work || !shown.session) return answer
  const { commitsNow } = await import('./commits.ts')
  return { ...answer, work: { ...work, commits: await commitsNow(perch, shown.session, work.commits) } }
}

/** An open session has them from the poll. */
function withCollisions(perch: Perch, session: Session, row: SessionRow, records: Records): Session {
  const others = row.listed ? sessionsSharingWrites(perch.store, row.key, row.startedAt) : []
  return {
    ...session,
    concerns: gravestFirst([...session.concerns, ...collisionsOf(perch, row, others, new Set(), 0, records)]),
  }
}

function progressOf(store: Store, key: number, live: Live | undefined): Progress {
  const fragments = live?.fragments ?? fragmentsOf(store, key)
  const { lastEventAt, openTools, recentTools, todos } = live?.activity ?? mergedActivity(fragments)
  const roles = [...new Set(fragments.map(({ role }) => role))]
  const subagents = subagentsOf(fragments)
  return { lastEventAt, openTools, recentTools, todos, subagents, roles, writes: writesOf(store, key) }
}

function subagentsOf(fragments: Fragment[]): Progress['subagents'] {
  const recorded = subagentFragments(fragments).map(({ agent, summary }) => ({
    name: summary.title ?? (summary.firstPrompt ? titleFrom(summary.firstPrompt) : agent),
    startedAt: summary.startedAt,
    updatedAt: summary.updatedAt,
    isRunning: summary.activity.turn === 'running' && !summary.activity.mayBeOver,
  }))
  // One that was posted may have a transcript too, under an id that the post does not have.
  const posted = (hooksFragment(fragments)?.summary.hooks?.subagents ?? [])
    .filter(({ name, startedAt }) =>
      recorded.every((each) => each.name !== name && Math.abs(each.startedAt - startedAt) > CLOCK_SLACK_MS),
    )
    .map(({ endedAt, ...each }) => ({ ...each, updatedAt: endedAt ?? each.startedAt, isRunning: !endedAt }))
  return [...recorded, ...posted].sort((a, b) => a.startedAt - b.startedAt)
}
