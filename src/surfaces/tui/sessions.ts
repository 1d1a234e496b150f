// What the list and the preview ask for. Another process keeps the store current, so a key never waits for a file.

import type { Filter, SessionApi } from '../../engine/api.ts'
import { isWithin } from '../../model/paths.ts'
import type { OpenSession } from '../../model/session.ts'
import { isAmong, isSameSession } from '../../model/session.ts'
import type { Listing, Preview, Row, Scope } from './state.ts'
import type { Searcher } from './traced.ts'

export interface Wanted extends Scope {
  query: string
  /** Those that were typed. */
  filter?: Filter | undefined
  limit: number
  /** The folder of the current project. */
  here: string
  all: boolean
  /** Those that are listed already. */
  except?: OpenSession[]
}

/** A query that is an open session's number, as `7` or `[7]`, finds that session before any text. */
export async function listingOf(sessions: Searcher, open: OpenSession[], given: Wanted): Promise<Listing> {
  const wanted = withTypedFilter(given, open)
  const typed = wanted.query.trim()
  const named = open.filter(({ number }) => [`${number}`, `[${number}]`].includes(typed))
  const [numbered] = await passing(sessions, named, wanted)
  if (!numbered) return sorted(sessions, open, wanted)
  const listing = await sorted(sessions, open, { ...wanted, except: [numbered] })
  const { rows, total } = listing.isGuess ? { rows: [], total: 0 } : listing
  return { ...listing, rows: [openRow(numbered), ...rows], total: total + 1, isGuess: false }
}

/** A client or a project that is typed takes the place of the one that a key chose. */
function withTypedFilter(wanted: Wanted, open: OpenSession[]): Wanted {
  const { filter, client, isHere } = wanted
  if (!filter) return wanted
  // Only the watcher knows what is open.
  const openOnBranch = open.flatMap(({ client, id, currentBranch }) =>
    currentBranch === filter.branch ? { client, id } : [],
  )
  return {
    ...wanted,
    client: filter.client ?? client,
    isHere: isHere && !filter.project,
    filter: { ...filter, openOnBranch },
  }
}

const openRow = (live: OpenSession): Row => ({ ...live, snippet: null, highlights: [], matchedIn: null, live })

function isInScope(session: OpenSession, { client, isHere, here }: Wanted): boolean {
  return (
    (!client || session.client === client) &&
    (!isHere || [session.cwd, session.projectPath].some((path) => path && isWithin(here, path)))
  )
}

/** Only the record can tell which of them pass the filters that were typed. */
async function passing(sessions: Searcher, open: OpenSession[], wanted: Wanted): Promise<OpenSession[]> {
  const only = open.filter((session) => isInScope(session, wanted))
  if (!wanted.filter || only.length === 0) return only
  const { found } = await sessions.search({
    filter: { ...wanted.filter, only },
    limit: only.length,
    all: true,
    cached: true,
  })
  return only.filter((session) => isAmong(found, session))
}

async function sorted(sessions: Searcher, open: OpenSession[], wanted: Wanted): Promise<Listing> {
  if (wanted.sort !== 'client' || wanted.client) return ungrouped(sessions, open, wanted)
  // Each client is listed to its end before the next, so that no row moves when more are read.
  const whole = await ungrouped(sessions, open, { ...wanted, limit: 1 })
  const rows: Row[] = []
  for (const client of [...new Set([...whole.clients, ...open.map((session) => session.client)])].sort()) {
    const limit = wanted.limit - rows.length
    if (limit > 0) rows.push(...(await ungrouped(sessions, open, { ...wanted, client, limit })).rows)
  }
  return { ...whole, rows }
}

/** With no query, open sessions come first. With one, the best match does, open or not. */
async function ungrouped(sessions: Searcher, open: OpenSession[], wanted: Wanted): Promise<Listing> {
  const { query, client, isHere, here, all, sort, limit, titlesOnly, except = [] } = wanted
  const first = query.trim() ? [] : await passing(sessions, open, wanted)
  const filter = {
    ...wanted.filter,
    client,
    project: isHere ? { path: here } : wanted.filter?.project,
    except: [...except, ...first],
  }
  const request = { query, filter, sort, limit, titlesOnly, all, cached: true, totals: true, byLetters: true }
  const { found, totals, needles, isGuess, whyNone } = await sessions.search(request)
  const rows = [...first.map(openRow), ...found].map((row): Row => {
    const live = open.find((session) => isSameSession(session, row))
    return { ...row, ...live, live }
  })
  return {
    rows,
    needles,
    isGuess,
    whyNone,
    total: first.length + (totals?.sessions ?? 0),
    clients: totals?.clients ?? [],
  }
}

export async function previewOf(sessions: Pick<SessionApi, 'show'>, row: Row): Promise<Preview> {
  const session = { client: row.client, id: row.id }
  const [{ conversation }, markdown] = await Promise.all([
    sessions.show({ session, include: ['conversation'], cached: true }),
    import('../../ui/terminal/markdown.ts'),
  ])
  return { row, recap: conversation?.recap, messages: conversation?.messages ?? [], markdown }
}
