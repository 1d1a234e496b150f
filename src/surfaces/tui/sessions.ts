// What the list and the preview ask for. Another process keeps the store current, so a key never waits for a file.

import type { SessionApi } from '../../engine/api.ts'
import { isWithin } from '../../model/paths.ts'
import type { OpenSession } from '../../model/session.ts'
import { isSameSession } from '../../model/session.ts'
import type { Listing, Preview, Row, Scope } from './state.ts'
import type { Searcher } from './traced.ts'
import { linesOf } from './transcript.ts'

export interface Wanted extends Scope {
  query: string
  limit: number
  /** The folder of the current project. */
  here: string
  all: boolean
  /** Those that are listed already. */
  except?: OpenSession[]
}

/** A query that is an open session's number, as `7` or `[7]`, finds that session before any text. */
export async function listingOf(sessions: Searcher, open: OpenSession[], wanted: Wanted): Promise<Listing> {
  const typed = wanted.query.trim()
  const numbered = open.find(
    (each) => [`${each.number}`, `[${each.number}]`].includes(typed) && isInScope(each, wanted),
  )
  if (!numbered) return sorted(sessions, open, wanted)
  const listing = await sorted(sessions, open, { ...wanted, except: [numbered] })
  const { rows, total } = listing.isGuess ? { rows: [], total: 0 } : listing
  return { ...listing, rows: [openRow(numbered), ...rows], total: total + 1, isGuess: false }
}

const openRow = (live: OpenSession): Row => ({ ...live, snippet: null, highlights: [], matchedIn: null, live })

function isInScope(session: OpenSession, { client, isHere, here }: Wanted): boolean {
  return (
    (!client || session.client === client) &&
    (!isHere || [session.cwd, session.projectPath].some((path) => path && isWithin(here, path)))
  )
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
  const first = query.trim() ? [] : open.filter((session) => isInScope(session, wanted))
  const filter = { client, project: isHere ? { path: here } : undefined, except: [...except, ...first] }
  const request = { query, filter, sort, limit, titlesOnly, all, cached: true, totals: true }
  const { found, totals, needles, isGuess } = await sessions.search(request)
  const rows = [...first.map(openRow), ...found].map((row): Row => {
    const live = open.find((session) => isSameSession(session, row))
    return { ...row, ...live, live }
  })
  return { rows, needles, isGuess, total: first.length + (totals?.sessions ?? 0), clients: totals?.clients ?? [] }
}

export async function previewOf(sessions: SessionApi, row: Row): Promise<Preview> {
  const { conversation } = await sessions.show({ session: row, include: ['conversation'], cached: true })
  return { row, recap: conversation?.recap, lines: linesOf(conversation?.messages ?? [], row) }
}
