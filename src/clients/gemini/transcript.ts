// The two forms of a session: a log of JSON lines and, in older versions, one document that is rewritten.

import { basename, dirname } from 'node:path'
import { type FragmentRef, NO_FRAGMENT } from '../../model/events.ts'
import { type Json, object, objects, string, time } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { isAbsolutePath, lastName } from '../../model/paths.ts'
import { lister, readEnd, withJsonDocument } from '../../system/files.ts'
import { documentOf, type JsonDocument } from '../../system/json-file.ts'
import type { Emit, LineParser, Say, SnapshotParser } from '../client.ts'
import { ownText } from '../shared/gemini-typed.ts'
import { type Conversation, readMessage, releaseHeld } from './messages.ts'
import { folderOf } from './projects.ts'
import { headerOf, shortId } from './sources.ts'
import { BUILT_IN_TASK } from './typed.ts'

const MESSAGES = 'messages'
/** Any one path below a session's folder tells which it is. */
const HINTS = 10_000
const IMPORTED = /^Imported session from (.+\.jsonl?)$/

interface ParserState extends Conversation {
  path: string
  /** Stands in for a header that is missing. */
  earlier?: string | undefined
  /** Its fragment, set by the header. */
  part?: FragmentRef | undefined
  isSubagent?: boolean
  /** `--session-file` copies another session's messages, which keep their times. */
  fork?: { from: string; at: number } | undefined
}

export const transcript: LineParser<ParserState> = {
  start: (path, earlier) => ({ path, earlier, recent: [] }),
  read(record, state, emit) {
    if (!state.part && record.sessionId) return readWhole(documentOf(record, MESSAGES), state, emit)
    if (!state.part) readWhole(documentOf({ sessionId: state.earlier }, MESSAGES), state, emit)
    const say = sayer(state, emit)
    if (record.$set || record.$patch || record.$rewindTo) readEdit(record, state, say)
    // An editor that loads the session has the header and the opening written again.
    else if (record.sessionId && !record.type) state.opened = false
    else readKnown(record, state, say)
  },
}

export const document: SnapshotParser<null> = {
  start: () => null,
  read(path, _, emit) {
    withJsonDocument(path, MESSAGES, (whole) => {
      if (!string(whole.fields.sessionId)) {
        emit(NO_FRAGMENT, { type: 'unknown', name: 'document/no-session-id', record: whole.fields })
      }
      readWhole(whole, { path, recent: [], isSubagent: isUnmarkedSubagent(path, whole) }, emit)
    })
  },
}

function readEdit({ $set, $patch, $rewindTo }: Json, state: ParserState, say: Say): void {
  const set = object($set)
  const isReordered = $patch || $rewindTo || set.messages
  // A prompt is followed at once by the time of its writing, and a summary is not.
  releaseHeld(state, say)
  readTitle(set, say)
  // Later lists only repeat what was appended.
  if (!state.turn) for (const message of objects(set.messages)) readKnown(message, state, say)
  if (isReordered) state.replayedAt = undefined
  if (isReordered || set.sessionId) state.reopened = !isReordered
}

function readKnown(record: Json, state: ParserState, say: Say): void {
  if (record.type === 'info') state.fork ??= forkIn(record, state.path)
  if (readMessage(record, state, say)) return
  const edit = Object.keys(record).find((key) => key.startsWith('$'))
  const name = string(record.type) ?? (edit ? `edit/${edit.slice(1)}` : 'untyped')
  say({ type: 'unknown', name, record })
}

/** Only a session of the same project is looked for. */
function forkIn({ content, timestamp }: Json, path: string): ParserState['fork'] {
  const [source, at] = [IMPORTED.exec(string(content) ?? '')?.[1], time(timestamp)]
  const original = source && lister()(dirname(path)).find(({ name }) => name === lastName(source))
  const from = original && headerOf(original.path)('sessionId')?.slice(0, LIMITS.idChars)
  return from && at ? { from, at } : undefined
}

/** A header is a document with no messages. */
function readWhole({ fields: whole, each }: JsonDocument, state: ParserState, emit: Emit): void {
  const id = string(whole.sessionId)?.slice(0, LIMITS.idChars + 1)
  const folder = dirname(state.path)
  const isNested = basename(folder) !== 'chats'
  if (!id) return
  if (isNested) state.part = { session: basename(folder), role: 'subagent', agent: id }
  // Some versions file a subagent beside the sessions, under its parent's id.
  else if (state.isSubagent || whole.kind === 'subagent') {
    state.part = { session: id, role: 'subagent', agent: basename(state.path).replace(/\.jsonl?$/, '') }
  } else state.part = { session: id, role: 'transcript' }

  const project = dirname(isNested ? dirname(folder) : folder)
  const hash = string(whole.projectHash)
  const cwd = folderOf(project, hash, () => hintsIn(each))
  const say = sayer(state, emit)
  say({ type: 'context', cwd, cwdHash: cwd ? undefined : hash, at: time(whole.startTime) })
  readTitle(whole, say)
  each((message) => readKnown(message, state, say))
}

function readTitle({ summary }: Json, say: Say): void {
  const title = string(summary)
  if (title) say({ type: 'renamed', title })
}

function sayer(state: ParserState, emit: Emit): Say {
  return (own) => {
    const { part: fragment, fork } = state
    if (!fragment) return
    const event = fork && own.at && own.at < fork.at ? { ...own, copiedFrom: fork.from } : own
    if (event.type !== 'prompt' || event.inDialog || fragment.role !== 'subagent') return emit(fragment, event)
    emit(fragment, { type: 'turnStarted', at: event.at })
    emit(fragment, { ...event, type: 'note', subkind: 'sent' })
  }
}

function hintsIn(each: JsonDocument['each']): string[] {
  const paths = new Set<string>()
  each((message) => {
    for (const path of pathsIn(message)) if (paths.size < HINTS) paths.add(path)
  })
  return [...paths]
}

function pathsIn({ toolCalls }: Json): string[] {
  return objects(toolCalls)
    .flatMap(({ args, resultDisplay }) => {
      const { file_path, absolute_path, dir_path, path } = object(args)
      return [file_path, absolute_path, dir_path, path, object(resultDisplay).filePath]
    })
    .flatMap((each) => string(each) ?? [])
    .filter((path) => path.length <= LIMITS.pathChars && isAbsolutePath(path))
}

// Older versions give a subagent a file like a session's, with its parent's id and no mark. So does a session that
// goes on after `/compress`, but its earlier file is not written again.

const HEAD_BYTES = 2048
const LAST_WARNING = 'You have one final chance to complete the task'
/** It has one prompt, and either that is a built-in task or an earlier file of the session was still in use. */
function isUnmarkedSubagent(path: string, { fields, each }: JsonDocument): boolean {
  const [startedAt, short] = [time(fields.startTime), shortId(basename(path))]
  if (fields.kind || !startedAt || !short) return false
  const hasParent = lister()(dirname(path)).some((other) => {
    if (!other.name.endsWith(`${short}.json`)) return false
    const field = headerOf(other.path)
    const [from = startedAt, until = 0] = [time(field('startTime')), time(field('lastUpdated'))]
    return field('sessionId') === fields.sessionId && from < startedAt && until > startedAt
  })
  if (!hasParent && !BUILT_IN_TASK.test(readEnd(path, 'head', HEAD_BYTES))) return false
  let asked = 0
  each(({ type, content }) => {
    const text = type === 'user' ? ownText(content) : ''
    if (text && !text.startsWith('[Function ') && !text.includes(LAST_WARNING)) asked++
  })
  return asked === 1
}
