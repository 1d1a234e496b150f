// The state of one open session, from its records, its hooks and its client's own status.
import type { Presence } from '../../clients/client.ts'
import type { Activity } from '../../model/activity.ts'
import type { App } from '../../model/app.ts'
import { askedFor, doingOf } from '../../model/doing.ts'
import { UNEXPLAINED } from '../../model/failure.ts'
import type { HookState } from '../../model/fragment.ts'
import { CLOCK_SLACK_MS, withHooks } from '../../model/hook-activity.ts'
import { type Fragment, hookedActivity, hooksFragment, recordedActivity } from '../../model/merge.ts'
import type { OpenSession } from '../../model/session.ts'
import type { ClientStatus } from '../../model/state.ts'
import { decideState, KEPT_UNREAD, type Verdict } from '../../model/state.ts'
import { checkedOutIn, checkoutOf } from '../../system/git.ts'
import type { Machine } from '../../system/machine.ts'
import { commandStartedSince, findProcess } from '../../system/processes/find.ts'
import { appOf } from '../../terminals/app.ts'
import type { Perch } from '../perch.ts'
import { endedSession } from '../sessions/record.ts'
import { isHidden } from '../store/filter.ts'
import { fragmentsOf } from '../store/fragments.ts'
import { placeOf } from '../store/places.ts'
import { lastRun, recordedApp, type SessionRow, sessionNamed } from '../store/sessions.ts'
import { concernsInTurn } from './concerns.ts'
import { currentWorktree } from './place.ts'
import type { Candidate } from './presence.ts'

export interface Live {
  session: OpenSession
  candidate: Candidate
  /** In the store. A session has none before its first record. */
  key: number | undefined
  activity: Activity
  fragments: Fragment[]
  /** By a rule in the config. */
  hidden: boolean
  /** Its process cannot be seen from here, so it may have ended. */
  isOutOfSight?: boolean
  /** For one that runs in the background: the command that shows it. */
  attach?: string[] | undefined
}

export function liveSession(perch: Perch, machine: Machine, candidate: Candidate): Live {
  const { client, presence, last } = candidate
  const { store, env } = perch
  const now = perch.now()
  const { stored, fragments } = store.read(() => {
    const stored = sessionNamed(store, client, presence.id)
    return { stored, fragments: stored ? fragmentsOf(store, stored.key) : [] }
  })
  const [records, hooks, hookState] = [
    recordedActivity(fragments),
    hookedActivity(fragments),
    hooksFragment(fragments)?.summary.hooks,
  ]
  const commandSince = (at: number): number | undefined => {
    if (last) return undefined
    const caller = hookState?.process
    const host = caller ? findProcess(machine, caller.pid, { ...caller, aliveAt: undefined })?.pid : presence.pid
    return host ? commandStartedSince(machine, host, at, now) : undefined
  }
  const signals = { records, hooks, hookState, commandSince, clientStatus: presence.status(records, now, hooks) }
  const { activity, clientStatus } = resolveSignals(signals, now)
  const standing = last?.hasNewHook ? undefined : last
  const verdict = standing
    ? { state: standing.state, detail: standing.detail, since: standing.since, evidence: presence.evidence }
    : decideState(activity, { ...presence, clientStatus }, now)
  const row = withDefaults(stored, candidate, verdict, env.home)
  const worktree = currentWorktree(perch, row, fragments, presence.cwd)
  const checkout = worktree ?? row.projectPath
  const unseen = standing?.unseen !== false && hasResult(verdict) && isUnread(row, activity, presence.openedAt ?? 0)
  const session: OpenSession = {
    ...endedSession(row, perch),
    // The poll gives these two, since it knows the other sessions.
    ...{ number: 0, snoozedUntil: null },
    app: last ? last.app : currentApp(perch, machine, presence, row),
    worktree,
    currentBranch: checkout && checkedOutIn(checkout),
    ...verdict,
    failure: verdict.detail === 'failed' ? (activity.failure ?? UNEXPLAINED) : null,
    ...(isInTurn(verdict) && { concerns: concernsInTurn(fragments, activity, verdict, now) }),
    unseen,
    ...(unseen && isKeptUnread(row, activity) && { evidence: [...verdict.evidence, KEPT_UNREAD] }),
    asks: verdict.state === 'waiting' ? (clientStatus?.asks ?? askedFor(activity, verdict)) : null,
    doing: doingOf(activity, verdict),
    pid: presence.pid,
  }
  return {
    session,
    candidate,
    key: stored?.key,
    activity,
    fragments,
    attach: presence.attach,
    isOutOfSight: presence.aliveAt !== undefined,
    // A script's session that an editor has opened is the user's, before its records say so.
    hidden: isHidden(perch.config.hide, presence.app ? { ...row, headless: 0 } : row),
  }
}

