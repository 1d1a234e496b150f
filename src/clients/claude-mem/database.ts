// Reads again only the sessions that have new rows. Columns have come and been renamed, so each is looked for.
import type { FragmentRef, SessionEvent } from '../../model/events.ts'
import { type Json, string, time } from '../../model/json.ts'
import { type ClientDatabase, readDatabase } from '../../system/client-database.ts'
import type { Emit, SnapshotParser } from '../client.ts'

/** How far a table was read, and a sum over those rows that changes if one of them goes. */
interface Checkpoint {
  lastId: number
  sum: string
}

type ParserState = Record<string, Checkpoint | undefined>

const TABLES: Record<string, { columns: string[]; events(row: Json): SessionEvent[] }> = {
  session_summaries: {
    columns: ['request', 'investigated', 'learned', 'completed', 'next_steps', 'notes'],
    events: (row) => [
      ...notes([row.request, row.investigated, row.learned, row.completed, row.next_steps, row.notes]),
      {
        type: 'summarised',
        request: string(row.request),
        outcome: string(row.completed) ?? string(row.learned),
        next: string(row.next_steps),
        at: time(row.created_at_epoch),
      },
    ],
  },
  observations: {
    columns: ['type', 'title', 'subtitle', 'narrative', 'text', 'facts', 'concepts'],
    events: ({ type, title, subtitle, narrative, text, facts, concepts }) =>
      type === 'sensitive' ? [] : notes([title, subtitle, narrative, text, listed(facts), listed(concepts)]),
  },
}

export const database: SnapshotParser<ParserState> = {
  start: () => ({}),
  read: (path, state, emit) => readDatabase(path, (opened) => readNotes(opened, state, emit)),
}

function readNotes(opened: ClientDatabase, state: ParserState, emit: Emit): void {
  const known = opened.columns('sdk_sessions', ['id'])
  // `link` names claude-mem's own observer, and changes: it only joins the tables.
  const [own, link] = known.has('claude_session_id')
    ? ['claude_session_id', 'sdk_session_id']
    : ['content_session_id', 'memory_session_id']
  opened.columns('sdk_sessions', [own, link])
  const client = known.has('platform_source') ? 'platform_source' : "'claude'"

  for (const [table, { columns, events }] of Object.entries(TABLES)) {
    const has = opened.columns(table, ['id', link, 'created_at_epoch'])
    const earlier = state[table]
    // Before the rows, so that one added meanwhile is read again and not missed.
    state[table] = checkpointOf(opened, table, Number.MAX_SAFE_INTEGER)
    const hasOnlyGrown = earlier && checkpointOf(opened, table, earlier.lastId).sum === earlier.sum
    const changed = hasOnlyGrown ? `${link} in (select ${link} from ${table} where id > ${earlier.lastId})` : 'true'

    // A session with no rows left still gets its fragment, which replaces what was read before.
    const fragments = new Map<unknown, FragmentRef>()
    opened.each([own, link, client], `sdk_sessions where ${link} is not null and ${changed}`, (row) => {
      const fragment: FragmentRef = {
        client: String(row[client]),
        session: String(row[own]),
        role: 'notes',
        agent: table,
      }
      fragments.set(row[link], fragment)
      emit(fragment, { type: 'context' })
    })
    const wanted = [link, 'created_at_epoch', ...columns.filter((name) => has.has(name))]
    opened.each(wanted, `${table} where ${changed}`, (row) => {
      const fragment = fragments.get(row[link])
      if (fragment) for (const event of events(row)) emit(fragment, event)
    })
  }
}

function checkpointOf(opened: ClientDatabase, table: string, upTo: number): Checkpoint {
  let checkpoint = { lastId: 0, sum: '' }
  // With the plus, SQLite reads the small index on the time and not the rows.
  const sums = `(select ifnull(max(id), 0) as last, count(*) || ' ' || total(created_at_epoch % 1000000007) as sum
    from ${table} where +id <= ${upTo})`
  opened.each(['last', 'sum'], sums, ({ last, sum }) => {
    checkpoint = { lastId: Number(last), sum: String(sum) }
  })
  return checkpoint
}

function notes(fields: unknown[]): SessionEvent[] {
  const text = fields.flatMap((field) => string(field)?.trim() || []).join(' · ')
  return text ? [{ type: 'note', text }] : []
}

function listed(json: unknown): unknown {
  try {
    return JSON.parse(String(json)).join(' · ')
  } catch {
    return json
  }
}
