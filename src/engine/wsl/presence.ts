// Which sessions are open on the other side of WSL. A client's files are first read as if no process could be seen, so
// that no pid of that side is taken for one of this. That side's own processes then tell which have ended.
import { type Client, outOfSight, type Presence } from '../../clients/client.ts'
import { LIMITS } from '../../model/limits.ts'
import { type Evidence, TURN_QUIET_MS } from '../../model/state.ts'
import type { Machine } from '../../system/machine.ts'
import { setResting } from '../../system/wsl/distributions.ts'
import { sideOfPath } from '../../system/wsl/known.ts'
import type { OtherProcesses, Side } from '../../system/wsl/side.ts'
import type { Root } from '../ingest/roots.ts'
import type { Perch } from '../perch.ts'
import { sideOfRow } from '../sessions/other-side.ts'
import { filteredKeys } from '../store/filter.ts'
import { sessionAt } from '../store/sessions.ts'
import { sourceRefAt } from '../store/sources.ts'

const BLIND: Machine = {
  ...{ process: () => undefined, processes: () => [], commandLine: () => [], workingFolder: () => null },
  ...{ variables: () => ({}), openFiles: () => [], lockHolders: () => new Map() },
  ...{ terminalTitle: () => null, terminalScreen: () => null },
  view: () => ({
    space: { machine: 'none', boot: 'none', namespace: 'none' },
    bootedAt: 0,
    isNested: false,
    innerPid: () => undefined,
    mountOf: () => 'network',
  }),
}
/** What a client's process is called when it does not name itself. */
const RUNTIME = /^(?:node|bun|deno|MainThread)\b/i
const REST = { everyMs: 5 * 60_000, forMs: 60_000 }

/** By side, when it last had a session open. */
const openAt = new Map<string, number>()

/** In place of the client's `presence`, on a machine with two sides. Any folder may be written from both. */
export async function presenceIn(perch: Perch, root: Root, machine: Machine): Promise<Presence[]> {
  const { client, path, side } = root
  if (side?.state() === 'stopped') return []

  // As on Linux, where an adapter learns of locks from the machine alone.
  const unseen = await client.presence(path, BLIND, { ...(side?.env ?? perch.env), platform: 'linux' })
  const found = new Map([...lately(perch, root), ...unseen].map((each) => [each, whereItRuns(perch, root, each)]))
  const theirs = new Map<string, Presence>()
  for (const [presence, where] of found) {
    const checked = where && (await confirmed(presence, client, where))
    if (!where || !checked) continue
    theirs.set(checked.id, checked)
    if (perch.now() - (checked.aliveAt ?? 0) < LIMITS.hookSilenceMs) openAt.set(where.label, perch.now())
  }

  const ownIds = new Set([...found].flatMap(([{ id }, where]) => (where ? [] : id)))
  const own = !side || ownIds.size > 0 ? await client.presence(path, machine, perch.env) : []
  const ours = own.filter((each) => !whereItRuns(perch, root, each) && (!side || ownIds.has(each.id)))
  return [...ours, ...[...theirs.values()].filter(({ id }) => !ours.some((each) => each.id === id))]
}

/** Undefined for this side. */
function whereItRuns({ sides = [], env }: Perch, { path, side }: Root, { cwd }: Presence): Side | undefined {
  if (cwd === null) return side
  const known = sideOfPath(
    sides.map((each) => each.known),
    cwd,
    path,
    env.platform,
  )
  return sides.find((each) => each.known === known)
}

/** For a client that leaves no sign of an open session in its files, a recent record is the only one. */
function lately(perch: Perch, { client, path }: Root): Presence[] {
  if (!client.isSeenByProcess) return []
  const { store } = perch
  return filteredKeys(store, { client: client.name, since: perch.now() - TURN_QUIET_MS }, undefined).flatMap((key) => {
    const row = sessionAt(store, key)
    const there = row?.root === path && !row.headless ? sideOfRow(perch, row) : undefined
    const source = row?.source && sourceRefAt(store, client.name, row.source)
    if (!there || !source) return []
    return outOfSight({ id: row.id, cwd: there.cwd, openedAt: null, aliveAt: row.updatedAt, sources: [source] })
  })
}

/** Undefined once its process is known to have gone. */
async function confirmed(presence: Presence, client: Client, side: Side): Promise<Presence | undefined> {
  const state = side.state()
  if (state === 'stopped') return undefined
  const { cwd, openedAt, aliveAt = 0, holder } = presence
  const processes = state === 'running' ? await side.processes(openedAt ?? aliveAt) : undefined
  if (processes && !mayRun(presence, client, processes)) return undefined
  const evidence: Evidence =
    processes && holder
      ? { source: 'process', says: `pid ${holder.pid} is alive on ${side.label} and names this session` }
      : {
          source: 'process',
          says: `it ran on ${side.label}, and perch cannot tell whether it still does`,
          unsure: true,
        }
  return { ...presence, cwd: cwd && side.here(cwd), evidence: [evidence] }
}

function mayRun({ holder }: Presence, client: Client, processes: OtherProcesses): boolean {
  const isClient = (name: string): boolean => name.toLowerCase().includes(client.name)
  if (!holder)
    return processes.all().some(({ name }) => isClient(name) || (client.isSeenByProcess && RUNTIME.test(name)))
  const process = processes.process(holder.pid)
  if (process?.startTicks && holder.startTicks) return process.startTicks === holder.startTicks
  // The pid may have gone to another program since.
  return !!process && (isClient(process.name) || RUNTIME.test(process.name))
}

/**
 * A distribution stops only once nothing has touched it for a while. So a process that watches leaves one with no open
 * session alone for one minute in five. That goes by the clock, so that all such processes do so together.
 */
export function letSidesRest({ sides = [], now }: Perch): void {
  const isTime = now() % REST.everyMs < REST.forMs
  for (const { known, label } of sides) setResting(known.name, isTime && now() - (openAt.get(label) ?? 0) > REST.forMs)
}
