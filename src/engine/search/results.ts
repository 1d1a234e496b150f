// From the sessions that a search chose to its answer.

import type { MatchedIn } from '../../model/recap.ts'
import type { Passage } from '../../model/search/passage.ts'
import { highlightsIn, type Snippet, snippetAround, snippetOf } from '../../model/search/snippet.ts'
import type { Write } from '../../model/session.ts'
import type { Answer, Found, SearchRequest, SearchResult } from '../api.ts'
import type { Live } from '../live/live-session.ts'
import type { Perch } from '../perch.ts'
import { recapOf } from '../sessions/recap.ts'
import { currentSession } from '../sessions/record.ts'
import type { SessionRow } from '../store/sessions.ts'
import type { SearchCache } from './cache.ts'

/** Its `warnings` are the search's own. */
export type Results = Omit<SearchResult, keyof Answer> & Partial<Pick<Answer, 'warnings'>>

/** Why a session is among the results. */
export interface Match extends Snippet {
  matchedIn: MatchedIn
  at?: number | undefined
}

export interface Candidate {
  key: number
  /** Without one, it is cut from `passage`, or else from the session's heading. */
  match?: Match | undefined
  passage?: Passage | undefined
  missing?: string[]
  letters?: Found['letters']
  writes?: Write[]
}

export interface Choice {
  chosen: Candidate[]
  /** Goes past the limit if the request asks for totals. */
  count: number
  /** All that match a query's words, past the limit too. */
  keys?: number[]
  /** Whether one of those has every word as typed. */
  hasAll?: (key: number) => boolean
  /** Absent when there is no query. */
  needles?: string[]
  isGuess?: boolean
}

export function resultsOf(
  perch: Perch,
  request: SearchRequest,
  open: Live[],
  cache: SearchCache,
  { chosen, count, needles, isGuess = false }: Choice,
): Results {
  const found = chosen.flatMap(({ key, match: given, passage, missing = [], letters, writes }): Found | [] => {
    const row = cache.rowOf(key)
    if (!row) return []
    const match = given ?? (needles && matchOf(row, passage, needles))
    return {
      ...currentSession(row, perch, open),
      ...{ snippet: match?.text ?? null, highlights: match?.highlights ?? [], matchedIn: match?.matchedIn ?? null },
      ...{ matchedAt: match?.at ?? null, missing },
      ...(request.recaps && { recap: recapOf(perch, row, cache.entriesOf) }),
      ...(letters && { letters }),
      ...(writes && { writes }),
    }
  })
  if (request.sort === 'client') found.sort((a, b) => Number(a.client > b.client) - Number(a.client < b.client))
  const totals = request.totals && { totals: { sessions: count, clients: cache.clients() } }
  return { found, needles: needles ?? [], isGuess, ...totals }
}

function matchOf(row: SessionRow, passage: Passage | undefined, needles: string[]): Match {
  if (!passage) return { matchedIn: 'heading', ...snippetOf(matchingHeading(row, needles), needles) }
  const { kind, at, text, focus, range } = passage
  return { matchedIn: kind, at, ...(range ? snippetAround(text, range) : snippetOf(text, needles, focus)) }
}

function matchingHeading({ title, project, branch, client, id, cwd, source }: SessionRow, needles: string[]): string {
  return (
    [title, project, branch, client, id, cwd, source].find((text) => text && highlightsIn(text, needles).length > 0) ??
    title ??
    ''
  )
}
