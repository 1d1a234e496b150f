// The two forms of a session: a log of JSON lines and, in older versions, one document that is rewritten.
import { basename, dirname } from 'node:path'
import type { PartRef } from '../../core/events.ts'
import { type Json, object, objects, string, time } from '../../core/json.ts'
import { LIMITS } from '../../core/limits.ts'
import { isAbsolutePath } from '../../core/paths.ts'
import { withJsonDocument } from '../../system/files.ts'
import { documentOf, type JsonDocument } from '../../system/json-file.ts'
import type { Emit, LineFormat, Say, SnapshotFormat } from '../client.ts'
import { type Conversation, readMessage } from './messages.ts'
import { folderOf } from './projects.ts'

const MESSAGES = 'messages'
/** Any one path below a session's folder tells which it is. */
const HINTS = 10_000

interface Reader extends Conversation {
  path: string
  /** Stands in for a header that is missing. */
  earlier?: string | undefined
  /** Set by the header. */
  part?: PartRef | undefined
  hasFolder?: boolean
}

export const transcript: LineFormat<Reader> = {
  kind: 'lines',
  start: (path, earlier) => ({ path, earlier, recent: [] }),
  read(record, reader, emit) {
    if (!reader.part && record.sessionId) return readWhole(documentOf(record, MESSAGES), reader, emit)
    if (!reader.part) readWhole(documentOf({ sessionId: reader.earlier }, MESSAGES), reader, emit)
    const say = sayer(reader, emit)
    readMessage(record, reader, say)
    const set = object(record.$set)
    readTitle(set, say)
    if (record.$patch || record.$rewindTo || set.messages) reader.replaying = false
    // Later lists only repeat what was appended.
    if (!reader.turn) for (const message of objects(set.messages)) readMessage(message, reader, say)
  },
}

export const document: SnapshotFormat<null> = {
  kind: 'snapshot',
  start: () => null,
  read(path, _, emit) {
    withJsonDocument(path, MESSAGES, (whole) => readWhole(whole, { path, recent: [] }, emit))
  },
}

/** A header is a document with no messages. */
function readWhole({ fields: whole, each }: JsonDocument, reader: Reader, emit: Emit): void {
  const id = string(whole.sessionId)?.slice(0, LIMITS.idChars + 1)
  const folder = dirname(reader.path)
  const isNested = basename(folder) !== 'chats'
  // Some versions file a subagent beside the sessions, with no word of its parent.
  if (!id || (whole.kind === 'subagent' && !isNested)) return
  reader.part = isNested
    ? { session: basename(folder), role: 'subagent', agent: id }
    : { session: id, role: 'transcript' }

  const project = dirname(isNested ? dirname(folder) : folder)
  const hash = string(whole.projectHash)
  const cwd = folderOf(project, hash, () => hintsIn(each))
  reader.hasFolder = cwd !== undefined
  const say = sayer(reader, emit)
  say({ type: 'context', cwd, cwdHash: cwd ? undefined : hash, at: time(whole.startTime) })
  readTitle(whole, say)
  each((message) => readMessage(message, reader, say))
}

function readTitle({ summary }: Json, say: Say): void {
  const title = string(summary)
  if (title) say({ type: 'renamed', title })
}

function sayer({ part, hasFolder }: Reader, emit: Emit): Say {
  return (event) => {
    if (!part || (event.type === 'fileWritten' && !hasFolder && !isAbsolutePath(event.path))) return
    const isTask = event.type === 'prompt' && part.role === 'subagent'
    emit(part, isTask ? { type: 'turnStarted', at: event.at } : event)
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
