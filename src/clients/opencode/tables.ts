// The rows of one session. Version 2 has tables of its own, into which it copies the sessions of version 1, and it leaves
// the old tables as they are. Only the tables named here are ever read. Others hold credentials.
import { dirname } from 'node:path'
import { type Json, object, objects, parseObject, string, time } from '../../model/json.ts'
import { type ClientDatabase, quoted } from '../../system/client-database.ts'
import { type Cell, objectsIn } from '../shared/json-rows.ts'
import { byTime, type Session, type Step } from './conversation.ts'
import { createdAt, infoOf, type Message, stepsOf, takeParts } from './messages.ts'
import { queued, type Row, stepsOfV2 } from './messages-v2.ts'

const SESSION = ['id', 'parent_id', 'directory', 'title', 'time_created', 'time_updated']
const REQUIRED = {
  session: SESSION,
  message: ['id', 'session_id', 'time_updated', 'data'],
  part: ['id', 'message_id', 'session_id', 'time_updated', 'data'],
  session_v2: SESSION,
  session_message: ['id', 'session_id', 'type', 'time_created', 'time_updated', 'data'],
  session_part: ['message_id', 'session_id', 'ordinal', 'time_updated', 'data'],
  session_inbox: ['id', 'session_id', 'type', 'payload', 'time_created'],
}
type Table = keyof typeof REQUIRED

/** The newer first. Previews of version 2 have their sessions in the older. */
export const SESSION_TABLES: Table[] = ['session_v2', 'session']
const OLD_CONTENT: Table[] = ['message', 'part']
const NEW_CONTENT: Table[] = ['session_message', 'session_part', 'session_inbox']
export const CONTENT_TABLES = [...OLD_CONTENT, ...NEW_CONTENT]
const LATER_TABLE = /^(session|message|part)\w*_v\d+$/
const NESTING = 16

export interface Tables {
  database: ClientDatabase
  root: string
  /** Of each table that the database has. */
  columns: Map<string, Set<string>>
  /** Tables whose names or columns suggest messages of a later version, with those columns. */
  unknown: [name: string, columns: string[]][]
}

export interface StoredSession extends Session {
  /** The tables that hold its messages. */
  content: Table[]
}

/** Throws for a layout that cannot be read. */
export function tablesOf(database: ClientDatabase, path: string): Tables {
  const names: string[] = []
  const unknown: string[] = []
  database.each(['name', 'sql'], `sqlite_master where type = 'table'`, (row) => {
    const [name, sql] = [String(row.name), String(row.sql)]
    names.push(name)
    const isSuspect = LATER_TABLE.test(name) || (/\b(?:session|thread)_id\b/.test(sql) && /\bdata\b/.test(sql))
    if (isSuspect && !(name in REQUIRED)) unknown.push(name)
  })
  const hasRows = (name: string): boolean =>
    firstValues(database, ['1'], `"${name.replaceAll('"', '""')}" limit 1`).length > 0
  const needed: Table[] = names.includes('session_v2') ? ['session_message'] : ['session']
  if (!names.includes('session_message') || names.includes('message')) needed.push(...OLD_CONTENT)
  const read = Object.entries(REQUIRED).filter(([table]) => names.includes(table) || needed.includes(table as Table))
  return {
    database,
    root: dirname(path),
    columns: new Map(read.map(([table, required]) => [table, database.columns(table, required)])),
    unknown: unknown.filter(hasRows).map((name) => [name, [...database.columns(name, [])]]),
  }
}

export function sessionCalled(tables: Tables, id: string): StoredSession | undefined {
  const [newer, older] = SESSION_TABLES.map((table) => sessionRow(tables, table, id))
  // Version 1 can go on with a session that version 2 has copied.
  const row = newer && (time(newer.time_updated) ?? 0) >= (time(older?.time_updated) ?? 0) ? newer : (older ?? newer)
  if (!row) return undefined
  let top = id
  for (let above = string(row.parent_id), depth = 0; above && depth < NESTING; depth++) {
    top = above
    above = string((sessionRow(tables, 'session_v2', top) ?? sessionRow(tables, 'session', top))?.parent_id)
  }
  // Version 1 also wrote some of its own messages to the new table, under other ids.
  const isNew = newer || (tables.columns.has('session_message') && !hasOldMessages(tables, id))
  return {
    id,
    top,
    root: tables.root,
    directory: string(row.directory),
    title: string(row.title),
    version: string(row.version),
    rules: parseObject(`{"rules":${(older ?? row).permission ?? null}}`)?.rules,
    createdAt: time(row.time_created),
    updatedAt: time(row.time_updated),
    content: [...(older ? OLD_CONTENT : []), ...(isNew ? NEW_CONTENT : [])].filter((table) =>
      tables.columns.has(table),
    ),
  }
}

function sessionRow({ database, columns }: Tables, table: Table, id: string): Json | undefined {
  const present = columns.get(table)
  if (!present) return undefined
  let found: Json | undefined
  const wanted = [...SESSION, ...['version', 'permission'].filter((name) => present.has(name))]
  database.each(wanted, `${table} where id = ${quoted(id)}`, (row) => {
    found = row
  })
  return found
}

function hasOldMessages({ database, columns }: Tables, id: string): boolean {
  const from = `message where session_id = ${quoted(id)} limit 1`
  return columns.has('message') && firstValues(database, ['1'], from).length > 0
}

