// One database holds every session, and is written at each streamed chunk. Rows change in place and no index covers
// their times, so a change is found by what is cheap: the sessions' own times and titles, new rows, and the sessions
// under way.
import { NO_FRAGMENT, type SessionEvent } from '../../model/events.ts'
import { number, parseObject } from '../../model/json.ts'
import { type ClientDatabase, readDatabase, readUpTo } from '../../system/client-database.ts'
import type { Emit, SnapshotParser } from '../client.ts'
import { byTime, readConversation, type Step } from './conversation.ts'
import {
  CONTENT_TABLES,
  firstValues,
  SESSION_TABLES,
  type StoredSession,
  sessionCalled,
  stepsIn,
  type Tables,
  tablesOf,
  totalsOf,
} from './tables.ts'

/** A row's time is taken before its commit, and rows are still touched just after a turn's end. */
const LATE_MS = 10_000
/** A turn that was killed never ends. One that wakes after longer than this adds rows, and is found by those. */
const UNDER_WAY_MS = 24 * 3_600_000

interface ParserState {
  /** The latest time of a session's row. */
  latest: number
  /** The last rowid of each table. */
  rows: Record<string, number>
  /** For each table of sessions, hashes of all titles and, by rowid, of each. As text, which is quick to parse. */
  titles: Record<string, { all: number; each: string }>
  /** Sessions whose rows may still change with no new row or time to show it, and for how long past `latest`. */
  watched: [id: string, signature: string, until: number][]
  /** Subagents in whose dialogs the user typed, and how often. Those words are prompts of the session above. */
  heard: [id: string, top: string, count: number][]
  withOutput?: boolean | undefined
}

export const database: SnapshotParser<ParserState> = {
  start: (_, withOutput) => ({ latest: 0, rows: {}, titles: {}, watched: [], heard: [], withOutput }),
  read(path, state, emit, holds, isFull) {
    readDatabase(path, (database) => {
      const tables = tablesOf(database, path)
      for (const [name, columns] of tables.unknown) {
        const record = Object.fromEntries(columns.map((column) => [column, '']))
        emit(NO_FRAGMENT, { type: 'unknown', name: `table/${name}`, record, isConversation: true })
      }
      const sessionTables = SESSION_TABLES.filter((table) => tables.columns.has(table))
      const hashes = (): string => String(sessionTables.map((table) => state.titles[table]?.all))
      const hashesBefore = hashes()
      const watched = new Map(state.watched.map((entry) => [entry[0], entry]))
      const renamed = sessionTables.flatMap((table) => takeRenamed(database, table, state))
      const suspects = new Set([...watched.keys(), ...renamed, ...takeTouched(tables, state)])
      if (hashes() !== hashesBefore) holds?.(new Set(sessionTables.flatMap((table) => allIds(database, table))))
      const next = new Map<string, ParserState['watched'][number]>()
      const behind: string[] = []
      for (const id of suspects) {
        let [, before, until = 0] = watched.get(id) ?? []
        if (!before && isFull?.()) {
          behind.push(id)
          continue
        }
        const session = sessionCalled(tables, id)
        if (!session) continue
        // Taken before the messages, so that whatever is written meanwhile counts as new the next time.
        const signature = String([session.updatedAt, hashOf(session.title ?? ''), totalsOf(tables, session)])
        if (signature !== before) {
          const { activeAt, isOpen, words } = readSession(tables, session, state, emit)
          until = activeAt + (isOpen ? UNDER_WAY_MS : LATE_MS)
          if (words !== (state.heard.find(([each]) => each === id)?.[2] ?? 0)) {
            state.heard = [...state.heard.filter(([each]) => each !== id), [id, session.top, words]]
            behind.push(session.top)
          }
        }
        if (until >= state.latest) next.set(id, [id, signature, until])
      }
      for (const id of behind) next.set(id, [id, '', 0])
      state.watched = [...next.values()]
    })
    return state.watched.some(([, signature]) => signature === '') ? 'more' : undefined
  },
}

