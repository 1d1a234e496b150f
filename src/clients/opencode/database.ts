// One database holds every session, and is written at each streamed chunk. Rows change in place and no index covers
// their times, so a change is found by what is cheap: the sessions' own times and titles, new rows, and the sessions
// under way. Only the tables session, message and part are ever named. Others hold credentials.

import { number, object, parseObject, string, time } from '../../core/json.ts'
import { type ClientDatabase, quoted, readDatabase, readUpTo } from '../../system/client-database.ts'
import type { SnapshotFormat } from '../client.ts'
import { type Cell, objectsIn } from '../shared/json-rows.ts'
import { createdAt, infoOf, type Message, readConversation, type Session, takeParts } from './conversation.ts'

const TABLES = {
  session: ['id', 'parent_id', 'directory', 'title', 'time_created', 'time_updated'],
  message: ['id', 'session_id', 'time_updated', 'data'],
  part: ['id', 'message_id', 'session_id', 'time_updated', 'data'],
}

/** A row's time is taken before its commit, and rows are still touched just after a turn's end. */
const LATE_MS = 10_000
/** A turn that was killed never ends. One that wakes after longer than this adds rows, and is found by those. */
const UNDER_WAY_MS = 24 * 3_600_000
const NESTING = 16

interface Seen {
  /** The latest time of a session's row. */
  latest: number
  /** The last rowid of each table. */
  rows: Record<string, number>
  /** Hashes of all titles and, by rowid, of each. As text, which is quick to pass over. */
  titles: { all: number; each: string }
  /** Sessions whose rows may still change with no other sign, and for how long past `latest`. */
  watched: [id: string, stamp: string, until: number][]
}

export const database: SnapshotFormat<Seen> = {
  kind: 'snapshot',
  companions: ['-wal'],
  start: () => ({ latest: 0, rows: {}, titles: { all: 0, each: '' }, watched: [] }),
  read(path, seen, emit, holds, isFull) {
    let hasMore = false
    readDatabase(path, (database) => {
      const [columns] = Object.entries(TABLES).map(([table, required]) => database.columns(table, required))
      const titlesBefore = seen.titles.all
      const watched = new Map(seen.watched.map((entry) => [entry[0], entry]))
      const suspects = new Set([...watched.keys(), ...takeRenamed(database, seen), ...takeTouched(database, seen)])
      if (seen.titles.all !== titlesBefore) holds?.(allIds(database))
      seen.watched = []
      for (const id of suspects) {
        let [, before, until = 0] = watched.get(id) ?? []
        if (!before && isFull?.()) {
          seen.watched.push([id, '', 0])
          hasMore = true
          continue
        }
        const session = sessionCalled(database, id, columns?.has('permission') === true)
        if (!session) continue
        // Taken before the messages, so that whatever is written meanwhile counts as new the next time.
        const stamp = stampOf(database, session)
        if (stamp !== before) {
          const progress = { activeAt: session.updatedAt ?? 0, isUnderWay: true }
          readConversation(session, followed(messagesOf(database, id), progress), emit)
          until = progress.activeAt + (progress.isUnderWay ? UNDER_WAY_MS : LATE_MS)
        }
        if (until >= seen.latest) seen.watched.push([id, stamp, until])
      }
    })
    return hasMore ? 'more' : undefined
  },
}

/** Moves `seen` on, and gives the sessions that were touched or have new rows. */
function takeTouched(database: ClientDatabase, seen: Seen): Set<string> {
  const ids = new Set<string>()
  const isFirst = Object.keys(seen.rows).length === 0
  const since = seen.latest - LATE_MS
  for (const table of ['part', 'message', 'session']) {
    const last = seen.rows[table] ?? 0
    seen.rows[table] = number(firstValues(database, ['max(rowid)'], table)[0]) ?? 0
    if (table === 'session') {
      database.each(['id', 'time_updated'], `session where rowid > ${last} or time_updated >= ${since}`, (row) => {
        ids.add(String(row.id))
        seen.latest = readUpTo(seen.latest, row.time_updated)
      })
    } else if (!isFirst) {
      database.each(['session_id'], `${table} where rowid > ${last}`, (row) => ids.add(String(row.session_id)))
    }
  }
  return ids
}

