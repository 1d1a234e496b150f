// Which sessions are open: by what each client shows of itself, by their hooks, and by their posts. One whose process
// perch cannot see does not count as gone without proof.

import { accessSync, constants } from 'node:fs'
import { outOfSight, type Presence } from '../../clients/client.ts'
import { messageOf, ProbeFailed, type Problem } from '../../model/errors.ts'
import { LIMITS } from '../../model/limits.ts'
import { isWithin } from '../../model/paths.ts'
import type { Evidence } from '../../model/state.ts'
import { dataFolder } from '../../system/environment.ts'
import { statOf } from '../../system/files.ts'
import type { Machine } from '../../system/machine.ts'
import { checkMount } from '../../system/mounts/guard.ts'
import { findProcess, isOutOfSight } from '../../system/processes/find.ts'
import { clientNamed } from '../ingest/roots.ts'
import type { Perch } from '../perch.ts'
import { type Hooked, hookedSessions, setHooked } from '../store/hooks.ts'
import type { LastState } from '../store/open-sessions.ts'
import { isForgotten, knownSessionKey } from '../store/sessions.ts'
import { terminalBindings } from '../store/terminal-bindings.ts'
import { checking, type Unchecked, whyUnchecked } from './failed-probes.ts'
import { isBoundElsewhere } from './terminal-bindings.ts'

/** A session that may be open. Its state is not decided yet. */
export interface Candidate {
  client: string
  /** Null for an agent that posts under a name of its own. */
  root: string | null
  presence: Presence
  /** Stands for its state, since that could not be checked. */
  last?: LastState
}

const POSTED: Evidence = {
  source: 'timeout',
  says: `it counts as open until ${LIMITS.postSilenceMs / 60_000} min after its last post`,
  unsure: true,
}

/** A folder that cannot be read is added to `problems`, and a client whose probe fails to `unchecked`. Neither costs another. */
export async function findCandidates(
  perch: Perch,
  machine: Machine,
  problems: Problem[],
  unchecked: Unchecked[],
): Promise<Candidate[]> {
  const onBothSides = perch.sides?.length ? (await import('../wsl/presence.ts')).presenceIn : undefined
  const shown = await Promise.all(
    perch.roots.map(async (root) => {
      const { client, path, side } = root
      try {
        if (!side) checkMount(path)
        if (side?.state() === 'unknown') throw new ProbeFailed(`wsl.exe did not say whether ${side.known.name} runs`)
        problems.push(...(client.extraWatchDirs?.(path) ?? []).flatMap(whyUnreadable))
        const presences = await (onBothSides?.(perch, root, machine) ?? client.presence(path, machine, perch.env))
        return presences.map((presence) => ({ client: client.name, root: path, presence }))
      } catch (error) {
        if (error instanceof ProbeFailed)
          unchecked.push({ client: client.name, root: side && path, why: error.message })
        else problems.push({ path, message: messageOf(error) })
        return []
      }
    }),
  )
  const [all, hooked] = [shown.flat(), hookedSessions(perch.store)]
  const clients = new Set(
    [...all, ...hooked].flatMap(({ client }) => (whyUnchecked(unchecked, client, null) ? [] : client)),
  )
  return [...clients]
    .flatMap((name) => {
      const isOwn = ({ client }: { client: string }): boolean => client === name
      return checking(unchecked, name, () => combined(perch, machine, all.filter(isOwn), hooked.filter(isOwn))) ?? []
    })
    .filter(({ client, presence }) => !isForgotten(perch.store, client, presence.id))
}

/** One client's sessions, by what it shows and by its hooks and posts. */
function combined(perch: Perch, machine: Machine, shown: Candidate[], hooked: Hooked[]): Candidate[] {
  const { open, unreachable, posted } = sortHooked(perch, machine, hooked)
  const found = withoutDisproved(perch, machine, [
    ...withHooked(perch, machine, withoutPlaceholders(shown), open),
    ...unreachable.flatMap((session) => outOfSightCandidate(perch, machine, session, unreachable)),
  ])
  return [...found, ...postedCandidates(perch, posted, found)]
}

