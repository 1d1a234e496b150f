// The CLI's store of one chat: a database of blobs named by their hashes, and a small file of facts beside it.

import { basename, dirname, join } from 'node:path'
import type { PartRef } from '../../core/events.ts'
import { type Json, parseObject, string, time } from '../../core/json.ts'
import { type ClientDatabase, quoted, readDatabase } from '../../system/client-database.ts'
import { readObject, statOf } from '../../system/files.ts'
import type { Emit, Say, SnapshotFormat } from '../client.ts'
import { type Cell, objectsIn } from '../shared/json-rows.ts'
import { textOf } from '../shared/records.ts'
import { readMessage } from './messages.ts'
import { META } from './sources.ts'

const UNNAMED = 'New Agent'
const WORKSPACE = /^<user_info>.*?^Workspace Path: ([^\r\n]+)/ms
/** How the root blob, which is protobuf, begins each of its messages' ids: field 1, 32 bytes. */
const [ID_TAG, ID_BYTES] = [0x0a, 32]

const partOf = (path: string, role: PartRef['role']): PartRef => ({ session: basename(dirname(path)), role })
const isChat = (facts: Json): boolean => facts.isSubagent !== true && facts.hasConversation !== false

export const meta: SnapshotFormat<null> = {
  kind: 'snapshot',
  start: () => null,
  read(path, _, emit) {
    const facts = readObject(path)
    if (!facts || !isChat(facts)) return
    const [part, title] = [partOf(path, 'catalog'), string(facts.title)]
    emit(part, { type: 'context', cwd: string(facts.cwd), at: time(facts.updatedAtMs) ?? statOf(path)?.mtimeMs })
    if (title) emit(part, { type: 'renamed', title })
  },
}

export const chat = storeFormat(true)
export const chatName = storeFormat(false)

function storeFormat(withConversation: boolean): SnapshotFormat<null> {
  return {
    kind: 'snapshot',
    companions: ['-wal'],
    start: () => null,
    read(path, _, emit) {
      if (readObject(join(dirname(path), META))?.isSubagent === true) return
      readDatabase(path, (database) => readStore(path, database, withConversation, emit))
    },
  }
}

function readStore(path: string, database: ClientDatabase, withConversation: boolean, emit: Emit): void {
  const header = headerOf(database)
  const ids = messageIds(blob(database, string(header.latestRootBlobId) ?? ''))
  if (ids.length === 0) return
  const messagesAt = (some: string[]) => objectsIn({ database, table: 'blobs', name: 'data' }, cellsOf(database, some))
  // The context that the client adds comes first, after the system prompt.
  const cwd = [...messagesAt(ids.slice(0, 2))].flatMap(({ content }) => WORKSPACE.exec(textOf(content))?.[1] ?? [])[0]
  const [catalog, title, at] = [partOf(path, 'catalog'), string(header.name), time(header.createdAt)]
  emit(catalog, { type: 'context', cwd, at })
  if (title && title !== UNNAMED) emit(catalog, { type: 'renamed', title })
  if (!withConversation) return

  const [part, calls] = [partOf(path, 'transcript'), { open: 0 }]
  const changedAt = Math.trunc(Math.max(...[path, `${path}-wal`].map((file) => statOf(file)?.mtimeMs ?? 0)))
  emit(part, { type: 'context', at })
  let left = ids.length
  for (const { role, content } of messagesAt(ids)) {
    const isLast = --left === 0
    const say: Say = (event) => emit(part, isLast ? { ...event, at: changedAt, estimated: true } : event)
    readMessage(role, content, calls, say)
  }
  emit(part, { type: 'context', at: changedAt })
}

/** Empty until the first message, before which there are no tables. */
function headerOf(database: ClientDatabase): Json {
  let [tables, text] = [0, '']
  database.each(['name'], 'sqlite_schema', () => tables++)
  if (tables === 0) return {}
  database.columns('meta', ['key', 'value'])
  database.columns('blobs', ['id', 'data'])
  database.each(['value'], "meta where key = '0'", ({ value }) => {
    text = string(value) ?? ''
  })
  const header = parseObject(text) ?? parseObject(Buffer.from(text, 'hex').toString())
  if (text && !header) throw new Error('unknown database layout: its header is not JSON')
  return header ?? {}
}

function cellsOf(database: ClientDatabase, ids: string[]): Cell[] {
  const cells = new Map<unknown, Cell>()
  const size = 'octet_length(data)'
  database.each(['id', 'rowid', size], `blobs where id in (${ids.map(quoted)})`, (row) => {
    cells.set(row.id, { rowid: Number(row.rowid), bytes: Number(row[size]) })
  })
  return ids.map((id) => cells.get(id) ?? { rowid: -1, bytes: 0 })
}

function blob(database: ClientDatabase, id: string): Buffer {
  let bytes = Buffer.alloc(0)
  if (!/^[\da-f]+$/.test(id)) return bytes
  database.each(['data'], `blobs where id = ${quoted(id)}`, ({ data }) => {
    if (data instanceof Uint8Array || typeof data === 'string') bytes = Buffer.from(data)
  })
  return bytes
}

/** Protobuf writes fields in order, so the ids are at the start. */
function messageIds(root: Buffer): string[] {
  const ids: string[] = []
  for (let at = 0; root[at] === ID_TAG && root[at + 1] === ID_BYTES; at += 2 + ID_BYTES) {
    ids.push(root.toString('hex', at + 2, at + 2 + ID_BYTES))
  }
  return ids
}
