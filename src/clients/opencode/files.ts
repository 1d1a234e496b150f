// Before the database: storage/session/<project>/<id>.json, message/<session>/<id>.json and part/<message>/<id>.json.
// Before that, each project had a folder: storage/session/info/<id>.json, message/<session>/ and part/<session>/<message>/.
import { basename, dirname, join } from 'node:path'
import { type Json, object, objects, string, time } from '../../model/json.ts'
import { type Listed, lister, readJsonFile, readObject, statOf } from '../../system/files.ts'
import type { SnapshotFormat } from '../client.ts'
import { readConversation, type Session } from './conversation.ts'
import { createdAt, infoOf, type Message, stepsOf, takeParts } from './messages.ts'

/** A session's own file is written at each prompt and step. One that is older than this is not under way. */
const UNDER_WAY_MS = 24 * 3_600_000
/** A queued prompt comes after the answer that is still being written. */
const CHANGING_MESSAGES = 4
const NESTING = 16

export const files: SnapshotFormat<null> = {
  kind: 'snapshot',
  start: () => null,
  signatureOfOthers(path, modifiedAt) {
    if (Date.now() - modifiedAt > UNDER_WAY_MS) return ''
    const messages = messageFiles(path)
    const changing = messages.slice(-CHANGING_MESSAGES).flatMap((message) => [message, ...partFiles(path, message)])
    const stats = changing.flatMap((file) => statOf(file.path) ?? [])
    const bytes = stats.reduce((sum, { size }) => sum + size, 0)
    return `${messages.length}:${bytes}:${stats.reduce((latest, { ctimeMs }) => Math.max(latest, ctimeMs), 0)}`
  },
  read(path, _, emit) {
    const info = readJsonFile(path)
    const id = string(info?.id)
    if (!info || !id) throw new Error('it is not a session of OpenCode')
    let top = id
    for (let above = string(info.parentID), depth = 0; above && depth < NESTING; depth++) {
      top = above
      above = string(readObject(join(dirname(path), `${basename(above)}.json`))?.parentID)
    }
    const { created, updated } = object(info.time)
    const { messages, cwd } = messagesIn(path)
    const session: Session = {
      ...{ id, top, createdAt: time(created), updatedAt: time(updated) },
      root: isByProject(path) ? join(path, '..', '..', '..', '..', '..', '..') : join(path, '..', '..', '..', '..'),
      directory: string(info.directory) ?? cwd,
      ...{ title: string(info.title), version: string(info.version), rules: info.permission },
    }
    readConversation(session, stepsOf(session, messages), emit)
  },
}

/** Early versions name the folder only in their answers. */
function messagesIn(session: string): { messages: Iterable<Message>; cwd: string | undefined } {
  let cwd: string | undefined
  const listed = messageFiles(session).map((file) => {
    const message = readObject(file.path) ?? {}
    // The first versions have a message's parts in its file, and its other fields under `metadata`.
    const isWhole = Array.isArray(message.parts)
    const fields = isWhole ? { ...object(message.metadata), ...message } : message
    cwd ??= string(object(fields.path ?? object(fields.assistant).path).cwd)
    return { file, info: infoOf(fields), isWhole }
  })
  function* messages(): Generator<Message> {
    for (const { file, info, isWhole } of listed.sort((a, b) => createdAt(a) - createdAt(b))) {
      if (isWhole) {
        const parts = objects(readObject(file.path)?.parts).map(asLaterPart)
        yield { info, parts: takeParts(parts.values(), parts.length) }
      } else {
        const parts = partFiles(session, file)
        yield { info, parts: takeParts(objectsOf(parts), parts.length) }
      }
    }
  }
  return { messages: messages(), cwd }
}

function asLaterPart(part: Json): Json {
  if (part.type !== 'tool-invocation') return part
  const { toolCallId, toolName, args, state } = object(part.toolInvocation)
  const status = state === 'result' ? 'completed' : 'pending'
  return { type: 'tool', callID: toolCallId, tool: toolName, state: { status, input: args } }
}

function* objectsOf(files: Listed[]): Generator<Json, undefined> {
  for (const { path } of files) yield readObject(path) ?? {}
}

const isByProject = (session: string): boolean => basename(dirname(session)) === 'info'
const idOf = (path: string): string => basename(path, '.json')

function messageFiles(session: string): Listed[] {
  return filesIn(join(session, '..', '..', isByProject(session) ? '.' : '..', 'message', idOf(session)))
}

function partFiles(session: string, message: Listed): Listed[] {
  const owner = isByProject(session) ? join(idOf(session), idOf(message.name)) : idOf(message.name)
  return filesIn(join(message.path, '..', '..', '..', 'part', owner))
}

/** Ids sort by time. */
function filesIn(folder: string): Listed[] {
  return lister()(folder)
    .filter(({ name }) => name.endsWith('.json'))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
}
