// Before the database: storage/session/<project>/<id>.json, message/<session>/<id>.json and part/<message>/<id>.json.
// Before that, each project had a folder: storage/session/info/<id>.json, message/<session>/ and part/<session>/<message>/.

import { basename, dirname, join } from 'node:path'
import { type Json, object, objects, string, time } from '../../model/json.ts'
import { type Listed, readJsonFile, readObject } from '../../system/files.ts'
import type { SnapshotParser } from '../client.ts'
import { readConversation, type Session } from './conversation.ts'
import { createdAt, infoOf, type Message, stepsOf, takeParts } from './messages.ts'
import { isByProject, messageFiles, partFiles } from './sources.ts'

const NESTING = 16

export const files: SnapshotParser<{ withOutput: boolean | undefined }> = {
  start: (_, withOutput) => ({ withOutput }),
  read(path, { withOutput }, emit) {
    const info = readJsonFile(path)
    const id = string(info?.id)
    if (!info || !id) throw new Error('it is not a session of OpenCode')
    let top = id
    for (let above = string(info.parentID), depth = 0; above && depth < NESTING; depth++) {
      top = above
      above = string(readObject(join(dirname(path), `${basename(above)}.json`))?.parentID)
    }
    const { created, updated } = object(info.time)
    const { messages, cwd } = messagesIn(path, withOutput)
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
function messagesIn(
  session: string,
  withOutput: boolean | undefined,
): { messages: Iterable<Message>; cwd: string | undefined } {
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
        const parts = laterParts(readObject(file.path) ?? {})
        yield { info, parts: takeParts(parts.values(), parts.length, withOutput) }
      } else {
        const parts = partFiles(session, file)
        yield { info, parts: takeParts(objectsOf(parts), parts.length, withOutput) }
      }
    }
  }
  return { messages: messages(), cwd }
}

/** What a call's result says besides its text is with the message, by the call's id. */
function laterParts({ parts, metadata: fields }: Json): Json[] {
  return objects(parts).map((part) => {
    if (part.type !== 'tool-invocation') return part
    const { toolCallId, toolName, args, state, result } = object(part.toolInvocation)
    const metadata = object(object(object(fields).tool)[string(toolCallId) ?? ''])
    const status = state !== 'result' ? 'pending' : metadata.error === true ? 'error' : 'completed'
    const ended = status === 'error' ? { error: result } : { output: result, metadata }
    return { type: 'tool', callID: toolCallId, tool: toolName, state: { status, input: args, ...ended } }
  })
}

function* objectsOf(files: Listed[]): Generator<Json, undefined> {
  for (const { path } of files) yield readObject(path) ?? {}
}
