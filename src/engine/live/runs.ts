// Notes the flags that each open session's process was started with, once for each process. `resume` gives them back.

import type { ClientOptions } from '../../clients/options.ts'
import { type Options, type Run, storableOptions } from '../../model/options.ts'
import { statOf } from '../../system/files.ts'
import type { Machine, ProcessInfo } from '../../system/machine.ts'
import { clientNamed } from '../ingest/roots.ts'
import type { Perch } from '../perch.ts'
import { notAmong, resumeFlags } from '../sessions/resume-flags.ts'
import { lastRun, type SessionRow, saveRun, sessionNamed } from '../store/sessions.ts'
import type { Candidate } from './presence.ts'

/** Two polls may compute one process's start time this far apart. */
const START_SLACK_MS = 5000

export async function noteRuns({ store, env, now }: Perch, machine: Machine, candidates: Candidate[]): Promise<void> {
  for (const candidate of candidates) {
    const { client, presence } = candidate
    const process = presence.pid === null ? undefined : machine.process(presence.pid)
    const adapter = clientNamed(client)
    const known = adapter?.options
    // The flags of a script or an editor are not for a terminal.
    if (!known || !process?.tty || presence.embedded || isGuess(candidate, candidates)) continue
    const row = sessionNamed(store, client, presence.id)
    const before = row && lastRun(row)
    if (!row || (before && !isNewer(process, before, machine))) continue
    const options = (await import('./command-line.ts')).optionsOf(process.pid, known, machine, env.platform)
    if (!options) continue
    const withheld = before?.withheld && before.withheld.at >= row.updatedAt ? before.withheld : undefined
    const { lifted, liftedBefore } = resumeFlags(row, adapter, env, false)
    const missing = notAmong({ ...liftedBefore, ...lifted }, options)
    const carried = {
      withheld,
      files: filesOf(options, known, row),
      lifted: Object.keys(missing).length > 0 ? { options: missing } : undefined,
    }
    saveRun(store, row.key, { ...before, pid: process.pid, startedAt: process.startedAt ?? now(), options, ...carried })
  }
}

/** Only a file that was there can be missed later: a name may also be built in, or be defined elsewhere. */
function filesOf(options: Options, { flags }: ClientOptions, { root, cwd }: SessionRow): Run['files'] {
  const found = Object.entries(options).flatMap(([name, values]) => {
    const paths = (root && values?.[0] && flags[name]?.files?.(values[0], { root, cwd }).filter(statOf)) || []
    return paths.length > 0 ? [[name, paths]] : []
  })
  return found.length > 0 ? { options: storableOptions(Object.fromEntries(found)) } : undefined
}

/** Of two processes that have one session open, the later one counts. */
function isNewer({ pid, startedAt }: ProcessInfo, run: { pid: number; startedAt: number }, machine: Machine): boolean {
  const isOfRun = (at: number | null | undefined): boolean =>
    at === null || (at !== undefined && Math.abs(at - run.startedAt) < START_SLACK_MS)
  if (pid === run.pid) return !isOfRun(startedAt)
  return !isOfRun(machine.process(run.pid)?.startedAt) || (startedAt ?? 0) > run.startedAt
}

/** Its process was told from another in the same folder only by a guess, so the flags may be that one's. */
function isGuess({ client, presence }: Candidate, all: Candidate[]): boolean {
  const isRival = (other: Candidate): boolean =>
    other.client === client && other.presence.cwd === presence.cwd && other.presence.pid !== presence.pid
  return presence.evidence.some(({ unsure }) => unsure) && all.some(isRival)
}