/** Differs whenever a row of the session's messages does. */
export function totalsOf({ database }: Tables, { id, content }: StoredSession): unknown[] {
  return content.map((table) => {
    const total = `total(${table === 'session_inbox' ? 'time_created' : 'time_updated'} % 1000000007)`
    return firstValues(database, ['count(*)', total], `${table} where session_id = ${quoted(id)}`)
  })
}

/** A copied message keeps its id. The original is read, since the copy has lost some of what it said. */
export function stepsIn(tables: Tables, session: StoredSession): Iterable<Step> {
  const { id, content } = session
  const originals = content.includes('message') ? cellsOf(tables, 'message', id, 'id', 'id') : []
  const older = originals.length > 0 ? stepsOf(session, oldMessages(tables, session, originals)) : []
  if (!content.includes('session_message')) return older
  return byTime(older, newSteps(tables, session, new Set(originals.map(({ key }) => key))))
}

type KeyedCell = Cell & { key: string; order: string | number; type: string }

/** A session's rows in one table, by the column `order`. */
function cellsOf({ database }: Tables, table: Table, session: string, key: string, order: string): KeyedCell[] {
  const size = `ifnull(octet_length(${table === 'session_inbox' ? 'payload' : 'data'}), 0)`
  const type = REQUIRED[table].includes('type') ? 'cast(type as text)' : "''"
  const place = order === 'id' ? 'cast(id as text)' : `cast(${order} as integer)`
  const cell = `json_array(rowid, ${size}, cast(${key} as text), ${place}, ${type})`
  const [all] = firstValues(database, [`json_group_array(${cell})`], `${table} where session_id = ${quoted(session)}`)
  const cells: [number, number, string, string | number, string][] = JSON.parse(String(all))
  return cells
    .map(([rowid, bytes, key, order, type]) => ({ rowid, bytes, key, order, type }))
    .sort((a, b) => (a.order < b.order ? -1 : a.order > b.order ? 1 : a.rowid - b.rowid))
}

function* oldMessages(tables: Tables, { id: session, withOutput }: Session, cells: KeyedCell[]): Generator<Message> {
  const { database } = tables
  const infos = objectsIn({ database, table: 'message', name: 'data' }, cells)
  const byId = new Map(cells.map(({ key }) => [key, { info: infoOf(infos.next().value ?? {}), cells: [] as Cell[] }]))
  for (const part of cellsOf(tables, 'part', session, 'message_id', 'id')) byId.get(part.key)?.cells.push(part)
  const messages = [...byId.values()].sort((a, b) => createdAt(a) - createdAt(b))
  const parts = objectsIn(
    { database, table: 'part', name: 'data' },
    messages.flatMap((message) => message.cells),
  )
  for (const message of messages)
    yield { info: message.info, parts: takeParts(parts, message.cells.length, withOutput) }
}

function* newSteps(tables: Tables, session: StoredSession, copied: Set<string>): Generator<Step> {
  const { database, columns } = tables
  const order = columns.get('session_message')?.has('seq') ? 'seq' : 'time_created'
  const messagesOf = (id: string): KeyedCell[] => cellsOf(tables, 'session_message', id, 'id', order)
  const firstOf = (cells: KeyedCell[], type: string): Json => {
    const first = cells.filter((cell) => cell.type === type).slice(0, 1)
    return objectsIn({ database, table: 'session_message', name: 'data' }, first).next().value ?? {}
  }
  // Listed before the messages, so that a prompt that is delivered meanwhile is in both, and not in neither.
  const inbox = columns.has('session_inbox') ? cellsOf(tables, 'session_inbox', session.id, 'id', 'time_created') : []
  const cells = messagesOf(session.id).filter(({ key }) => !copied.has(key))
  yield* stepsOfV2(session, newRows(tables, session.id, cells), {
    firstFolder: string(object(object(firstOf(cells, 'location-switched').previous).location).directory),
    taskOf: (id) => string(firstOf(messagesOf(id), 'user').text),
  })
  const waiting = inbox.filter(({ type, key }) => type === 'user' && !cells.some((cell) => cell.key === key))
  for (const payload of objectsIn({ database, table: 'session_inbox', name: 'payload' }, waiting)) {
    yield queued(session, payload)
  }
}

function* newRows(tables: Tables, session: string, cells: KeyedCell[]): Generator<Row> {
  const { database, columns } = tables
  const parts = new Map<string, Cell[]>(cells.map(({ key }) => [key, []]))
  const apart = columns.has('session_part') ? cellsOf(tables, 'session_part', session, 'message_id', 'ordinal') : []
  for (const part of apart) parts.get(part.key)?.push(part)
  const all = objectsIn({ database, table: 'session_message', name: 'data' }, cells)
  for (const { key, type } of cells) {
    const [data, own = []] = [all.next().value ?? {}, parts.get(key)]
    // An answer's content can have rows of its own, which then count.
    const content = own.length > 0 ? objectsIn({ database, table: 'session_part', name: 'data' }, own) : undefined
    yield { type, data, content: content ?? objects(data.content) }
  }
}

export function firstValues(database: ClientDatabase, columns: string[], from: string): unknown[] {
  let values: unknown[] = []
  database.each(columns, from, (row) => {
    values = columns.map((column) => row[column])
  })
  return values
}
