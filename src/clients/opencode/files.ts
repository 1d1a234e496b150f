// Before the database: storage/session/<project>/<id>.json, message/<session>/<id>.json and part/<message>/<id>.json.
import { basename, dirname, join } from 'node:path'
import { type Json, object, string, time } from '../../core/json.ts'
import { type Listed, lister, readJsonFile, readObject, statOf } from '../../system/files.ts'
import type { SnapshotFormat } from '../client.ts'
import { createdAt, infoOf, type Message, readConversation, takeParts } from './conversation.ts'

/** A session's own file is written at each prompt and step. One that is older than this is not under way. */
const UNDER_WAY_MS = 24 * 3_600_000
/** A queued prompt comes after the answer that is still being written. */
const CHANGING_MESSAGES = 4
const NESTING = 16

export const files: SnapshotFormat<null> = {
  kind: 'snapshot',
  start: () => null,
  stampOfOthers(path, modifiedAt) {
    if (Date.now() - modifiedAt > UNDER_WAY_MS) return ''
    const messages = messageFiles(path)
    const changing = messages.slice(-CHANGING_MESSAGES).flatMap((message) => [message, ...partFiles(message.path)])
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
    const facts = { directory: string(info.directory), title: string(info.title), rules: info.permission }
    readConversation({ id, top, ...facts, createdAt: time(created), updatedAt: time(updated) }, messagesOf(path), emit)
  },
}

function* messagesOf(session: string): Generator<Message> {
  const messages = messageFiles(session).map(({ path }) => ({ path, info: infoOf(readObject(path) ?? {}) }))
  for (const { path, info } of messages.sort((a, b) => createdAt(a) - createdAt(b))) {
    const parts = partFiles(path)
    yield { info, parts: takeParts(objectsOf(parts), parts.length) }
  }
}

function* objectsOf(files: Listed[]): Generator<Json, undefined> {
  for (const { path } of files) yield readObject(path) ?? {}
}

const messageFiles = (session: string): Listed[] => filesOf(session, 'message')
const partFiles = (message: string): Listed[] => filesOf(message, 'part')

/** Each kind has a folder named after its owner. Ids sort by time. */
function filesOf(owner: string, kind: string): Listed[] {
  return lister()(join(owner, '..', '..', '..', kind, basename(owner, '.json')))
    .filter(({ name }) => name.endsWith('.json'))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
}
