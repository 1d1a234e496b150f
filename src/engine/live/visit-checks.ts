// Asks tmux or the desktop whether the user is at a finished session's pane. visits.ts decides when that is worth it.

import { memoize } from '../../model/memoize.ts'
import { checkVisit, type DonePane } from '../../model/visit.ts'
import type { Machine } from '../../system/machine.ts'
import { lastInput } from '../../system/terminal-input.ts'
import type { Desktop } from '../../terminals/terminal.ts'
import { panesInView } from '../../terminals/tmux-clients.ts'
import type { Perch } from '../perch.ts'

/** A poll waits for these programs. One that is slower could not tell. */
const TIMEOUT_MS = 500

/** Gives a function that checks one pane, and updates its entry. It asks each tmux server once. */
export function visitChecker(perch: Perch, machine: Machine): (pane: DonePane) => Promise<boolean> {
  const inView = memoize((socket: string) => panesInView(socket, machine), Infinity)
  const inTmux = (socket: string, tty: string): number[] =>
    inView(socket).flatMap((pane) => (pane.tty === tty ? pane.usedAt : []))
  return async (pane) => {
    const inputs = pane.socket ? inTmux(pane.socket, pane.tty) : await inWindow(perch, machine, pane)
    pane.checkedAt = perch.now()
    const state = checkVisit(pane.state, inputs, pane.checkedAt)
    if (state !== 'visited') pane.state = state
    return state === 'visited'
  }
}

/**
 * Input on its terminal may be the answer to a query, or a report that the screen has locked. So the desktop must
 * have had input too, or else the window must have come to the front since the turn ended.
 */
async function inWindow(perch: Perch, machine: Machine, pane: DonePane): Promise<number[]> {
  const [{ programRunner }, { isInFront }, { idleTime }] = await Promise.all([
    import('../../system/programs/runner.ts'),
    import('../../terminals/focus.ts'),
    import('../../terminals/idle.ts'),
  ])
  const { platform, variables } = perch.env
  const run: Desktop['run'] = (argv, options) => programRunner(perch.env)(argv, { ...options, timeout: TIMEOUT_MS })
  const desktop = { platform, path: variables.PATH, machine, run }
  const inFront = await isInFront(desktop, pane.pid)
  if (inFront === false) pane.wasBehind = true
  if (!inFront) return []
  if (lastInput(pane.tty, platform) <= pane.state.inputAfter) return [0]
  const idleMs = await idleTime(desktop, pane.pid)
  if (idleMs !== undefined) return [perch.now() - idleMs]
  return [pane.wasBehind ? perch.now() : 0]
}
