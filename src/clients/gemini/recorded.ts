// Which lines of a project's logs.json its transcripts have. They are matched by time, since the words may differ.
import { dirname, join } from 'node:path'
import { time } from '../../model/json.ts'
import { type Listed, lister, readText, statOf } from '../../system/files.ts'
import { headerOf, isSession, shortId } from './sources.ts'
import { BUILT_IN_TASK } from './unmarked-subagent.ts'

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

export class Transcripts {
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
