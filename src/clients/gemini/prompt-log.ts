// logs.json: what was typed in one project. It outlasts the transcripts, and the first versions wrote nothing else.
// Its ids do not always match the sessions'. So the lines of one run of the client are emitted only if no transcript
// has any of them, or if they come before or after those that a transcript has.

import { basename, dirname, join } from 'node:path'
import { NO_FRAGMENT } from '../../model/events.ts'
import { objects, parseObject, string, time } from '../../model/json.ts'
import { type Listed, lister, readText, statOf } from '../../system/files.ts'
import type { Emit, SnapshotParser } from '../client.ts'
import { OWN_COMMANDS } from '../shared/gemini-typed.ts'
import { isForModel } from '../shared/records.ts'
import { folderOf } from './projects.ts'
import { headerOf, isSession, SETTLED_MS, shortId } from './sources.ts'
import { BUILT_IN_TASK } from './typed.ts'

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
        const missing = lines.filter((line) => lacked.has(line) || ASIDE.test(line.text))
        if (missing.length > 0) emitLines(session, missing, project, emit)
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

function emitLines(session: string, lines: Line[], project: string, emit: Emit): void {
  const fragment = { session, role: 'history' } as const
  const hash = /^[\da-f]{64}$/.exec(basename(project))?.[0]
  const cwd = folderOf(project, hash, () => [])
  emit(fragment, { type: 'context', cwd, cwdHash: cwd ? undefined : hash, at: lines[0]?.at })
  // The log has a shell line without its `!`.
  const commands = new Set(readText(join(project, 'shell_history'))?.split(/\r?\n/))
  for (const { text, at } of lines) {
    emit(
      fragment,
      commands.has(text) ? { type: 'commandRun', command: text, byUser: true, at } : { type: 'prompt', text, at },
    )
  }
}

interface Chat {
  path: string
  from: number
  until: number
  /** Read only for a chat that was in use at a time in question. */
  promptTimes?: number[]
}

/** A prompt is in its transcript within this time. */
const RECORDED_MS = 60_000
/** From a record's time to the end of a task's first words. */
const TASK_WITHIN = 240
const PROMPT_TIME = /"timestamp":\s*"([^"]{1,40})",\s*"type":\s*"user"/g

/** Which lines of a project's log its transcripts have. They are matched by time, since the words may differ. */
class Transcripts {
  readonly #files: Listed[]
  readonly #shortIds: Set<string | undefined>
  readonly #listOthers: () => string[] | undefined
  #otherIds: Set<string> | undefined
  #chats: Chat[] | undefined

  constructor(project: string, otherIds?: (root: string) => string[]) {
    this.#files = lister()(join(project, 'chats')).filter(isSession)
    this.#shortIds = new Set(this.#files.map(({ name }) => shortId(name)))
    this.#listOthers = () => otherIds?.(dirname(dirname(project)))
  }

  /** By its id, or else by any of its lines: `/clear`, `--resume` and early Qwen Code leave the log with another id. */
  have(id: string, lines: { at: number }[]): boolean {
    if (this.#isBeside(id)) return true
    this.#otherIds ??= new Set(this.#listOthers())
    return this.#otherIds.has(id) || lines.some(({ at }) => this.#havePrompt(at))
  }

  /** The lines of a run from before its transcript begins, and after it broke off, as it does when the disk is once full. */
  outside<Line extends { at: number }>(id: string, lines: Line[]): Line[] {
    if (!this.#isBeside(id)) return []
    const isRecorded = ({ at }: Line): boolean => this.#havePrompt(at)
    const [first, last] = [lines.findIndex(isRecorded), lines.findLastIndex(isRecorded)]
    return lines.filter((_, index) => index < first || index > last)
  }

  #isBeside(id: string): boolean {
    return this.#shortIds.has(id.slice(0, 8))
  }

  #havePrompt(at: number): boolean {
    this.#chats ??= this.#files.map(({ path }) => chatAt(path))
    return this.#chats.some((chat) => hasPrompt(chat, at))
  }
}

function chatAt(path: string): Chat {
  return { path, from: time(headerOf(path)('startTime')) ?? 0, until: statOf(path)?.mtimeMs ?? 0 }
}

function hasPrompt(chat: Chat, at: number): boolean {
  if (at + RECORDED_MS < chat.from || at - RECORDED_MS > chat.until) return false
  chat.promptTimes ??= promptTimesIn(readText(chat.path) ?? '')
  return chat.promptTimes.some((recordedAt) => recordedAt >= at && recordedAt <= at + RECORDED_MS)
}

function promptTimesIn(text: string): number[] {
  const isTask = (index: number): boolean => BUILT_IN_TASK.test(text.slice(index, index + TASK_WITHIN))
  return [...text.matchAll(PROMPT_TIME)].flatMap(({ 1: when, index }) => (isTask(index) ? [] : (time(when) ?? 0)))
}