/** The same for those that were renamed or came back with a restored database, which moves no time. */
function takeRenamed(database: ClientDatabase, seen: Seen): string[] {
  const columns = ['json_group_object(rowid, cast(title as text))', 'max(time_created)']
  const [all, newest] = firstValues(database, columns, 'session')
  // A new session can take the rowid and the title of one that was deleted.
  const hashOfAll = hashOf(`${all}${newest}`)
  if (hashOfAll === seen.titles.all) return []
  const before = seen.titles.each.split(',')
  const hashes: string[] = []
  const renamed: string[] = []
  for (const [row, title] of Object.entries(parseObject(String(all)) ?? {})) {
    const hash = hashOf(String(title)).toString(36)
    if (seen.titles.each && before[Number(row)] !== hash) renamed.push(row)
    hashes[Number(row)] = hash
  }
  seen.titles = { all: hashOfAll, each: hashes.join() }
  const ids: string[] = []
  database.each(['id'], `session where rowid in (${renamed})`, ({ id }) => ids.push(String(id)))
  return ids
}

function allIds(database: ClientDatabase): Set<string> {
  return new Set(JSON.parse(String(firstValues(database, ['json_group_array(cast(id as text))'], 'session')[0])))
}

function hashOf(text: string): number {
  let hash = 0
  for (let index = 0; index < text.length; index++) hash = (Math.imul(hash, 31) + text.charCodeAt(index)) | 0
  return hash
}

function sessionCalled(database: ClientDatabase, id: string, hasRules: boolean): Session | undefined {
  const columns = [...TABLES.session, hasRules ? 'permission' : 'null']
  const row = (name: string) => firstValues(database, columns, `session where id = ${quoted(name)}`)
  const [found, parent, directory, title, created, updated, rules] = row(id)
  if (!found) return undefined
  let top = id
  for (let above = string(parent), depth = 0; above && depth < NESTING; depth++) {
    top = above
    above = string(row(above)[1])
  }
  return {
    id,
    top,
    directory: string(directory),
    title: string(title),
    rules: parseObject(`{"rules":${rules}}`)?.rules,
    createdAt: time(created),
    updatedAt: time(updated),
  }
}

function stampOf(database: ClientDatabase, { id, title, updatedAt }: Session): string {
  const columns = ['count(*)', 'total(time_updated % 1000000007)']
  const totals = ['message', 'part'].map((table) =>
    firstValues(database, columns, `${table} where session_id = ${quoted(id)}`),
  )
  return String([updatedAt, hashOf(title ?? ''), totals])
}

function* messagesOf(database: ClientDatabase, session: string): Generator<Message> {
  const cellsOf = (table: string, owner: string): (Cell & { id: string; owner: string })[] => {
    const cell = `json_array(rowid, ifnull(octet_length(data), 0), cast(id as text), cast(${owner} as text))`
    const [all] = firstValues(database, [`json_group_array(${cell})`], `${table} where session_id = ${quoted(session)}`)
    const cells: [number, number, string, string][] = JSON.parse(String(all))
    return cells
      .map(([rowid, bytes, id, owner]) => ({ rowid, bytes, id, owner }))
      .sort((a, b) => (a.id < b.id ? -1 : 1))
  }
  const cells = cellsOf('message', 'session_id')
  const infos = objectsIn({ database, table: 'message', name: 'data' }, cells)
  const byId = new Map(cells.map(({ id }) => [id, { info: infoOf(infos.next().value ?? {}), cells: [] as Cell[] }]))
  for (const part of cellsOf('part', 'message_id')) byId.get(part.owner)?.cells.push(part)
  const messages = [...byId.values()].sort((a, b) => createdAt(a) - createdAt(b))
  const parts = objectsIn(
    { database, table: 'part', name: 'data' },
    messages.flatMap((message) => message.cells),
  )
  for (const message of messages) yield { info: message.info, parts: takeParts(parts, message.cells.length) }
}

/** Passes the messages on, and notes where they leave the session. */
function* followed(
  messages: Iterable<Message>,
  progress: { activeAt: number; isUnderWay: boolean },
): Generator<Message> {
  for (const message of messages) {
    const { info, parts } = message
    progress.activeAt = Math.max(progress.activeAt, createdAt(message))
    // A queued prompt comes after the answer that is still being written.
    const isAnswered = info.role === 'assistant' && Boolean(object(info.time).completed)
    progress.isUnderWay = !isAnswered || parts.some(({ state }) => object(state).status === 'running')
    yield message
  }
}

function firstValues(database: ClientDatabase, columns: string[], from: string): unknown[] {
  let values: unknown[] = []
  database.each(columns, from, (row) => {
    values = columns.map((column) => row[column])
  })
  return values
}
