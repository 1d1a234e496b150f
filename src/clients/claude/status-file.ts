// sessions/<pid>.json: each running process names its session there and, in later versions, its state.

import { join } from 'node:path'
import { type Json, number, parseObject, string, time } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { storable } from '../../model/secrets.ts'
import type { ClientStatus } from '../../model/state.ts'
import { lister, readEnd, readObject, statOf } from '../../system/files.ts'
import type { Machine, PidSpace, ProcessInfo } from '../../system/machine.ts'
import { findProcess, isOutOfSight } from '../../system/processes/find.ts'
import { outOfSight, type Presence } from '../client.ts'
import { sessionSources, transcriptPath } from './sources.ts'

const NAME = /^(\d+)\.json$/
const REREADS = 3
const REREAD_MS = 10
/** A process's start is worked out from the clock, which can be adjusted after it. */
const CLOCK_SLACK_MS = 5000

export interface StatusFile {
  path: string
  process: ProcessInfo
  id: string
  cwd: string | null
  openedAt: number | null
  entrypoint: string | undefined
  /** Set for a session that the background service runs, as after `claude --bg`. */
  job: { id: string; isWatched: boolean } | null
  /** The job that it handed its session to. Its own id and state stay as they were at that moment. */
  parkedJob: string | undefined
  /** Null in the versions that write no state. */
  status: ClientStatus | null
}

export interface StatusFiles {
  /** Those of living processes. A killed process leaves its file behind, with its last state. */
  live: StatusFile[]
  /** The sessions of processes that cannot be seen from here. */
  unseen: Presence[]
}

/** `isInVm` picks the files whose pids are a virtual machine's, and mean nothing here. */
export async function statusFiles(
  root: string,
  machine: Machine,
  isInVm?: (record: Json) => boolean,
): Promise<StatusFiles> {
  const files: StatusFiles = { live: [], unseen: [] }
  for (const { name, path } of lister()(join(root, 'sessions'))) {
    const pid = Number(NAME.exec(name)?.[1])
    if (!pid) continue
    // A file that a crash left empty must not cost a wait on every poll.
    const mayBeTorn = machine.process(pid) || Date.now() - (statOf(path)?.mtimeMs ?? 0) < CLOCK_SLACK_MS
    const record = mayBeTorn ? await readWhole(path) : readObject(path)
    const id = string(record?.sessionId)
    if (!record || !id || /[/\\]/.test(id)) continue
    // The background service keeps a process ready for the next job.
    if (record.spare === true && record.status === 'idle' && record.unwatched === true) continue
    const trace = {
      aliveAt: time(record.startedAt),
      startTicks: string(record.procStart),
      space: spaceOf(record, machine),
    }
    const inVm = isInVm?.(record)
    const process = inVm ? undefined : findProcess(machine, pid, trace, { slackMs: CLOCK_SLACK_MS })
    const file = {
      path,
      id,
      cwd: string(record.cwd) ?? null,
      openedAt: time(record.startedAt) ?? process?.startedAt ?? null,
      entrypoint: string(record.entrypoint),
      job: record.kind === 'bg' ? { id: string(record.jobId) ?? id, isWatched: record.unwatched !== true } : null,
      parkedJob: string(record.parkedJobId),
      status: statusOf(record),
    }
    if (process) files.live.push({ ...file, process })
    else if (inVm || isOutOfSight(machine, { ...trace, aliveAt: statOf(path)?.mtimeMs }, path))
      files.unseen.push(
        ...unseen(root, file).map((each) => ({ ...each, holder: { pid, startTicks: trace.startTicks } })),
      )
  }
  return files
}

/** `pidDomain` is `linux:<machine id>:pid:[<namespace>]`, and on other systems little more than their name. */
function spaceOf({ pidDomain }: Json, machine: Machine): PidSpace | undefined {
  const domain = string(pidDomain)
  if (!domain) return undefined
  const [, id, namespace] = /^\w+:([^:]*):pid:\[(\d+)\]$/.exec(domain) ?? []
  if (namespace) return { machine: id, namespace }
  return machine.view?.().space.namespace ? { machine: domain } : undefined
}

function unseen(
  root: string,
  { path, id, cwd, openedAt, job, parkedJob, status }: Omit<StatusFile, 'process'>,
): Presence[] {
  const transcript = transcriptPath(root, id, cwd)
  const aliveAt = status?.since ?? openedAt ?? statOf(path)?.mtimeMs ?? 0
  // A later run that closed shows that the user has taken the session up since.
  if (parkedJob || (transcript && closingTime(transcript) > aliveAt)) return []
  const attached = job?.isWatched !== false
  return [
    outOfSight({ id, cwd, openedAt, aliveAt, attached, sources: sessionSources(transcript), status: () => status }),
  ]
}

/** The file is rewritten in place, so a read can catch it empty or half written. */
async function readWhole(path: string): Promise<Json | undefined> {
  for (let rereads = 0; ; rereads++) {
    const record = readObject(path)
    if (record || rereads === REREADS) return record
    await new Promise((resolve) => setTimeout(resolve, REREAD_MS))
  }
}

function statusOf(record: Json): ClientStatus | null {
  const [status, waitingFor] = [string(record.status), string(record.waitingFor)]
  const since = time(record.statusUpdatedAt)
  const said = (says: string): Pick<ClientStatus, 'since' | 'evidence'> => ({
    since,
    evidence: { source: 'status file', says },
  })
  switch (status) {
    case 'busy':
      return { state: 'working', ...said('busy') }
    case 'idle':
      return { state: 'idle', ...said('idle') }
    case 'shell':
      return { state: 'idle', ...said('idle, with a command running in the background') }
    case 'waiting': {
      if (waitingFor === 'dialog open') return { state: 'idle', ...said('a menu is open') }
      const reason = waitingFor === 'input needed' ? 'question' : 'permission'
      return {
        state: 'waiting',
        reason,
        ...said(`waiting: ${storable(waitingFor ?? 'no reason given', LIMITS.detailChars)}`),
      }
    }
    default:
      return null
  }
}

const TAIL_BYTES = 16 * 1024

/**
 * When the session last exited cleanly, or 0. The exit's record leaves out the time between runs, so after a resume it
 * is early. The file's time is right, unless the file is a later copy or has been added to.
 */
export function closingTime(transcript: string): number {
  const lines = readEnd(transcript, 'tail', TAIL_BYTES).split('\n')
  const index = lines.findLastIndex((line) => /"type":"cost-state"|"parentUuid":/.test(line))
  const last = parseObject(lines[index])
  if (last?.type !== 'cost-state') return 0
  const recorded = (time(last.startTime) ?? 0) + (number(last.totalDuration) ?? 0)
  const { birthtimeMs = 0, mtimeMs = 0 } = statOf(transcript) ?? {}
  const isOriginal = birthtimeMs > 0 && birthtimeMs <= recorded
  return isOriginal && !lines[index + 1] ? Math.max(recorded, Math.floor(mtimeMs)) : recorded
}
