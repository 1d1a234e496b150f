// Which sessions are open: by what each client shows of itself, and by their hooks. One whose process perch cannot see
// does not count as gone without proof.
import { outOfSight, type Presence } from '../../clients/client.ts'
import { LIMITS } from '../../model/limits.ts'
import { isWithin } from '../../model/paths.ts'
import type { Evidence } from '../../model/state.ts'
import { dataFolder } from '../../system/environment.ts'
import type { Machine } from '../../system/machine.ts'
import { findProcess, isOutOfSight } from '../../system/processes/find.ts'
import { clientNamed } from '../ingest/roots.ts'
import type { Perch } from '../perch.ts'
import { type Hooked, hookedSessions, setHooked } from '../store/hooks.ts'
import { sessionNamed } from '../store/sessions.ts'
import { terminalBindings } from '../store/terminal-bindings.ts'
import type { Live } from './live-session.ts'
import { isNotedElsewhere } from './terminal-bindings.ts'

export interface Loaded {
  client: string
  /** Null for an agent that posts under a name of its own. */
  root: string | null
  presence: Presence
}

const POSTED: Evidence = {
  source: 'timeout',
  says: `it counts as open until ${LIMITS.postSilenceMs / 60_000} min after its last post`,
  unsure: true,
}

export function withHookedSessions(perch: Perch, machine: Machine, loaded: Loaded[]): Loaded[] {
  const now = perch.now()
  const hooked = hookedSessions(perch.store)
  const open = hooked.flatMap((session) => ifOpen(session, machine, now))
  const missing = hooked.filter((session) => !open.some((each) => markOf(each) === markOf(session)))
  const unseen = missing.filter((session) => mayLiveOn(perch, machine, session))
  const ended = missing.filter((session) => !unseen.includes(session))
  if (ended.length > 0) forgetEnded(perch, ended)

  let all = loaded.filter((each) => !isOverruled(each, open))
  for (const session of open) {
    const [{ client, id }, pid] = [session, session.state.process?.pid]
    const own = all.filter((each) => each.client === client)
    if (own.some(({ presence }) => presence.id === id)) continue
    const found = presenceOf(perch, session, machine)
    const sharesProcess = clientNamed(client)?.hooks?.sharesProcess
    if (!found || (!sharesProcess && hasMovedOn(session, open))) continue
    // A process shows one session. The hooks know which, unless the client itself names it.
    const rival = sharesProcess ? undefined : own.find(({ presence }) => presence.pid === pid)
    if (rival && !rival.presence.evidence.some(({ unsure }) => unsure)) continue
    all = [...all.filter((each) => each !== rival), found]
  }
  for (const session of unseen) {
    const found = presenceOf(perch, session, machine)
    if (!found || (!clientNamed(session.client)?.hooks?.sharesProcess && hasMovedOn(session, unseen))) continue
    const { id, cwd, sources } = found.presence
    const presence = outOfSight({ id, cwd, sources, openedAt: session.state.openedAt ?? null, aliveAt: session.lastAt })
    all.push({ ...found, presence })
  }
  return all
}

function isOverruled({ client, presence }: Loaded, open: Hooked[]): boolean {
  if (!clientNamed(client)?.hooks?.overrulesPresence) return false
  return open.some(
    (hooked) =>
      hooked.client === client &&
      !hooked.state.posted &&
      (hooked.id === presence.id || hooked.state.process?.pid === presence.pid),
  )
}

/** With the pid that its process has here, which in a container is not the one that the hook recorded. */
function ifOpen(session: Hooked, machine: Machine, now: number): Hooked[] {
  const { state, lastAt } = session
  if (!state.process)
    return now - lastAt < (state.posted ? LIMITS.postSilenceMs : LIMITS.hookSilenceMs) ? [session] : []
  const { pid, startTicks } = state.process
  const living = findProcess(machine, pid, { aliveAt: lastAt, startTicks })
  return living ? [{ ...session, state: { ...state, process: { pid: living.pid, startTicks } } }] : []
}

