// pi keeps no lock, holds no file open and overwrites its command line. Only its folder and its start remain.
import { join } from 'node:path'
import type { Activity } from '../../model/activity.ts'
import { parseObject, string, time } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { comparable } from '../../model/paths.ts'
import type { ClientStatus } from '../../model/state.ts'
import { type Environment, folderFrom } from '../../system/environment.ts'
import { lister, readEnd, statOf } from '../../system/files.ts'
import type { Machine, ProcessInfo } from '../../system/machine.ts'
import type { Presence, Source } from '../client.ts'
import { type Candidate, environmentOf, matchSessions, type Terminal, terminalOf } from '../shared/match-terminals.ts'
import { chosenFolder, defaultRoot, parentOf, ROOT_VARIABLE, SESSIONS_VARIABLE, transcriptsIn } from './sources.ts'

/** It holds two paths at most. */
const HEADER_BYTES = 4 * LIMITS.pathChars

export function openSessions(running: ProcessInfo[], root: string, machine: Machine, env: Environment): Presence[] {
  const terminals: Terminal[] = []
  const candidates: Candidate[] = []
  for (const process of running) {
    const theirs = environmentOf(process.pid, [ROOT_VARIABLE, SESSIONS_VARIABLE], machine, env)
    const terminal = terminalOf(process, machine)
    const isOwnRoot = comparable(folderFrom(theirs, ROOT_VARIABLE) ?? defaultRoot(theirs)) === comparable(root)
    if (!terminal || (!isOwnRoot && theirs !== env)) continue
    const name = `--${terminal.cwd.replace(/^[/\\]/, '').replace(/[/\\:]/g, '-')}--`
    const sources = transcriptsIn(chosenFolder(root, theirs) ?? join(root, 'sessions', name), lister())
    terminals.push({ ...terminal, mayBeElsewhere: !isOwnRoot })
    const sessions = sources.filter(({ path }) => !parentOf(path))
    candidates.push(...sessions.flatMap((source) => writtenSince(source, terminal.startedAt) ?? []))
  }
  return matchSessions(terminals, candidates, status)
}

function writtenSince(source: Source, since: number): Candidate | undefined {
  const stats = statOf(source.path)
  if (!stats?.isFile() || stats.mtimeMs < since) return undefined
  const header = parseObject(readEnd(source.path, 'head', HEADER_BYTES).split('\n', 1)[0]?.trim())
  const [id, cwd] = [string(header?.id), string(header?.cwd)]
  if (!id || !cwd) return undefined
  return { id, cwd, createdAt: time(header?.timestamp) ?? 0, updatedAt: stats.mtimeMs, sources: [source] }
}

function status({ openTools, since }: Activity): ClientStatus | null {
  if (openTools.length === 0) return null
  const says = 'pi leaves no sign of waiting: an extension may be asking something'
  return { state: 'working', since, evidence: { source: 'transcript', says, unsure: true } }
}
