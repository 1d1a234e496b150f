// A session is open while the process named by a lock in its folder lives. Copilot's list of open sessions says
// where to look, but is never proof: it has no pids, and its entries outlive their processes.

import { join } from 'node:path'
import type { Activity } from '../../model/activity.ts'
import { CLOCK_SLACK_MS } from '../../model/hook-activity.ts'
import { type Json, object, time } from '../../model/json.ts'
import { comparable } from '../../model/paths.ts'
import type { ClientStatus, Evidence } from '../../model/state.ts'
import { lister, readObject, readText, statOf } from '../../system/files.ts'
import type { Machine, ProcessInfo } from '../../system/machine.ts'
import { findProcess, isOutOfSight } from '../../system/processes/find.ts'
import { outOfSight, type Presence } from '../client.ts'
import { isPlainId } from '../shared/records.ts'
import { OPEN_SESSIONS, SESSIONS, sourcesAmong, TRANSCRIPT, WORKSPACE } from './sources.ts'
import { field } from './workspace.ts'

interface Holder {
  id: string
  process: ProcessInfo
  since: number
  evidence: Evidence
}

const list = lister()
/** The native program names itself after its thread on Linux. */
const PROGRAM_NAME = /^(?:MainThread|copilot)$/
const PROGRAM_PATH = /(?:^|[/\\])copilot(?:\.exe)?$/i

export function openSessions(root: string, machine: Machine): Presence[] {
  const folder = join(root, SESSIONS)
  const entries = readObject(join(root, OPEN_SESSIONS)) ?? {}
  const listed = Object.keys(entries).filter((id) => isPlainId(id))
  const holders = listed.flatMap((id) => lockHolders(folder, id, machine))
  const isFree = ({ pid }: ProcessInfo): boolean => !holders.some(({ process }) => process.pid === pid)
  const running = machine
    .processes()
    .filter(({ pid, name }) => PROGRAM_NAME.test(name) && isProgram(machine.commandLine(pid)))

  // Scan every folder only for a process that the list does not explain.
  if (running.some(isFree)) {
    const since = Math.min(...running.filter(isFree).map(({ startedAt }) => startedAt ?? 0))
    for (const { name, path } of list(folder)) {
      const isRecent = (statOf(path)?.mtimeMs ?? 0) > since - CLOCK_SLACK_MS
      if (isRecent && !listed.includes(name)) holders.push(...lockHolders(folder, name, machine))
    }
  }
  const openedAt = (id: string): number => time(object(entries[id]).openedAt) ?? 0
  const unlocked = listed.filter((id) => !holders.some((holder) => holder.id === id))
  for (const id of unlocked.sort((a, b) => openedAt(b) - openedAt(a))) {
    const isUntouched = (statOf(join(folder, id, TRANSCRIPT))?.mtimeMs ?? Number.POSITIVE_INFINITY) < openedAt(id)
    if (!isUntouched) continue
    // `/resume` adds a session to a process that has one.
    const isThere = ({ pid }: ProcessInfo): boolean =>
      comparable(machine.workingFolder(pid) ?? '') === comparable(cwdOf(join(folder, id)) ?? '.')
    holders.push(...resumer(id, openedAt(id), [...running.filter(isFree), ...running.filter(isThere)], machine))
  }
  const open = holders.map((holder) => presenceOf(join(folder, holder.id), holder, object(entries[holder.id])))
  const unseen = unlocked.flatMap((id) => unseenHolders(join(folder, id), id, machine))
  return [...open.filter((session) => !isLeftEmpty(session, open)), ...unseen]
}

/** The session that a process began with stays locked when the user switches to another before any prompt. */
function isLeftEmpty({ sources, pid, openedAt }: Presence, open: Presence[]): boolean {
  return sources.length === 0 && open.some((other) => other.pid === pid && Number(other.openedAt) > Number(openedAt))
}

function cwdOf(folder: string): string | undefined {
  return field(readText(join(folder, WORKSPACE)) ?? '', 'cwd')
}

function isProgram([program = '']: string[]): boolean {
  return PROGRAM_PATH.test(program)
}

function locksOf(folder: string): { path: string; pid: number; aliveAt: number }[] {
  return list(folder).flatMap(({ name, path }) => {
    const pid = Number(/^inuse\.(\d+)\.lock$/.exec(name)?.[1])
    const aliveAt = pid && statOf(path)?.mtimeMs
    return aliveAt ? { path, pid, aliveAt } : []
  })
}

function lockHolders(folder: string, id: string, machine: Machine): Holder[] {
  return locksOf(join(folder, id)).flatMap(({ pid, aliveAt }) => {
    // A killed process leaves its lock, and its pid may have gone to another since.
    const fits = (process: ProcessInfo): boolean => {
      if (process.pid !== pid && !PROGRAM_NAME.test(process.name)) return false
      const words = machine.commandLine(process.pid)
      return words.length > 0 ? words.some((word) => /copilot/i.test(word)) : process.name === 'copilot'
    }
    const process = findProcess(machine, pid, { aliveAt }, { fits })
    if (!process) return []
    const evidence = { source: 'process', says: `pid ${process.pid} is alive and holds its lock` }
    return { id, process, since: aliveAt, evidence }
  })
}

function unseenHolders(folder: string, id: string, machine: Machine): Presence[] {
  return locksOf(folder)
    .filter(({ path, aliveAt }) => isOutOfSight(machine, { aliveAt }, path))
    .map(({ pid, aliveAt }) =>
      outOfSight({
        id,
        holder: { pid },
        cwd: cwdOf(folder) ?? null,
        openedAt: aliveAt,
        aliveAt,
        sources: sourcesAmong(list(folder)),
      }),
    )
}

/** A resumed session has no lock until its next prompt. */
function resumer(id: string, since: number, candidates: ProcessInfo[], machine: Machine): Holder[] {
  const earlier = candidates.filter(({ startedAt }) => (startedAt ?? 0) < since)
  const named = earlier.find(({ pid }) => machine.commandLine(pid).some((word) => word.endsWith(id)))
  const process = named ?? earlier.sort((a, b) => (b.startedAt ?? 0) - (a.startedAt ?? 0))[0]
  if (!process) return []
  const says = `it is listed as open, and pid ${process.pid} ${named ? 'was started to resume it' : 'could have resumed it'}`
  return [{ id, process, since, evidence: { source: 'process', says, ...(!named && { unsure: true }) } }]
}

function presenceOf(folder: string, { id, process, since, evidence }: Holder, entry: Json): Presence {
  const isCurrent = (time(entry.refreshedAt) ?? 0) > (process.startedAt ?? 0)
  return {
    id,
    cwd: cwdOf(folder) ?? null,
    pid: process.pid,
    attached: true,
    openedAt: Math.min(since, (isCurrent && time(entry.openedAt)) || since),
    sources: sourcesAmong(list(folder)),
    evidence: [evidence],
    status: (activity) => (isCurrent ? statusOf(entry, activity) : null),
  }
}

/** The list calls a session working while it waits too, and may be behind the transcript. */
function statusOf({ working, refreshedAt }: Json, activity: Activity): ClientStatus | null {
  const isNewer = (time(refreshedAt) ?? 0) > activity.lastEventAt
  const isRunning = activity.turn === 'running'
  const evidence = { source: 'status file', says: working ? 'working' : 'not working' }
  if (activity.waiting || activity.openTools.some(({ asks }) => asks)) return null
  if (working === false && isNewer && isRunning) return { state: 'idle', since: time(refreshedAt), evidence }
  const isBusy = isNewer || isRunning || activity.openTools.length > 0
  return working === true && isBusy ? { state: 'working', evidence } : null
}
