// Which session the user means by a ref.

import type { Live } from '../../engine/live/live-session.ts'
import type { Perch } from '../../engine/perch.ts'
import { Ambiguous, isListNumber, sessionsCalled, theOne } from '../../engine/search/by-id.ts'
import { endedSession } from '../../engine/sessions/record.ts'
import { rememberList } from './last-list.ts'
import { columns, paletteFor } from './output.ts'
import { refresh } from './progress.ts'
import { sessionList } from './session-list.ts'

/** When `choose` finds several sessions, lists them by number before its error is shown. */
export function listingCandidates<Chosen>(perch: Perch, choose: () => Chosen): Chosen {
  try {
    return choose()
  } catch (error) {
    if (error instanceof Ambiguous) {
      const sessions = error.candidates.map((row) => endedSession(row, perch))
      rememberList(perch.env, sessions)
      // Not on stdout, which `$(perch resume --print …)` would run.
      process.stderr.write(`${sessionList(sessions, paletteFor(process.stderr), columns()).join('\n')}\n`)
    }
    throw error
  }
}

/** The session that `ref` names, with `live` when it is open. The history is read only when no open session fits. */
export async function sessionCalled(
  perch: Perch,
  open: Live[],
  ref: string,
): Promise<{ id: string; live: Live | undefined }> {
  const [live, ...others] = /^\d*$/.test(ref) ? [] : open.filter(({ session }) => session.id.startsWith(ref))
  if (live && others.length === 0) return { id: live.session.id, live }
  if (!isListNumber(ref)) await refresh(perch)
  const row = listingCandidates(perch, () => theOne(ref, sessionsCalled(perch, ref)))
  return { id: row.id, live: open.find(({ key }) => key === row.key) }
}
