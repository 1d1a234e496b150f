// Finds sessions by an id, or by the start of one.

import { Failure } from '../../model/errors.ts'
import { idWord } from '../../model/shell.ts'
import type { Perch } from '../perch.ts'
import type { HideRule } from '../store/filter.ts'
import { isHidden } from '../store/filter.ts'
import type { SessionRow } from '../store/sessions.ts'
import { isForgotten, sessionAt, sessionsWithExactId, sessionsWithIdPrefix } from '../store/sessions.ts'

/** A session that went on under another id gives that one. Throws when all that fit were forgotten. */
export function sessionsWithId(
  { store, env }: Perch,
  id: string,
  hide: readonly HideRule[],
  limit: number,
): SessionRow[] {
  const exact = sessionsWithExactId(store, id)
  // Hidden sessions could otherwise all be found by trying the starts of ids.
  const begun = (start: string): SessionRow[] =>
    sessionsWithIdPrefix(store, start, hide.length > 0 ? -1 : limit).filter((row) => !isHidden(hide, row))
  const asTyped = exact.length > 0 ? exact : begun(id)
  const named = asTyped.length > 0 ? asTyped : begun(id.toLowerCase())
  const followed = named.map((row) => (row.successor && sessionAt(store, row.successor)) || row)
  const rows = [...new Map(followed.map((row) => [row.key, row])).values()]
  const kept = rows.filter((row) => !isForgotten(store, row.client, row.id))
  if (!rows[0] || kept.length > 0) return kept
  const undo = `perch forget --undo ${idWord(rows[0].id, env.platform)}`
  throw new Failure(`that session was forgotten. \`${undo}\` reads it again, if its files still exist.`)
}
