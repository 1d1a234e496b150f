// How people name a session: by its number in this terminal's last list, by its id, or by the start of its id.
import { Failure } from '../../model/errors.ts'
import { idWord } from '../../model/shell.ts'
import { plural } from '../../model/text.ts'
import { lastList } from '../../ui/terminal/last-list.ts'
import type { Perch } from '../perch.ts'
import { isForgotten } from '../store/forgotten.ts'
import { type SessionRow, sessionAt, sessionNamed, sessionsWithIdPrefix } from '../store/sessions.ts'

const CANDIDATES_SHOWN = 10

export function isListNumber(ref: string): boolean {
  return /^[1-9]\d{0,2}$/.test(ref)
}

/** The sessions that `ref` may mean: none, the one, or the first few of many. */
export function sessionsCalled(perch: Perch, ref: string): SessionRow[] {
  const followed = rowsCalled(perch, ref).map((row) => (row.successor && sessionAt(perch.store, row.successor)) || row)
  const rows = [...new Map(followed.map((row) => [row.key, row])).values()]
  const kept = rows.filter(({ client, id }) => !isForgotten(perch.store, client, id))
  if (!rows[0] || kept.length > 0) return kept
  const undo = `perch forget --undo ${idWord(rows[0].id, perch.env.platform)}`
  throw new Failure(`that session was forgotten. \`${undo}\` reads it again, if its files still exist.`)
}

function rowsCalled(perch: Perch, ref: string): SessionRow[] {
  const { store } = perch
  if (/^[1-9]\d*$/.test(ref)) {
    const listed = lastList(perch.env)
    const entry = listed[Number(ref) - 1]
    const row = entry && sessionNamed(store, entry.client, entry.id)
    if (row) return [row]
    if (isListNumber(ref)) {
      const had =
        listed.length > 0
          ? `the last list had ${plural(listed.length, 'session')}`
          : 'nothing is listed. Run `perch find`'
      throw new Failure(`there is no [${ref}] in this terminal: ${had}`)
    }
  }
  const exact = perch.roots.flatMap(({ client }) => sessionNamed(store, client.name, ref) ?? [])
  if (exact.length > 0) return exact
  const asTyped = sessionsWithIdPrefix(store, ref, CANDIDATES_SHOWN)
  return asTyped.length > 0 ? asTyped : sessionsWithIdPrefix(store, ref.toLowerCase(), CANDIDATES_SHOWN)
}

export class Ambiguous extends Failure {
  readonly candidates: SessionRow[]

  constructor(why: string, candidates: SessionRow[]) {
    super(`${why}. Choose one by its number.`)
    this.candidates = candidates
  }
}

export function theOne(ref: string, candidates: SessionRow[]): SessionRow {
  const [first] = candidates
  if (!first) throw new Failure(`no session matches "${ref}". \`perch find\` lists and searches them.`)
  if (candidates.length > 1) throw new Ambiguous(`more than one session matches "${ref}"`, candidates)
  return first
}
