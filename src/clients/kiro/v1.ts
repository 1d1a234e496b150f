// The v1 engine keeps each conversation as one JSON value. Its database also holds login tokens, in other tables.

import { type Json, number, object, objects, parseObject, string, time } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { type ClientDatabase, readDatabase, readUpTo } from '../../system/client-database.ts'
import { documentOf, type JsonDocument, readJsonDocument } from '../../system/json-file.ts'
import type { Emit, Say, SnapshotParser } from '../client.ts'
import { asFile } from '../shared/json-rows.ts'
import { endCall, type OpenCalls, readPrompt, readReply, startCall } from './calls.ts'
import { isClientMessage } from './typed.ts'

const [TABLE, OLD_TABLE] = ['conversations_v2', 'conversations']

const HISTORY = 'history'
const USER_KINDS = new Set(['Prompt', 'ToolUseResults', 'CancelledToolUses'])
/** An answer to a request for approval, a shell line or a command. */
const NOT_FOR_MODEL = /^(?:[ynt]?$|!|\/[\w-]+(?:\s|$))/i
const INTERRUPTED = 'The user interrupted the tool execution'
const BYTES = 'octet_length(value)'
const SMALL_VALUE = `iif(${BYTES} <= ${LIMITS.smallRecordBytes}, value, null)`

interface ParserState {
  updatedAt: number
  /** The old table has no times, but a row that is saved again gets a new number. */
  oldRow: number
}

export const v1: SnapshotParser<ParserState> = {
  start: () => ({ updatedAt: 0, oldRow: 0 }),
  read(path, state, emit) {
    readDatabase(path, (database) => {
      const has = (table: string): boolean => database.columns(table, []).size > 0
      const ids = has(TABLE) || !has(OLD_TABLE) ? readTable(database, state, emit) : new Set<string>()
      if (has(OLD_TABLE)) readOldTable(database, state, ids, emit)
    })
  },
}

/** Gives the ids of all its conversations, changed or not. */
function readTable(database: ClientDatabase, state: ParserState, emit: Emit): Set<string> {
  const columns = ['key', 'conversation_id', 'created_at', 'updated_at']
  database.columns(TABLE, [...columns, 'value'])
  // One conversation can stand under several folders: the latest counts.
  const changed = `${TABLE} where rowid in (select latest from (
    select rowid as latest, max(updated_at) from ${TABLE} where updated_at >= ${state.updatedAt} group by +conversation_id))`
  eachConversation(database, TABLE, columns, changed, (row, conversation) => {
    state.updatedAt = readUpTo(state.updatedAt, row.updated_at)
    readConversation(row, conversation, emit)
  })
  const ids = new Set<string>()
  database.each(['conversation_id'], TABLE, (row) => ids.add(String(row.conversation_id)))
  return ids
}

function readOldTable(database: ClientDatabase, state: ParserState, taken: Set<string>, emit: Emit): void {
  database.columns(OLD_TABLE, ['key', 'value'])
  eachConversation(database, OLD_TABLE, ['key'], `${OLD_TABLE} where rowid > ${state.oldRow}`, (row, conversation) => {
    state.oldRow = Math.max(state.oldRow, number(row.rowid) ?? 0)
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
  const fragment = { session: string(row.conversation_id) ?? '', role: 'transcript' } as const
  const sayAt =
    (at: unknown): Say =>
    (event) =>
      emit(fragment, { ...event, at: time(at) })
  const open: OpenCalls = []
  sayAt(row.created_at)({ type: 'context', cwd: string(row.key) })
  const isCompacted = Boolean(history.fields.latest_summary)
  if (isCompacted) for (const text of compactedPrompts(history)) emit(fragment, { type: 'prompt', text })
  let isFirst = true
  history.each((entry) => {
    const { user, assistant, request_metadata: request } = entry
    const { content, timestamp } = object(user)
    const kind = Object.keys(object(content))[0] ?? 'untyped'
    if (!USER_KINDS.has(kind)) emit(fragment, { type: 'unknown', name: `history/${kind}`, record: entry })
    // Results whose calls went into the summary are rewritten as a prompt.
    if (!(isFirst && isCompacted && timestamp === null)) readUser(object(content), open, sayAt(timestamp))
    isFirst = false
    const say = sayAt(object(request).stream_end_timestamp_ms)
    const { Response: last, ToolUse: step } = object(assistant)
    readReply(string(object(last ?? step).content) ?? '', last !== undefined, say)
    for (const { id, name, args } of objects(object(step).tool_uses)) startCall(id, name, object(args), open, say)
  })
  sayAt(row.updated_at)({ type: 'context' })
}

function readUser({ Prompt, ToolUseResults, CancelledToolUses }: Json, open: OpenCalls, say: Say): void {
  const text = promptOf({ Prompt, CancelledToolUses })
  // Calls are cancelled by Ctrl-C while they run, or else by the answer to a request for approval.
  const isDenied = Boolean(CancelledToolUses) && text !== '' && !text.startsWith(INTERRUPTED)
  for (const result of objects(object(ToolUseResults ?? CancelledToolUses).tool_use_results)) {
    const content = objects(result.content).map((block) => block.Json ?? block.Text)
    endCall(result.tool_use_id, { failed: result.status !== 'Success', isDenied, content }, open, say)
  }
  if (isClientMessage(text)) say({ type: 'turnStarted' })
  else if (Prompt) readPrompt(text, open, say)
  else if (text) say({ type: 'prompt', text, inDialog: true })
}

function promptOf({ Prompt, CancelledToolUses }: Json): string {
  return string(object(Prompt ?? CancelledToolUses).prompt) ?? ''
}

/** `/compact` empties the history, but not the lines as they were shown, where each typed one follows `> `. */
function compactedPrompts(history: JsonDocument): string[] {
  const { transcript } = history.fields
  const typed = (Array.isArray(transcript) ? transcript : []).flatMap((line) =>
    string(line)?.startsWith('> ') ? String(line).slice(2).replaceAll('> \n', '\n').trim() : [],
  )
  const kept: string[] = []
  history.each(({ user }) => void kept.push(promptOf(object(object(user).content)).trim()))
  let end = typed.length
  for (const text of kept.reverse()) {
    const at = text && end > 0 ? typed.lastIndexOf(text, end - 1) : -1
    if (at >= 0) end = at
  }
  return typed.slice(0, end).filter((line) => !NOT_FOR_MODEL.test(line))
}
