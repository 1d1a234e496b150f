// logs.json: what was typed in one project. It outlasts the transcripts, and the first versions wrote nothing else.
// Its ids are not always the sessions' own, so a run of the client counts only if no transcript has any of it, or for
// what comes before or after its own.

import { basename, dirname, join } from 'node:path'
import { NO_FRAGMENT } from '../../model/events.ts'
import { objects, parseObject, string, time } from '../../model/json.ts'
import { readText } from '../../system/files.ts'
import type { Emit, SnapshotParser } from '../client.ts'
import { isForModel } from '../shared/records.ts'
import { OWN_COMMANDS } from './commands.ts'
import { folderOf } from './projects.ts'
import { Transcripts } from './recorded.ts'
import { SETTLED_MS } from './sources.ts'

interface Line {
  session: string
  text: string
  at: number
}

/** What is known of each run. It stays `recorded` when its transcript is deleted, since perch has kept that. */
interface Runs {
  known: [session: string, run: { lines: number; settled: number; recorded: boolean }][]
}

/** After these, the log's id may be that of the session that was left. */
export const MOVE = /^\/(clear|new|resume|chat)\b/
/** A side question in Qwen Code, which is in no transcript. */
const ASIDE = /^[/?]btw\s+\S/

/** `otherIds` gives the sessions whose transcripts are not beside the log. */
export function promptLog(otherIds?: (root: string) => string[]): SnapshotParser<Runs> {
  return {
    start: () => ({ known: [] }),
    read(path, state, emit) {
      const all = linesOfLog(path)
      if (!all) throw new Error('it is not a whole JSON list')
      const project = dirname(path)
      const [known, transcripts] = [new Map(state.known), new Transcripts(project, otherIds)]
      const moved = new Set(all.filter(({ text }) => MOVE.test(text)).map(({ session }) => session))
      for (const [session, lines] of runsIn(all)) {
        const before = known.get(session)
        const settled = lines.filter(({ at }) => Date.now() - at >= SETTLED_MS)
        if (before?.lines === lines.length && before.settled === settled.length) continue
        const recorded = before?.recorded || transcripts.have(session, lines)
        if (!recorded && settled.length === 0) continue
        known.set(session, { lines: lines.length, settled: settled.length, recorded })
        const lacked = new Set(recorded ? (moved.has(session) ? [] : transcripts.outside(session, settled)) : lines)
        const told = lines.filter((line) => lacked.has(line) || ASIDE.test(line.text))
        if (told.length > 0) tell(session, told, project, emit)
      }
      state.known = [...known]
      if (state.known.every(([, { recorded }]) => recorded)) {
        emit(NO_FRAGMENT, { type: 'skipped', reason: 'a log of prompts that the transcripts have' })
      }
    },
  }
}

/** Undefined for a log that is missing or half written. */
export function linesOfLog(path: string): Line[] | undefined {
  const lines = parseObject(`{"lines":${readText(path)}}`)?.lines
  if (!Array.isArray(lines)) return undefined
  return objects(lines).flatMap(({ sessionId, type = 'user', message, timestamp }) => {
    const [session, text, at] = [string(sessionId), string(message), time(timestamp)]
    return session && text && at && type === 'user' ? { session, text, at } : []
  })
}

/** A hook is given a command's expansion, or another hook's words, as the prompt. The log has only what was typed. */
export function ifTyped(text: string, log: string): string | undefined {
  const lines = linesOfLog(log)
  return !lines || lines.some((line) => line.text === text) ? text : undefined
}

function runsIn(lines: Line[]): Map<string, Line[]> {
  const runs = new Map<string, Line[]>()
  for (const line of lines) {
    if (isForModel(line.text, OWN_COMMANDS) && !runs.get(line.session)?.push(line)) runs.set(line.session, [line])
  }
  return runs
}

function tell(session: string, lines: Line[], project: string, emit: Emit): void {
  const part = { session, role: 'history' } as const
  const hash = /^[\da-f]{64}$/.exec(basename(project))?.[0]
  const cwd = folderOf(project, hash, () => [])
  emit(part, { type: 'context', cwd, cwdHash: cwd ? undefined : hash, at: lines[0]?.at })
  // The log has a shell line without its `!`.
  const commands = new Set(readText(join(project, 'shell_history'))?.split(/\r?\n/))
  for (const { text, at } of lines) {
    emit(part, commands.has(text) ? { type: 'commandRun', command: text, at } : { type: 'prompt', text, at })
  }
}
