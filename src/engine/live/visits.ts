// Clears "done" once the user has been at the session's pane. No program is started until a terminal has had input.
// What a check found is kept in a file, since each poll of a status bar is a new process.

import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { number, objects } from '../../model/json.ts'
import { REPLY_QUIET_MS } from '../../model/state.ts'
import { DECIDED_MS, type DonePane, isCheckDue } from '../../model/visit.ts'
import { daemonFile, dataFolder } from '../../system/environment.ts'
import { readObject, statOf } from '../../system/files.ts'
import type { Machine } from '../../system/machine.ts'
import { isSameProcess } from '../../system/processes/find.ts'
import { lastInput, pseudoTerminals } from '../../system/terminal-input.ts'
import { tmuxSocketOf } from '../../terminals/tmux-clients.ts'
import type { Perch } from '../perch.ts'
import { markSeen } from '../store/sessions.ts'
import type { Live } from './live-session.ts'

const fileOf = ({ env }: Perch): string => join(dataFolder(env), 'visits.json')

/**
 * Marks the visited ones as seen, here and in the store, and gives the panes of the others. `isWatching` is for a
 * process that polls again by itself.
 */
export async function clearVisited(
  perch: Perch,
  machine: Machine,
  lives: Live[],
  isWatching: boolean,
): Promise<DonePane[]> {
  const done = lives.filter((live) => isDoneInPane(machine, live))
  // The daemon has to see each turn end, in order to tell of it. So other commands leave the clearing to it.
  if (done.length === 0 || (!isWatching && isDaemonUp(perch, machine))) return []
  const [now, saved] = [perch.now(), savedPanes(perch)]
  const before = JSON.stringify(saved)
  const panes = new Map(done.map((live) => [live, savedFor(saved, live, now) ?? newPane(machine, live, now)]))
  const isDue = dueTest(perch, isWatching)
  const due = [...panes].filter(([, pane]) => isDue(pane))
  if (due.length > 0) {
    const check = (await import('./visit-checks.ts')).visitChecker(perch, machine)
    const isVisited = await Promise.all(due.map(([, pane]) => check(pane)))
    for (const [live, { noticedAt, checkedAt }] of due.filter((_, index) => isVisited[index])) {
      // A watcher's listeners get time to tell of the turn's end.
      if (isWatching && checkedAt - noticedAt < DECIDED_MS) continue
      perch.store.writeIfFree(() => {
        markSeen(perch.store, live.key ?? 0, now)
        live.session.unseen = false
        panes.delete(live)
      })
    }
  }
  const left = [...panes.values()]
  if (JSON.stringify(left) !== before) save(perch, left)
  return left
}

/** For a watcher: whether a poll now could find a visit. A key leaves no file event. */
export function mayBeVisited(perch: Perch, panes: DonePane[]): boolean {
  return panes.some(dueTest(perch, true))
}

function isDoneInPane(machine: Machine, { key, session: { unseen, pid, app } }: Live): boolean {
  // An editor's panel may have the tty that the editor was started from, and its terminal may be hidden.
  const isInApp = !!app && app.kind !== 'terminal'
  return unseen && !isInApp && key !== undefined && pid !== null && !!machine.process(pid)?.tty
}

function isDaemonUp({ env }: Perch, machine: Machine): boolean {
  const pid = number(readObject(daemonFile(env))?.pid)
  const process = pid === undefined ? undefined : machine.process(pid)
  return !!process && isSameProcess(process, { aliveAt: statOf(daemonFile(env))?.mtimeMs })
}

/** When it became "done", which for a turn with no recorded end is well after its last word. */
function endOf({ session, activity }: Live): number {
  const isByTimeout = session.evidence.some(({ source }) => source === 'timeout') && activity.turn === 'running'
  return Math.max(session.since, activity.lastEventAt) + (isByTimeout ? REPLY_QUIET_MS : 0)
}

function newPane(machine: Machine, live: Live, now: number): DonePane {
  const [pid, endedAt] = [live.session.pid ?? 0, endOf(live)]
  const [tty, socket] = [machine.process(pid)?.tty ?? '', tmuxSocketOf(machine, pid)]
  return { pid, endedAt, tty, socket, noticedAt: now, checkedAt: 0, state: { inputAfter: endedAt } }
}

function dueTest({ env: { platform } }: Perch, isWatching: boolean): (pane: DonePane) => boolean {
  const on = (tty: string): number => lastInput(tty, platform)
  let latest: number | undefined
  const anywhere = (): number => (latest ??= Math.max(0, ...pseudoTerminals(platform).map(on)))
  return (pane) => isCheckDue(pane, { on, anywhere }, isWatching)
}

/** One from before the clock was set back is dropped. */
function savedFor(saved: DonePane[], live: Live, now: number): DonePane | undefined {
  return saved.find(
    ({ pid, endedAt, noticedAt, checkedAt }) =>
      pid === live.session.pid && endedAt === endOf(live) && Math.max(noticedAt, checkedAt) <= now,
  )
}

function savedPanes(perch: Perch): DonePane[] {
  return objects(readObject(fileOf(perch))?.panes).filter(({ state }) => state) as unknown as DonePane[]
}

function save(perch: Perch, panes: DonePane[]): void {
  try {
    writeFileSync(fileOf(perch), JSON.stringify({ panes }), { mode: 0o600 })
  } catch {
    // The next check starts afresh, as it does when it finds the file half written.
  }
}