const isDialogWords = (event: SessionEvent): boolean => event.type === 'prompt' && event.inDialog === true

/** Gives when it was last active, whether it may still change, and how many typed texts belong to its parent. */
function readSession(tables: Tables, session: StoredSession, { heard, withOutput }: ParserState, emit: Emit) {
  const progress = { activeAt: session.updatedAt ?? 0, isOpen: true, words: 0 }
  function* followed(): Generator<Step> {
    for (const step of stepsIn(tables, { ...session, withOutput })) {
      progress.activeAt = Math.max(progress.activeAt, step.at)
      progress.isOpen = step.isOpen
      const events = session.top === session.id ? step.events : step.events.filter((event) => !isDialogWords(event))
      progress.words += step.events.length - events.length
      yield { ...step, events }
    }
  }
  const words = heard.flatMap(([id, top]) => (top === session.id ? [...dialogWords(tables, id)] : []))
  words.sort((a, b) => a.at - b.at)
  readConversation(session, byTime(followed(), words), emit)
  return progress
}

function* dialogWords(tables: Tables, id: string): Generator<Step> {
  const subagent = sessionCalled(tables, id)
  for (const { at, events } of subagent ? stepsIn(tables, subagent) : []) {
    for (const event of events.filter(isDialogWords)) yield { at: event.at ?? at, events: [event], isOpen: false }
  }
}

/** Advances `state`, and gives the sessions that were touched or have new rows. */
function takeTouched({ database, columns }: Tables, state: ParserState): Set<string> {
  const ids = new Set<string>()
  const isFirst = Object.keys(state.rows).length === 0
  const since = state.latest - LATE_MS
  for (const table of [...CONTENT_TABLES, ...SESSION_TABLES].filter((each) => columns.has(each))) {
    const last = state.rows[table] ?? 0
    state.rows[table] = number(firstValues(database, ['max(rowid)'], table)[0]) ?? 0
    if (SESSION_TABLES.includes(table)) {
      database.each(['id', 'time_updated'], `${table} where rowid > ${last} or time_updated >= ${since}`, (row) => {
        ids.add(String(row.id))
        state.latest = readUpTo(state.latest, row.time_updated)
      })
    } else if (!isFirst) {
      database.each(['session_id'], `${table} where rowid > ${last}`, (row) => ids.add(String(row.session_id)))
    }
  }
  return ids
}

/** The same for those that were renamed or came back with a restored database, which moves no time. */
function takeRenamed(database: ClientDatabase, table: string, state: ParserState): string[] {
  const columns = ['json_group_object(rowid, cast(title as text))', 'max(time_created)']
  const [all, newest] = firstValues(database, columns, table)
  // A new session can take the rowid and the title of one that was deleted.
  const hashOfAll = hashOf(`${all}${newest}`)
  const known = state.titles[table]
  if (hashOfAll === known?.all) return []
  const before = known?.each.split(',') ?? []
  const hashes: string[] = []
  const renamed: string[] = []
  for (const [row, title] of Object.entries(parseObject(String(all)) ?? {})) {
    const hash = hashOf(String(title)).toString(36)
    if (known?.each && before[Number(row)] !== hash) renamed.push(row)
    hashes[Number(row)] = hash
  }
  state.titles[table] = { all: hashOfAll, each: hashes.join() }
  const ids: string[] = []
  database.each(['id'], `${table} where rowid in (${renamed})`, ({ id }) => ids.push(String(id)))
  return ids
}

function allIds(database: ClientDatabase, table: string): string[] {
  return JSON.parse(String(firstValues(database, ['json_group_array(cast(id as text))'], table)[0]))
}

function hashOf(text: string): number {
  let hash = 0
  for (let index = 0; index < text.length; index++) hash = (Math.imul(hash, 31) + text.charCodeAt(index)) | 0
  return hash
}
