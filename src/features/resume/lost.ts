// The sessions that were open when their terminal or the machine went down.

import type { Live } from '../../engine/live/live-session.ts'
import { isBoundElsewhere } from '../../engine/live/terminal-bindings.ts'
import type { Perch } from '../../engine/perch.ts'
import { sideOfRow } from '../../engine/sessions/other-side.ts'
import { resumeLaunch } from '../../engine/sessions/record.ts'
import { filteredKeys } from '../../engine/store/filter.ts'
import { fragmentsOf } from '../../engine/store/fragments.ts'
import { recordedApp, type SessionRow, sessionAt } from '../../engine/store/sessions.ts'
import { terminalBindings } from '../../engine/store/terminal-bindings.ts'
import type { Ending } from '../../model/events.ts'
import { LIMITS } from '../../model/limits.ts'
import { recordedActivity } from '../../model/merge.ts'
import type { Machine } from '../../system/machine.ts'
import { isMountDown } from '../../system/mounts/guard.ts'
import type { Cause } from './causes.ts'
import { causesOf, lastSeen } from './causes.ts'
import { type LastState, lastStateOf } from './last-state.ts'

export interface Lost {
  row: SessionRow
  cause: Cause
  /** The last time that it is known to have been open. */
  lastSeenAt: number
  was: LastState | null
}

/** Those that can be resumed, latest first. The index must be current, and `open` what a fresh poll says may be open. */
export async function lostSessions(perch: Perch, open: Live[]): Promise<Lost[]> {
  const { store, config } = perch
  const since = perch.now() - LIMITS.restoreMs
  const seen = new Map(terminalBindings(store, since).map((each) => [each.session, each]))
  const machine = await perch.machine()
  const shown = new Set(open.flatMap(({ key, attach }) => (attach ? [] : key)))
  for (const [key, binding] of seen) {
    if (binding.goneAt === null && isBoundElsewhere(perch, machine, binding)) shown.add(key)
  }
  const keys = new Set([
    ...filteredKeys(store, { since, hide: config.hide }, undefined),
    ...filteredKeys(store, { hide: config.hide }, [...seen.keys()]),
  ])
  const rows = [...keys].flatMap((key) => (shown.has(key) ? [] : (sessionAt(store, key) ?? [])))
  // How a session of the other side of WSL ended cannot be told from this side's processes.
  const own = rows.filter((row) => !sideOfRow(perch, row))
  const interactive = own.filter(({ headless, root }) => !headless && !(root && isMountDown(root)))
  const endings = await endingsOf(perch, machine, interactive)
  // An editor's panel and a desktop app reopen their own sessions.
  const wasInTerminal = (row: SessionRow): boolean =>
    seen.has(row.key) || endings.get(row)?.inTerminal === true || (recordedApp(row)?.kind ?? 'terminal') === 'terminal'
  const traces = interactive.filter(wasInTerminal).map((row) => ({
    row,
    updatedAt: row.updatedAt,
    ending: endings.get(row),
    binding: seen.get(row.key),
  }))
  const causes = causesOf(traces)
  return traces
    .flatMap((each, index) => {
      const [cause, lastSeenAt] = [causes[index], lastSeen(each)]
      const { row, binding } = each
      if (!cause || lastSeenAt <= since || !resumeLaunch(row, perch)) return []
      const was = lastStateOf(row, recordedActivity(fragmentsOf(store, row.key)), binding, lastSeenAt)
      return { row, cause, lastSeenAt, was }
    })
    .sort((a, b) => b.lastSeenAt - a.lastSeenAt)
}

async function endingsOf(
  perch: Perch,
  machine: Machine,
  rows: SessionRow[],
): Promise<Map<SessionRow, Ending | undefined>> {
  const endings = new Map<SessionRow, Ending | undefined>()
  for (const { client, path } of perch.roots) {
    const own = rows.filter((row) => row.client === client.name && row.root === path)
    if (own.length === 0 || !client.endings) continue
    const found = (await client.endings()).endings(path, own, machine, perch.env)
    for (const row of own) endings.set(row, found.get(row.id))
  }
  return endings
}
