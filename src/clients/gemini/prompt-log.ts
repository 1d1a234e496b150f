// logs.json: what was typed in one project. It outlasts the transcripts, and the first versions wrote nothing else.
// Its ids are not always the sessions' own, so a run of the client counts only if no transcript has any of it.
import { basename, dirname, join } from 'node:path'
import { NO_PART } from '../../core/events.ts'
import { objects, parseObject, string, time } from '../../core/json.ts'
import { lister, readText, statOf } from '../../system/files.ts'
import type { Emit, SnapshotFormat } from '../client.ts'
import { isForModel } from '../shared/records.ts'
import { OWN_COMMANDS } from './commands.ts'
import { folderOf } from './projects.ts'
import { headerOf, isSession, shortId } from './sources.ts'

interface Line {
  session: string
  text: string
  at: number
}

/** What is known of each run. It stays `recorded` when its transcript is deleted, since perch has kept that. */
interface Runs {
  known: [session: string, run: { lines: number; recorded: boolean }][]
}

/** A prompt is in its transcript within this time. */
const RECORDED_MS = 60_000
/** Until then, a run's transcript may be yet to come. */
const SETTLED_MS = 5 * RECORDED_MS
/** A side question in Qwen Code, which is in no transcript. */
const ASIDE = /^[/?]btw\s+\S/
const PROMPT_TIME = /"timestamp":\s*"([^"]{1,40})",\s*"type":\s*"user"/g

/** `otherIds` gives the sessions whose transcripts are not beside the log. */
export function promptLog(otherIds?: (root: string) => string[]): SnapshotFormat<Runs> {
  return {
    kind: 'snapshot',
    shared: true,
    stampOfOthers: (_, modifiedAt) => (Date.now() - modifiedAt < SETTLED_MS ? 'fresh' : ''),
    start: () => ({ known: [] }),
    read(path, state, emit) {
      const all = linesOfLog(path)
      if (!all) throw new Error('it is not a whole JSON list')
      const project = dirname(path)
      const [known, isRecorded] = [new Map(state.known), recordedIn(project, otherIds)]
      for (const [session, lines] of runsIn(all)) {
        const before = known.get(session)
        if (before?.lines === lines.length) continue
        const recorded = before?.recorded || isRecorded(session, lines)
        if (!recorded && lines.every(({ at }) => Date.now() - at < SETTLED_MS)) continue
        known.set(session, { lines: lines.length, recorded })
        tell(session, recorded ? lines.filter(({ text }) => ASIDE.test(text)) : lines, project, emit)
      }
      state.known = [...known]
      if (state.known.every(([, { recorded }]) => recorded)) {
        emit(NO_PART, { type: 'skipped', reason: 'a log of prompts that the transcripts have' })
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
  if (lines.length === 0) return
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

/** By its id, or else by a prompt's time: `/clear`, `--resume` and early Qwen Code leave the log with another id. */
function recordedIn(project: string, otherIds?: (root: string) => string[]): (id: string, lines: Line[]) => boolean {
  const files = lister()(join(project, 'chats')).filter(isSession)
  const beside = new Set(files.map(({ name }) => shortId(name)))
  let elsewhere: Set<string> | undefined
  let chats: Chat[] | undefined
  return (id, lines) => {
    if (beside.has(id.slice(0, 8))) return true
    elsewhere ??= new Set(otherIds?.(dirname(dirname(project))))
    if (elsewhere.has(id)) return true
    chats ??= files.map(({ path }) => chatAt(path))
    return chats.some((chat) => lines.some(({ at }) => hasPromptAfter(chat, at)))
  }
}

interface Chat {
  path: string
  from: number
  until: number
  /** Read only for a chat that was in use at a time in question. */
  promptTimes?: number[]
}

function chatAt(path: string): Chat {
  return { path, from: time(headerOf(path)('startTime')) ?? 0, until: statOf(path)?.mtimeMs ?? 0 }
}

function hasPromptAfter(chat: Chat, at: number): boolean {
  if (at + RECORDED_MS < chat.from || at - RECORDED_MS > chat.until) return false
  chat.promptTimes ??= Array.from((readText(chat.path) ?? '').matchAll(PROMPT_TIME), ([, when]) => time(when) ?? 0)
  return chat.promptTimes.some((recordedAt) => recordedAt >= at && recordedAt <= at + RECORDED_MS)
}
