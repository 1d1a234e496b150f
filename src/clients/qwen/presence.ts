// sessions/<pid>.json names each running client's session, but not its state. Its `ipcToken` is never used.

import { join, resolve } from 'node:path'
import { type Json, number, object, string, time } from '../../model/json.ts'
import { type ClientStatus, TURN_QUIET_MS } from '../../model/state.ts'
import { type Listed, readObject, statOf } from '../../system/files.ts'
import type { Machine } from '../../system/machine.ts'
import { findProcess, isOutOfSight, type ProcessClues } from '../../system/processes/find.ts'
import { outOfSight, type Presence } from '../client.ts'
import { guessFromCalls, hooksFollow, type TitleMarks, titleStatus } from '../shared/gemini-status.ts'
import { RUNTIME_VARIABLE, sessionSources, transcriptPath } from './sources.ts'

const NAME = /^(\d+)(?:-\w+)?\.json$/
const MARKS: TitleMarks = { '✳': 'waiting', '◐': 'working' }

export function openSessions(root: string, files: Listed[], machine: Machine): Presence[] {
  return files.flatMap(({ name, path }): Presence | [] => {
    const named = Number(NAME.exec(name)?.[1])
    const record = named ? readObject(path) : undefined
    const id = string(record?.sessionId)
    if (!record || !id || /[/\\]/.test(id)) return []
    const [cwd, clues] = [string(record.cwd) ?? null, traceOf(record)]
    const process = findProcess(machine, named, clues)
    if (!process) {
      const { aliveAt = 0, startTicks } = clues
      if (!isOutOfSight(machine, clues, path)) return []
      return outOfSight({
        id,
        cwd,
        holder: { pid: named, startTicks },
        openedAt: aliveAt,
        aliveAt,
        sources: sessionSources(transcriptPath(root, id, cwd)),
      })
    }
    const { pid } = process
    const openedAt = time(record.startedAt) ?? process.startedAt
    const moved = machine.variables(pid, [RUNTIME_VARIABLE])[RUNTIME_VARIABLE]
    const transcript = transcriptPath(moved ? resolve(cwd ?? root, moved) : root, id, cwd)
    return {
      ...{ id, cwd, pid, attached: true, openedAt, sources: sessionSources(transcript) },
      evidence: [{ source: 'process', says: `pid ${pid} is alive and names this session` }],
      status(records, now, hooks) {
        const title = machine.terminalTitle(pid)
        const titled = titleStatus(title, MARKS)
        // The first prompt makes the file, a moment before it is written there.
        const begun = !records.turn && !hooks && transcript ? statOf(transcript) : undefined
        if (!titled && begun?.size === 0) return awaitedReply(begun.mtimeMs, now)
        const isCurrent = records.turn === 'running' && records.lastEventAt >= (openedAt ?? 0)
        if (titled || !isCurrent || hooksFollow(records, hooks)) return titled
        if (records.openTools.length > 0) return guessFromCalls(records.openTools, pid, machine, now)
        return title?.startsWith('Qwen - ') && marksTitle(root) ? UNMARKED : awaitedReply(records.lastEventAt, now)
      },
    }
  })
}

/** A killed client leaves its file behind. On Linux, `procStart` is `<boot id>:<start ticks>`. */
function traceOf({ startedAt, procStart, pidNs }: Json): ProcessClues {
  const [startTicks, boot] = string(procStart)?.split(':').reverse() ?? []
  const namespace = number(pidNs)?.toString()
  return { aliveAt: time(startedAt), startTicks, space: namespace ? { boot, namespace } : undefined }
}

const UNMARKED: ClientStatus = {
  state: 'idle',
  evidence: { source: 'terminal', says: 'its title has no sign of a running turn', unsure: true },
}

function marksTitle(root: string): boolean {
  return object(readObject(join(root, 'settings.json'))?.ui).showStatusInTitle !== false
}

function awaitedReply(askedAt: number, now: number): ClientStatus | null {
  const evidence = { source: 'transcript', says: 'a reply is due, unless Esc came before any of it', unsure: true }
  return now - askedAt > TURN_QUIET_MS ? null : { state: 'working', evidence }
}