/** A process that is known only by its pid in one of a client's folders may have its session in another. */
function withoutPlaceholders(shown: Candidate[]): Candidate[] {
  const isPlaceholder = ({ presence }: Candidate): boolean => presence.id === `pid-${presence.pid}`
  const sessions = shown.filter((each) => !isPlaceholder(each))
  const hasSession = ({ client, presence }: Candidate): boolean =>
    sessions.some((other) => other.client === client && other.presence.pid === presence.pid)
  return shown.filter((each) => !isPlaceholder(each) || !hasSession(each))
}

/** To a client's `presence`, a folder that may not be read is the same as an empty one. */
function whyUnreadable(path: string): Problem[] {
  try {
    if (statOf(path)) accessSync(path, constants.R_OK | constants.X_OK)
    return []
  } catch (error) {
    return [{ path, message: messageOf(error) }]
  }
}

/** Groups the sessions that no hook has closed, and takes those that have ended all the same off that list. */
function sortHooked(
  perch: Perch,
  machine: Machine,
  hooked: Hooked[],
): Record<'open' | 'unreachable' | 'posted', Hooked[]> {
  const [open, unreachable, posted, ended]: [Hooked[], Hooked[], Hooked[], Hooked[]] = [[], [], [], []]
  for (const session of hooked) {
    const { state, lastAt } = session
    const silentMs = perch.now() - lastAt
    if (!state.process) {
      const [group, limit] = state.posted ? [posted, LIMITS.postSilenceMs] : [open, LIMITS.hookSilenceMs]
      ;(silentMs < limit ? group : ended).push(session)
      continue
    }
    const { pid, startTicks } = state.process
    const clues = { aliveAt: lastAt, startTicks }
    const living = findProcess(machine, pid, clues)
    // A process in a container has another pid here than the one that its hook recorded.
    if (living) open.push({ ...session, state: { ...state, process: { pid: living.pid, startTicks } } })
    else if (silentMs > LIMITS.restoreMs || !isOutOfSight(machine, clues, dataFolder(perch.env))) ended.push(session)
    else unreachable.push(session)
  }
  if (ended.length > 0) unlist(perch, ended)
  return { open, unreachable, posted }
}

/** Keeps each poll's list short. A session that has had another hook meanwhile stays. */
function unlist({ store }: Perch, sessions: Hooked[]): void {
  const versionOf = ({ client, id, lastAt }: Hooked): string => `${client} ${lastAt} ${id}`
  const ended = new Set(sessions.map(versionOf))
  store.write(() => {
    for (const session of hookedSessions(store)) {
      if (ended.has(versionOf(session))) setHooked(store, session.client, session.id, false)
    }
  })
}

/** Adds the sessions that are `open` by their hooks to those that the clients show. */
function withHooked(perch: Perch, machine: Machine, shown: Candidate[], open: Hooked[]): Candidate[] {
  let all = shown.filter((each) => !isOverruled(each, open))
  for (const session of open) {
    const [{ client, id }, pid] = [session, session.state.process?.pid]
    const own = all.filter((each) => each.client === client)
    if (own.some(({ presence }) => presence.id === id)) continue
    const found = hookedCandidate(perch, machine, session)
    if (!found || hasMovedOn(session, open)) continue
    // A process shows one session. The hooks know which, unless the client itself names it.
    const rival = sharesProcess(client) ? undefined : own.find(({ presence }) => presence.pid === pid)
    if (rival && !rival.presence.evidence.some(({ unsure }) => unsure)) continue
    all = [...all.filter((each) => each !== rival), found]
  }
  return all
}

const sharesProcess = (client: string): boolean => clientNamed(client)?.hooks?.sharesProcess === true

function isOverruled({ client, presence }: Candidate, open: Hooked[]): boolean {
  if (!clientNamed(client)?.hooks?.overrulesPresence) return false
  return open.some(
    (hooked) => hooked.client === client && (hooked.id === presence.id || hooked.state.process?.pid === presence.pid),
  )
}

