// The two forms of a session: a log of JSON lines and, in older versions, one document that is rewritten.
import { basename, dirname } from 'node:path'
import { type FragmentRef, NO_FRAGMENT } from '../../model/events.ts'
import { type Json, object, objects, string, time } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { isAbsolutePath } from '../../model/paths.ts'
import { withJsonDocument } from '../../system/files.ts'
import { documentOf, type JsonDocument } from '../../system/json-file.ts'
import type { Emit, LineParser, Say, SnapshotParser } from '../client.ts'
import { type Conversation, readMessage, releaseHeld } from './messages.ts'
import { folderOf } from './projects.ts'
import { isUnmarkedSubagent } from './unmarked-subagent.ts'

const MESSAGES = 'messages'
/** Any one path below a session's folder tells which it is. */
const HINTS = 10_000

interface ParserState extends Conversation {
  path: string
  /** Stands in for a header that is missing. */
  earlier?: string | undefined
  /** Set by the header. */
  part?: FragmentRef | undefined
  isSubagent?: boolean
}

export const transcript: LineParser<ParserState> = {
  start: (path, earlier) => ({ path, earlier, recent: [] }),
  read(record, reader, emit) {
    if (!reader.part && record.sessionId) return readWhole(documentOf(record, MESSAGES), reader, emit)
    if (!reader.part) readWhole(documentOf({ sessionId: reader.earlier }, MESSAGES), reader, emit)
    const say = sayer(reader, emit)
    if (record.$set || record.$patch || record.$rewindTo) readEdit(record, reader, say)
    // An editor that loads the session has the header and the opening written again.
    else if (record.sessionId && !record.type) reader.opened = false
    else readKnown(record, reader, say)
  },
}

export const document: SnapshotParser<null> = {
  start: () => null,
  read(path, _, emit) {
    withJsonDocument(path, MESSAGES, (whole) => {
      if (!string(whole.fields.sessionId)) {
        emit(NO_FRAGMENT, { type: 'unknown', name: 'a document with no sessionId', record: whole.fields })
      }
      readWhole(whole, { path, recent: [], isSubagent: isUnmarkedSubagent(path, whole) }, emit)
    })
  },
}

function readEdit({ $set, $patch, $rewindTo }: Json, reader: ParserState, say: Say): void {
  const set = object($set)
  const isReordered = $patch || $rewindTo || set.messages
  // A prompt is followed at once by the time of its writing, and a summary is not.
  releaseHeld(reader, say)
  readTitle(set, say)
  // Later lists only repeat what was appended.
  if (!reader.turn) for (const message of objects(set.messages)) readKnown(message, reader, say)
  if (isReordered) reader.replayedAt = undefined
  if (isReordered || set.sessionId) reader.reopened = !isReordered
}

function readKnown(record: Json, reader: ParserState, say: Say): void {
  if (readMessage(record, reader, say)) return
  const name = string(record.type) ?? Object.keys(record).find((key) => key.startsWith('$')) ?? 'no type'
  say({ type: 'unknown', name, record })
}

/** A header is a document with no messages. */
function readWhole({ fields: whole, each }: JsonDocument, reader: ParserState, emit: Emit): void {
  const id = string(whole.sessionId)?.slice(0, LIMITS.idChars + 1)
  const folder = dirname(reader.path)
  const isNested = basename(folder) !== 'chats'
  if (!id) return
  if (isNested) reader.part = { session: basename(folder), role: 'subagent', agent: id }
  // Some versions file a subagent beside the sessions, under its parent's id.
  else if (reader.isSubagent || whole.kind === 'subagent') {
    reader.part = { session: id, role: 'subagent', agent: basename(reader.path).replace(/\.jsonl?$/, '') }
  } else reader.part = { session: id, role: 'transcript' }

  const project = dirname(isNested ? dirname(folder) : folder)
  const hash = string(whole.projectHash)
  const cwd = folderOf(project, hash, () => hintsIn(each))
  const say = sayer(reader, emit)
  say({ type: 'context', cwd, cwdHash: cwd ? undefined : hash, at: time(whole.startTime) })
  readTitle(whole, say)
  each((message) => readKnown(message, reader, say))
}

function readTitle({ summary }: Json, say: Say): void {
  const title = string(summary)
  if (title) say({ type: 'renamed', title })
}

function sayer({ part }: ParserState, emit: Emit): Say {
  return (event) => {
    if (!part) return
    if (event.type !== 'prompt' || event.inDialog || part.role !== 'subagent') return emit(part, event)
    emit(part, { type: 'turnStarted', at: event.at })
    emit(part, { ...event, type: 'note' })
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