/** A client knows that an editor runs it, but its process tells better which, and also tells of an editor's terminal. */
function currentApp({ env }: Perch, machine: Machine, { app, pid }: Presence, row: SessionRow): App | null {
  const seen = pid === null ? null : appOf(machine, pid, env.platform)
  const isClientSurer = app && app.kind !== 'terminal' && app.kind !== seen?.kind && seen?.kind !== 'editor'
  return isClientSurer ? app : (seen ?? app ?? recordedApp(row))
}

const isInTurn = ({ state }: Verdict): boolean => state === 'working' || state === 'waiting'

/** Fills in what the records do not say yet. */
function withDefaults(
  stored: SessionRow | undefined,
  { client, root, presence }: Candidate,
  { since }: Verdict,
  home: string,
): SessionRow {
  const row = stored ?? {
    ...{ key: 0, client, id: presence.id, root, listed: 0, headless: 0, seenAt: 0 },
    ...{ startedAt: 0, updatedAt: 0, sourceGone: 0, detail: null, branch: null, source: null, title: null },
    ...{ firstPrompt: null, successor: null, cwd: null, project: null, projectPath: null, worktree: null },
    ...{ failure: null, concerns: null, options: null, run: null, app: null },
  }
  const { cwd } = presence
  return {
    ...row,
    ...(!row.cwd && cwd ? { cwd, ...placeOf(cwd, checkoutOf(cwd, home)) } : {}),
    startedAt: row.startedAt || since,
    updatedAt: row.updatedAt || since,
    sourceGone: row.source ? row.sourceGone : 0,
  }
}

const hasResult = ({ state, detail }: Verdict): boolean =>
  state === 'idle' && (detail === 'completed' || detail === 'failed')

const endOf = ({ turn, lastEventAt, since }: Activity): number => (turn === 'running' ? lastEventAt : since)

const isKeptUnread = (row: SessionRow, activity: Activity): boolean => endOf(activity) <= (lastRun(row)?.unreadAt ?? 0)

/** A turn that ended before the session was opened again has been seen, unless `restore` opened it. */
export function isUnread(row: SessionRow, activity: Activity, openedAt: number): boolean {
  return endOf(activity) > row.seenAt && (endOf(activity) > openedAt || isKeptUnread(row, activity))
}

export interface Signals {
  records: Activity
  hooks: Activity | undefined
  hookState: HookState | undefined
  clientStatus: ClientStatus | null
  /** When the client started a process that still runs, if it did so after `at`. Costly. */
  commandSince(at: number): number | undefined
}

/** A cancelled compaction fires no hook. */
const LONGEST_COMPACTION_MS = 5 * 60_000

/** Ranks the client's own status against its hooks. A sure status outranks them, and a guess does not. */
export function resolveSignals(
  signals: Signals,
  now: number,
): { activity: Activity; clientStatus: ClientStatus | null } {
  const { records, hookState, clientStatus } = signals
  const activity = withHooks(records, signals.hooks)
  if (clientStatus && !clientStatus.evidence.unsure) {
    // Another hook may have blocked the prompt that ours announced.
    const neverRan = clientStatus.state === 'idle' && activity.turn === 'running' && records.turn !== null
    return { activity: neverRan ? records : activity, clientStatus }
  }
  if (hookState?.compacting) {
    const { at } = hookState.last
    if (records.lastEventAt < at + CLOCK_SLACK_MS && now - at < LONGEST_COMPACTION_MS) {
      const evidence = { source: 'hooks', says: 'it is compacting the conversation' }
      return { activity, clientStatus: { state: 'working', since: at, evidence } }
    }
  }
  if (!activity.byHooks || clientStatus?.knowsHooks) return { activity, clientStatus }

  // An approval fires no hook, and the command may run for an hour.
  const since = activity.waiting?.reason === 'permission' ? signals.commandSince(activity.waiting.at) : undefined
  if (since === undefined) return { activity, clientStatus: null }
  const evidence = { source: 'process', says: 'a command has started since permission was asked', unsure: true }
  return { activity: { ...activity, waiting: null }, clientStatus: { state: 'working', since, evidence } }
}