/** Its process has since run a hook for another session. */
function hasMovedOn({ client, state: { process, last } }: Hooked, others: Hooked[]): boolean {
  if (!process || sharesProcess(client)) return false
  return others.some(
    (other) => other.client === client && other.state.process?.pid === process.pid && other.state.last.at > last.at,
  )
}

function hookedCandidate({ roots }: Perch, machine: Machine, { client, id, cwd, state }: Hooked): Candidate | null {
  const own = roots.filter((each) => each.client.name === client)
  const holder = own.find(({ path }) => state.transcript && isWithin(path, state.transcript))
  const root = holder ?? own[0]
  if (!root) return null
  const pid = state.process?.pid ?? null
  // A payload must not have perch read a file outside the client's folder.
  const transcript = holder && !/[/\\]\.\.[/\\]/.test(state.transcript ?? '') ? state.transcript : undefined
  const followed = root.client.hooks?.follow?.({ id, cwd, pid, transcript }, root.path, machine)
  if (followed === null) return null
  const openedAt = state.openedAt ?? (pid && machine.process(pid)?.startedAt) ?? null
  const presence = { id, cwd, pid, attached: true, openedAt, sources: [], evidence: [whyOpen(pid)], status: () => null }
  return { client, root: root.path, presence: { ...presence, ...followed } }
}

function whyOpen(pid: number | null): Evidence {
  if (pid) return { source: 'process', says: `pid ${pid} is alive and ran this session's hooks` }
  const says = `no process is known, so it counts as open until ${LIMITS.hookSilenceMs / 3_600_000} h after its last hook`
  return { source: 'timeout', says, unsure: true }
}

function outOfSightCandidate(perch: Perch, machine: Machine, session: Hooked, others: Hooked[]): Candidate[] {
  const found = hookedCandidate(perch, machine, session)
  if (!found || hasMovedOn(session, others)) return []
  const { id, cwd, sources } = found.presence
  const openedAt = session.state.openedAt ?? null
  return [{ ...found, presence: outOfSight({ id, cwd, sources, openedAt, aliveAt: session.lastAt }) }]
}

/** A session is not out of sight if perch sees its process, or saw it during this run and so knows that it has gone. */
function withoutDisproved(perch: Perch, machine: Machine, candidates: Candidate[]): Candidate[] {
  const inSight = candidates.filter(({ presence }) => presence.aliveAt === undefined)
  if (inSight.length === candidates.length) return candidates
  const since = perch.now() - LIMITS.restoreMs
  const bindings = terminalBindings(perch.store, since).filter(
    (each) => each.pid && !isBoundElsewhere(perch, machine, each),
  )
  return candidates.filter(({ client, presence: { id, aliveAt, openedAt } }) => {
    if (aliveAt === undefined) return true
    if (aliveAt < since) return false
    if (inSight.some((other) => other.client === client && other.presence.id === id)) return false
    const key = knownSessionKey(perch.store, client, id)
    return !bindings.some(({ session, seenAt }) => session === key && seenAt >= (openedAt ?? aliveAt))
  })
}

/** The client's `follow` is not asked: it expects hooks to name a process, and reads the files that they name. */
function postedCandidates(perch: Perch, posted: Hooked[], found: Candidate[]): Candidate[] {
  const candidateOf = ({ client, id }: Hooked): Candidate | undefined =>
    found.find((other) => other.client === client && other.presence.id === id)
  // While its client shows it, its earlier posts need not keep it open. So it ends when the client closes it.
  const shown = posted.filter((session) => candidateOf(session) && candidateOf(session)?.presence.aliveAt === undefined)
  if (shown.length > 0) unlist(perch, shown)
  return posted.flatMap((session) => {
    if (candidateOf(session)) return []
    const { client, id, cwd, state } = session
    const root = perch.roots.find((each) => each.client.name === client)?.path ?? null
    const known = { id, cwd, pid: null, attached: true, openedAt: state.openedAt ?? null }
    return { client, root, presence: { ...known, sources: [], evidence: [POSTED], status: () => null } }
  })
}
