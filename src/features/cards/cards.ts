// Chooses the sessions for the cards.
import { isUncheckedHere, unlessProbeFails } from '../../engine/live/failed-probes.ts'
import type { Snapshot } from '../../engine/live/poll.ts'
import type { Perch } from '../../engine/perch.ts'
import { recapOf } from '../../engine/sessions/recap.ts'
import { currentSession, endedSession, resumeLaunch } from '../../engine/sessions/record.ts'
import { filteredKeys } from '../../engine/store/filter.ts'
import { fragmentsOf, writesOf } from '../../engine/store/fragments.ts'
import { type SessionRow, sessionAt } from '../../engine/store/sessions.ts'
import type { Store } from '../../engine/store/store.ts'
import { promptCount } from '../../model/merge.ts'
import { type Recap, shownOutcome } from '../../model/recap.ts'
import { CAUSES, type Cause, lostSessions } from '../resume/public.ts'
import { type Card, type Cards, failureOf, looseEnd, substance } from './card.ts'

/** In each list. */
const MAX_CARDS = 12
const RECENT_MS = 7 * 86_400_000
/** Each costs a read of its last text, so only so many of the latest are considered. */
const CANDIDATES = 60

export async function cardsOf(perch: Perch, { open, unchecked }: Pick<Snapshot, 'open' | 'unchecked'>): Promise<Cards> {
  const { store, config } = perch
  const { hide } = config
  const lost = (!isUncheckedHere(unchecked) && (await unlessProbeFails(() => lostSessions(perch, open)))) || []
  const failureIn = (row: SessionRow): string | undefined => failureOf(endedSession(row, perch))
  const faultOf = (row: SessionRow): string | undefined => {
    const cause = lost.find((each) => each.row.key === row.key)?.cause
    return cause && cause !== 'unclear' ? lossOf(cause) : (failureIn(row) ?? (cause && lossOf(cause)))
  }
  const rowsOf = (keys: number[]): SessionRow[] => keys.flatMap((key) => sessionAt(store, key) ?? [])
  const isOpen = (row: SessionRow): boolean => open.some(({ key }) => key === row.key)
  const effortOf = ({ key }: SessionRow): string | undefined =>
    substance({
      prompts: promptCount(fragmentsOf(store, key)),
      files: writesOf(store, key).length,
    })
  const cards = (rows: SessionRow[], why: (row: SessionRow, recap: Recap) => string | undefined): Card[] =>
    rows.flatMap((row) => {
      const recap = recapOf(perch, row)
      const reason = why(row, recap)
      if (!reason) return []
      const live = open.find(({ key }) => key === row.key)?.session
      const doing = live ? (live.asks ?? live.doing) : recap.outdated ? null : shownOutcome(recap)
      return { ...currentSession(row, perch, open), reason, recap, currentBranch: live?.currentBranch ?? null, doing }
    })

  return store.read(() => {
    const closed = rowsOf(filteredKeys(store, { hide, since: perch.now() - RECENT_MS }, undefined)).filter(
      (row) => !row.headless && !isOpen(row) && resumeLaunch(row, perch),
    )
    const broken = rowsOf([
      ...new Set([...lost.map(({ row }) => row), ...closed.filter(failureIn)].map(({ key }) => key)),
    ])
    const others = closed.filter((row) => !faultOf(row)).slice(0, CANDIDATES)
    const recent = cards(others, (row, recap) => looseEnd(row, recap) ?? effortOf(row))
    const isLoose = (card: Card): number =>
      Number(looseEnd(card, card.recap) !== undefined || card.concerns.some(({ kind }) => kind === 'checkFailed'))
    const latest = latestInEachProject(store, filteredKeys(store, { hide }, undefined), MAX_CARDS)
    return {
      failed: cards(broken.slice(0, MAX_CARDS), faultOf),
      recent: recent.sort((a, b) => isLoose(b) - isLoose(a)).slice(0, MAX_CARDS),
      projects: cards(rowsOf(latest), (row, recap) =>
        isOpen(row) ? 'Open now' : (faultOf(row) ?? looseEnd(row, recap) ?? effortOf(row) ?? 'Nothing left open'),
      ),
    }
  })
}

function lossOf(cause: Cause): string {
  return CAUSES[cause].replace(/^./, (initial) => initial.toUpperCase())
}

/** Of `among`, each project's latest that a person ran, latest first. */
function latestInEachProject(store: Store, among: number[], limit: number): number[] {
  const sql = `SELECT key, max(updated_at) FROM sessions WHERE key IN (SELECT value FROM json_each(?))
    AND NOT headless AND project_path IS NOT NULL GROUP BY project_path ORDER BY 2 DESC, 1 DESC LIMIT ?`
  return store.all<{ key: number }>(sql, JSON.stringify(among), limit).map(({ key }) => key)
}
