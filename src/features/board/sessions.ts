// Sessions, read from the store for the boards.

import type { Live } from '../../engine/live/live-session.ts'
import type { Perch } from '../../engine/perch.ts'
import { currentSession, endedSession } from '../../engine/sessions/record.ts'
import { isHidden } from '../../engine/store/filter.ts'
import { fragmentsOf, writesOf } from '../../engine/store/fragments.ts'
import { sessionAt, sessionNamed } from '../../engine/store/sessions.ts'
import { LIMITS } from '../../model/limits.ts'
import { mergedActivity } from '../../model/merge.ts'
import type { Board } from './board.ts'
import type { SessionWithWrites } from './journal.ts'
import { RETIRE_MS } from './model/runs.ts'
import { locator } from './place.ts'
import { sessionsSince, writesBelow } from './tables.ts'
import type { History } from './types.ts'

/** Shows a board all that the index has on it. */
export function catchUp(perch: Perch, board: Board, open: Live[]): void {
  const recent = sessionsSince(perch.store, perch.now() - RETIRE_MS)
  board.journal.noteRecorded(writesBelow(perch.store, board.root, LIMITS.rememberedFiles))
  followSessions(perch, [board], open, new Set([...recent, ...open.flatMap(({ key }) => key ?? [])]))
  board.changed()
}

/** Shows the boards the sessions that `changed`, and ends the runs of those that are no longer open. */
export function followSessions(perch: Perch, boards: Board[], open: Live[], changed: ReadonlySet<number>): void {
  const { store } = perch
  const ended = new Set(changed)
  const touched = new Set<Board>()
  const show = (snapshot: SessionWithWrites | undefined): void => {
    for (const board of boards) if (snapshot && board.journal.noteSession(snapshot)) touched.add(board)
  }
  for (const board of boards) {
    board.checkPlan()
    const { trails } = board.journal.observed
    for (const { id, logged } of trails.values()) {
      if (!logged || logged.state === 'ended' || open.some(({ session }) => session.id === id)) continue
      const row = sessionNamed(store, logged.client, id)
      if (row?.listed) ended.add(row.key)
      else {
        // One that was closed with nothing asked in it leaves no card. One that was forgotten takes its files along.
        board.journal.followStore()
        trails.delete(id)
        touched.add(board)
      }
    }
  }
  for (const { key } of open) if (key !== undefined) ended.delete(key)
  for (const key of ended) show(endedReading(perch, key))
  for (const { key, ...live } of open) {
    if (key === undefined) show({ ...live, writes: [] })
    else if (changed.has(key)) show({ ...live, writes: writesOf(store, key) })
  }
  for (const board of touched) board.changed()
}

function endedReading(perch: Perch, key: number): SessionWithWrites | undefined {
  const { store, config } = perch
  const row = sessionAt(store, key)
  if (!row?.listed || isHidden(config.hide, row)) return undefined
  const fragments = fragmentsOf(store, key)
  return {
    session: endedSession(row, perch),
    activity: mergedActivity(fragments),
    fragments,
    writes: writesOf(store, key),
  }
}

/** By the component's globs as they are today. */
export function historyOf(perch: Perch, board: Board, component: string, open: Live[]): History {
  const { store, config } = perch
  const locate = locator(board.root, board.root)
  const builders = new Map<number, { files: string[]; lastWriteAt: number }>()
  for (const { session, path, at } of writesBelow(store, board.root)) {
    const file = locate(path)
    if (!file || !board.journal.declared.claims(file).includes(component)) continue
    const builder = builders.get(session) ?? { files: [], lastWriteAt: at }
    builder.files.push(file)
    builders.set(session, builder)
  }
  const sessions = [...builders].slice(0, LIMITS.runs).flatMap(([key, builder]) => {
    const row = sessionAt(store, key)
    return row && !isHidden(config.hide, row) ? { ...currentSession(row, perch, open), ...builder } : []
  })
  return { component, sessions }
}
