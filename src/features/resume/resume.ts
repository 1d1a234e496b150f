// Decides which session to go back to, and whether that can be done.

import type { Perch } from '../../engine/perch.ts'
import { Ambiguous, sessionsCalled, theOne } from '../../engine/search/by-id.ts'
import { search } from '../../engine/search/search.ts'
import { labelOf, resumeLaunch } from '../../engine/sessions/record.ts'
import { type SessionRow, sessionNamed } from '../../engine/store/sessions.ts'
import { Failure } from '../../model/errors.ts'
import { idWord, type Launch } from '../../model/shell.ts'

const CANDIDATES = 10

export function sessionToResume(perch: Perch, refOrQuery: string): SessionRow {
  // "add" and "face" are words before they are the start of an id.
  const mayBeRef = /^\S+$/.test(refOrQuery) && /\d|.{8}/.test(refOrQuery)
  const named = mayBeRef ? sessionsCalled(perch, refOrQuery) : []
  if (named.length > 0) return theOne(refOrQuery, named)

  const { found, isGuess } = search(perch, { query: refOrQuery, filter: {}, sort: 'score', limit: CANDIDATES }, [])
  const titled = found.filter(({ title }) => title?.toLowerCase() === refOrQuery.toLowerCase())
  const rows = (titled.length > 0 ? titled : found).flatMap(
    ({ client, id }) => sessionNamed(perch.store, client, id) ?? [],
  )
  if (isGuess && rows.length > 0) throw new Ambiguous(`no session matches "${refOrQuery}" exactly`, rows)
  return theOne(refOrQuery, rows.length > 0 || mayBeRef ? rows : sessionsCalled(perch, refOrQuery))
}

export function launchOf(perch: Perch, row: SessionRow): Launch {
  const launch = resumeLaunch(row, perch.env)
  if (launch) return launch
  const label = labelOf(row.client)
  const why =
    row.sourceGone || !row.source ? `${label} no longer has its transcript` : `${label} has no command for that`
  const id = idWord(row.id, perch.env.platform)
  throw new Failure(`this session cannot be resumed: ${why}. \`perch show --full ${id}\` prints what perch kept.`)
}
