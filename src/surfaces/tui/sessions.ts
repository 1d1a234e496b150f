// What the list and the preview read from the store.

import type { Live } from '../../engine/live/live-session.ts'
import type { Perch } from '../../engine/perch.ts'
import { type SearchCache, search, searchCacheOf } from '../../engine/search/search.ts'
import { conversationOf } from '../../engine/sessions/conversation.ts'
import { recapOf } from '../../engine/sessions/recap.ts'
import { filteredKeys, listedClients, sessionNamed } from '../../engine/store/sessions.ts'
import { isWithin } from '../../model/paths.ts'
import { isSame, type Listing, type Preview, type Row, type Scope } from './state.ts'
import { linesOf } from './transcript.ts'

export interface Wanted extends Scope {
  query: string
  limit: number
  /** The folder of the current project. */
  here: string
  all: boolean
}

/** One key's search reads much the same as the last one's. It is dropped whenever the store changes. */
export interface Memory extends SearchCache {
  clients: string[]
}

export function memoryOf({ store }: Perch): Memory {
  return { ...searchCacheOf(store), clients: listedClients(store) }
}

export function listingOf(perch: Perch, memory: Memory, open: Live[], wanted: Wanted): Listing {
  if (wanted.sort !== 'client' || wanted.client) return ungrouped(perch, memory, open, wanted)
  // Each client is listed to its end before the next, so that no row moves when more are read.
  const clients = new Set([...memory.clients, ...open.map(({ session }) => session.client)])
  const rows: Row[] = []
  for (const client of [...clients].sort()) {
    const limit = wanted.limit - rows.length
    if (limit > 0) rows.push(...ungrouped(perch, memory, open, { ...wanted, client, limit }).rows)
  }
  return { ...ungrouped(perch, memory, open, { ...wanted, limit: 1 }), rows }
}

/** With no query, open sessions come first. With one, the best match does, open or not. */
function ungrouped(perch: Perch, memory: Memory, everyOpen: Live[], wanted: Wanted): Listing {
  const { query, client, isHere, here, all, sort, limit, titlesOnly } = wanted
  const filter = { client, project: isHere ? { path: here } : undefined }
  const open = everyOpen.filter(
    ({ hidden, session }) =>
      (all || !hidden) &&
      (!client || session.client === client) &&
      (!isHere || [session.cwd, session.projectPath].some((path) => path && isWithin(here, path))),
  )
  const { found, matches, needles, isGuess } = search(
    perch,
    { query, filter, sort, limit, titlesOnly, all },
    open,
    memory,
  )
  const rows = found.map((row): Row => ({ ...row, live: open.find(({ session }) => isSame(session, row))?.session }))
  const common = { needles, isGuess, clients: memory.clients }
  if (matches !== null) return { ...common, rows, total: matches }

  const keys = filteredKeys(perch.store, { ...filter, hide: all ? [] : perch.config.hide }, undefined)
  return {
    ...common,
    rows: [
      ...open.map(({ session }): Row => ({ ...session, snippet: null, highlights: [], live: session })),
      ...rows.filter(({ live }) => !live),
    ],
    total: keys.length + open.filter(({ key }) => key === undefined || !keys.includes(key)).length,
  }
}

export function previewOf(perch: Perch, row: Row): Preview {
  const stored = sessionNamed(perch.store, row.client, row.id)
  if (!stored) return { row, recap: undefined, lines: [] }
  return { row, recap: recapOf(perch, stored), lines: linesOf(conversationOf(perch, stored.key).messages, row) }
}
