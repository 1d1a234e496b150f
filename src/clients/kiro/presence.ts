// A v2 session has a lock that names its process. A v3 session is inferred, and a v1 session is not seen.

import { basename, join } from 'node:path'
import type { Activity } from '../../model/activity.ts'
import type { Outcome } from '../../model/events.ts'
import { type Json, number, object, objects, time } from '../../model/json.ts'
import { comparable } from '../../model/paths.ts'
import type { ClientStatus } from '../../model/state.ts'
import { lister, readObject, statOf } from '../../system/files.ts'
import type { Machine, ProcessInfo } from '../../system/machine.ts'
import { findProcess, isOutOfSight } from '../../system/processes/find.ts'
import { outOfSight, type Presence } from '../client.ts'
import { matchFiles, terminalsOf } from '../shared/match-terminals.ts'
import { folderOf, parentOf } from './facts.ts'
import { MESSAGES, V2_FOLDER, V3_FACTS, v2Sources, v3Buckets, v3Folders, v3Sources } from './sources.ts'

const list = lister()
const OUTCOMES = new Map<unknown, Outcome>([
  ['Cancelled', 'interrupted'],
  ['ToolUseRejected', 'interrupted'],
  ['Error', 'failed'],
])
/** A turn's last record is written just after its end is timed. */
const WRITE_LAG_MS = 250
const LAUNCHER_DEPTH = 4

export function openSessions(root: string, machine: Machine): Presence[] {
  const locked = list(join(root, 'sessions', V2_FOLDER)).flatMap(({ path }) =>
    path.endsWith('.lock') ? lockedSession(path, machine) : [],
  )
  return v3Buckets(root, list).length > 0 ? [...locked, ...v3Sessions(root, machine, locked)] : locked
}

function lockedSession(lock: string, machine: Machine): Presence[] {
  const [pid, openedAt] = [number(readObject(lock)?.pid), statOf(lock)?.mtimeMs]
  if (!pid || !openedAt) return []
  // The lock outlives a crash, and its pid may have gone to another process since.
  const trace = { aliveAt: openedAt }
  const fits = (process: ProcessInfo): boolean => process.pid === pid || process.name.startsWith('kiro')
  const process = findProcess(machine, pid, trace, { fits })
  if (!process && !isOutOfSight(machine, trace, lock)) return []
  const stem = lock.slice(0, -'.lock'.length)
  const facts = readObject(`${stem}.json`)
  if (parentOf(facts)) return []
  const session = {
    ...{ id: basename(stem), cwd: folderOf(facts) ?? null, openedAt, sources: v2Sources(stem) },
    status: (activity: Activity) => cutShort(facts ?? {}, activity),
  }
  if (!process) return [outOfSight({ ...session, ...trace, holder: { pid } })]
  const evidence = [{ source: 'process', says: `pid ${process.pid} is alive and holds its lock` }]
  return [{ ...session, pid: process.pid, attached: true, evidence }]
}

/** A failure or a refusal may leave nothing in the transcript. */
function cutShort({ session_state: state }: Json, { lastEventAt }: Activity): ClientStatus | null {
  const turn = objects(object(object(state).conversation_metadata).user_turn_metadatas).at(-1)
  const [outcome, since] = [OUTCOMES.get(turn?.end_reason), time(turn?.end_timestamp)]
  if (!outcome || !since || since < lastEventAt - WRITE_LAG_MS) return null
  return { state: 'idle', outcome, since, evidence: { source: 'status file', says: `the turn ended: ${outcome}` } }
}

function v3Sessions(root: string, machine: Machine, locked: Presence[]): Presence[] {
  const lineOf = (pid: number | null | undefined, depth: number): number[] =>
    pid && depth >= 0 ? [pid, ...lineOf(machine.process(pid)?.parent, depth - 1)] : []
  const explained = new Set(locked.flatMap(({ pid }) => lineOf(pid, LAUNCHER_DEPTH)))
  const terminals = terminalsOf(machine, /^kiro-cli$/, () => true).filter(({ pid }) => !explained.has(pid))
  return matchFiles(terminals, (cwd) =>
    v3Folders(root, list)
      .filter(({ path }) => comparable(folderOf(readObject(join(path, V3_FACTS))) ?? '') === comparable(cwd))
      .map(({ name: id, path }) => ({ id, files: [join(path, MESSAGES)], sources: () => v3Sources(path, list) })),
  )
}
