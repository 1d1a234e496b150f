// The v1 engine keeps each conversation as one JSON value. Its database also holds login tokens, in other tables.

import { type Json, number, object, objects, parseObject, string, time } from '../../core/json.ts'
import { LIMITS } from '../../core/limits.ts'
import { type ClientDatabase, readDatabase, readUpTo } from '../../system/client-database.ts'
import { documentOf, type JsonDocument, readJsonDocument } from '../../system/json-file.ts'
import type { Emit, Say, SnapshotFormat } from '../client.ts'
import { asFile } from '../shared/json-rows.ts'
import { endCall, type OpenCalls, readPrompt, readReply, startCall } from './calls.ts'

const [TABLE, OLD_TABLE] = ['conversations_v2', 'conversations']

const HISTORY = 'history'
const BYTES = 'octet_length(value)'
const SMALL_VALUE = `iif(${BYTES} <= ${LIMITS.smallRecordBytes}, value, null)`

interface Seen {
  updatedAt: number
  /** The old table has no times, but a row that is saved again gets a new number. */
  oldRow: number
}

export const v1: SnapshotFormat<Seen> = {
  kind: 'snapshot',
  shared: true,
  companions: ['-wal'],
  start: () => ({ updatedAt: 0, oldRow: 0 }),
  read(path, seen, emit) {
    readDatabase(path, (database) => {
      const has = (table: string): boolean => database.columns(table, []).size > 0
      const ids = has(TABLE) || !has(OLD_TABLE) ? readTable(database, seen, emit) : new Set<string>()
      if (has(OLD_TABLE)) readOldTable(database, seen, ids, emit)
    })
  },
}

/** Gives the ids of all its conversations, changed or not. */
function readTable(database: ClientDatabase, seen: Seen, emit: Emit): Set<string> {
  const columns = ['key', 'conversation_id', 'created_at', 'updated_at']
  database.columns(TABLE, [...columns, 'value'])
  // One conversation can stand under several folders: the latest counts.
  const changed = `${TABLE} where rowid in (select latest from (
    select rowid as latest, max(updated_at) from ${TABLE} where updated_at >= ${seen.updatedAt} group by +conversation_id))`
  eachConversation(database, TABLE, columns, changed, (row, conversation) => {
    seen.updatedAt = readUpTo(seen.updatedAt, row.updated_at)
    readConversation(row, conversation, emit)
  })
  const ids = new Set<string>()
  database.each(['conversation_id'], TABLE, (row) => ids.add(String(row.conversation_id)))
  return ids
}

function readOldTable(database: ClientDatabase, seen: Seen, taken: Set<string>, emit: Emit): void {
  database.columns(OLD_TABLE, ['key', 'value'])
  eachConversation(database, OLD_TABLE, ['key'], `${OLD_TABLE} where rowid > ${seen.oldRow}`, (row, conversation) => {
    seen.oldRow = Math.max(seen.oldRow, number(row.rowid) ?? 0)
    const id = string(conversation.fields.conversation_id)
    if (!id || taken.has(id)) return
    taken.add(id)
    readConversation({ key: row.key, conversation_id: id }, conversation, emit)
  })
}

function eachConversation(
  database: ClientDatabase,
  table: string,
  columns: string[],
  from: string,
  visit: (row: Json, conversation: JsonDocument) => void,
): void {
  database.each(['rowid', ...columns, BYTES, SMALL_VALUE], from, (row) => {
    const cell = { rowid: Number(row.rowid), bytes: Number(row[BYTES]) }
    const parsed = documentOf(parseObject(string(row[SMALL_VALUE])) ?? {}, HISTORY)
    if (cell.bytes <= LIMITS.smallRecordBytes) return visit(row, parsed)
    const column = { database, table, name: 'value' }
    asFile(column, cell, (file) => visit(row, readJsonDocument(file, cell.bytes, HISTORY) ?? parsed))
  })
}

function readConversation(row: Json, history: JsonDocument, emit: Emit): void {
  const part = { session: string(row.conversation_id) ?? '', role: 'transcript' } as const
  const sayAt =
    (at: unknown): Say =>
    (event) =>
      emit(part, { ...event, at: time(at) })
  const open: OpenCalls = []
  sayAt(row.created_at)({ type: 'context', cwd: string(row.key) })
  history.each(({ user, assistant, request_metadata: request }) => {
    readUser(object(object(user).content), open, sayAt(object(user).timestamp))
    const say = sayAt(object(request).stream_end_timestamp_ms)
    const { Response: last, ToolUse: step } = object(assistant)
    readReply(string(object(last ?? step).content) ?? '', last !== undefined, say)
    for (const { id, name, args } of objects(object(step).tool_uses)) startCall(id, name, object(args), open, say)
  })
  sayAt(row.updated_at)({ type: 'context' })
}

function readUser({ Prompt, ToolUseResults, CancelledToolUses }: Json, open: OpenCalls, say: Say): void {
  for (const result of objects(object(ToolUseResults ?? CancelledToolUses).tool_use_results)) {
    endCall(result.tool_use_id, result.status !== 'Success', open, say)
  }
  // The text that comes with cancelled calls is the client's own, unless the user typed one to refuse them.
  const { prompt } = object(Prompt ?? CancelledToolUses)
  if (!string(prompt)?.startsWith('The user interrupted the tool execution')) readPrompt(prompt, open, say)
}
