// One open session: its records, its hooks and its presence, weighed into a state.

import type { Activity } from '../../model/activity.ts'
import { type Fragment, hookedActivity, hooksFragment, recordedActivity } from '../../model/merge.ts'
import type { OpenSession } from '../../model/session.ts'
import { decideState, type Verdict } from '../../model/state.ts'
import { checkoutOf } from '../../system/git.ts'
import type { Machine } from '../../system/machine.ts'
import { commandStartedSince } from '../../system/processes/children.ts'
import { findProcess } from '../../system/processes/identity.ts'
import type { Perch } from '../perch.ts'
import { endedSession } from '../sessions/record.ts'
import { isHidden } from '../store/filter.ts'
import { fragmentsOf } from '../store/fragments.ts'
import { placeOf } from '../store/places.ts'
import { type SessionRow, sessionNamed } from '../store/sessions.ts'
import type { Loaded } from './hooked.ts'
import { resolveSignals } from './signals.ts'

export interface Live {
  session: OpenSession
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

export function liveSession(perch: Perch, machine: Machine, loaded: Loaded): Live {
  const { client, presence } = loaded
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
    const caller = hookState?.process
    const host = caller ? findProcess(machine, caller.pid, { ...caller, aliveAt: undefined })?.pid : presence.pid
    return host ? commandStartedSince(machine, host, at, now) : undefined
  }
  const signs = { records, hooks, hookState, commandSince, signal: presence.status(records, now, hooks) }
  const { activity, signal } = resolveSignals(signs, now)
  const verdict = decideState(activity, { ...presence, signal }, now)
  const row = completed(stored, loaded, verdict, env.home)
  const session: OpenSession = {
    ...endedSession(row, perch),
    ...verdict,
    unseen: isUnseen(verdict, activity, Math.max(row.seenAt, presence.openedAt ?? 0)),
    asks: verdict.state === 'waiting' ? askedFor(activity) : null,
    pid: presence.pid,
  }
  return {
    session,
    key: stored?.key,
    activity,
    fragments,
    attach: presence.attach,
    isOutOfSight: presence.aliveAt !== undefined,
    hidden: isHidden(perch.config.hide, row),
  }
}

/** Fills in what the records do not say yet. */
function completed(
  stored: SessionRow | undefined,
  { client, root, presence }: Loaded,
  { since }: Verdict,
  home: string,
): SessionRow {
  const row = stored ?? {
    ...{ key: 0, client, id: presence.id, root, listed: 0, headless: 0, seenAt: 0 },
    ...{ startedAt: 0, updatedAt: 0, sourceGone: 0, detail: null, branch: null, source: null, title: null },
    ...{ firstPrompt: null, successor: null, cwd: null, project: null, projectPath: null, worktree: null },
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

/** A turn that ended before the session was opened again has been seen. */
function isUnseen({ state, detail }: Verdict, activity: Activity, seenAt: number): boolean {
  const endedAt = activity.turn === 'running' ? activity.lastEventAt : activity.since
  return state === 'idle' && (detail === 'completed' || detail === 'failed') && endedAt > seenAt
}

function askedFor({ waiting, openTools }: Activity): string | null {
  // A subagent's call comes after the call that started the subagent.
  const tool = openTools.find(({ asks }) => asks) ?? openTools.at(-1)
  if (waiting?.detail) return waiting.detail
  if (!tool) return null
  return tool.asks ? tool.detail || null : [tool.name, tool.detail].filter(Boolean).join(': ')
}