function mayLiveOn({ env, now }: Perch, machine: Machine, { state: { process }, lastAt }: Hooked): boolean {
  if (!process || now() - lastAt > LIMITS.restoreMs) return false
  return isOutOfSight(machine, { aliveAt: lastAt, startTicks: process.startTicks }, dataFolder(env))
}

const markOf = ({ client, id, lastAt }: Hooked): string => `${client} ${lastAt} ${id}`

function hasMovedOn({ client, state }: Hooked, open: Hooked[]): boolean {
  const { process, last } = state
  return open.some(
    (other) =>
      process && other.client === client && other.state.process?.pid === process.pid && other.state.last.at > last.at,
  )
}

/** So that the list stays short. A session that has had another hook meanwhile stays. */
function forgetEnded({ store }: Perch, sessions: Hooked[]): void {
  const ended = new Set(sessions.map(markOf))
  store.write(() => {
    for (const session of hookedSessions(store)) {
      if (ended.has(markOf(session))) setHooked(store, session.client, session.id, false)
    }
  })
}

function presenceOf({ roots }: Perch, { client, id, cwd, state }: Hooked, machine: Machine): Loaded | undefined {
  const own = roots.filter((each) => each.client.name === client)
  if (state.posted) {
    // `follow` is for a client's own hooks: it takes them to name a process, and reads the files that they name.
    const known = { id, cwd, pid: null, attached: true, openedAt: state.openedAt ?? null, sources: [] }
    return { client, root: own[0]?.path ?? null, presence: { ...known, evidence: [POSTED], status: () => null } }
  }
  const holder = own.find(({ path }) => state.transcript && isWithin(path, state.transcript))
  const root = holder ?? own[0]
  if (!root) return undefined
  const pid = state.process?.pid ?? null
  // A payload must not have perch read a file outside the client's folder.
  const transcript = holder && !/[/\\]\.\.[/\\]/.test(state.transcript ?? '') ? state.transcript : undefined
  const followed = root.client.hooks?.follow?.({ id, cwd, pid, transcript }, root.path, machine)
  if (followed === null) return undefined
  const openedAt = state.openedAt ?? (pid && machine.process(pid)?.startedAt) ?? null
  const presence = { id, cwd, pid, attached: true, openedAt, sources: [], evidence: [whyOpen(pid)], status: () => null }
  return { client, root: root.path, presence: { ...presence, ...followed } }
}

function whyOpen(pid: number | null): Evidence {
  if (pid) return { source: 'process', says: `pid ${pid} is alive and ran this session's hooks` }
  const says = `no process is known, so it counts as open until ${LIMITS.hookSilenceMs / 3_600_000} h after its last hook`
  return { source: 'timeout', says, unsure: true }
}

/** Drops those whose process is seen, or was seen from here during this run and so is known to have gone. */
export function withoutSettled(perch: Perch, machine: Machine, loaded: Loaded[]): Loaded[] {
  const inSight = loaded.filter(({ presence }) => presence.aliveAt === undefined)
  if (inSight.length === loaded.length) return loaded
  const since = perch.now() - LIMITS.restoreMs
  const seen = terminalBindings(perch.store, since).filter(
    (each) => each.pid && !isNotedElsewhere(perch, machine, each),
  )
  return loaded.filter(({ client, presence }) => {
    const aliveAt = presence.aliveAt
    if (aliveAt === undefined) return true
    if (aliveAt < since) return false
    if (inSight.some((other) => other.client === client && other.presence.id === presence.id)) return false
    const key = sessionNamed(perch.store, client, presence.id)?.key
    return !seen.some(({ session, seenAt }) => session === key && seenAt >= (presence.openedAt ?? aliveAt))
  })
}

/** A file that a killed process left behind must not keep a session among the open ones for good. */
export function isSilent({ presence }: Loaded, { activity }: Live, now: number): boolean {
  const aliveAt = presence.aliveAt
  return aliveAt !== undefined && now - Math.max(aliveAt, activity.lastEventAt) >= LIMITS.hookSilenceMs
}
