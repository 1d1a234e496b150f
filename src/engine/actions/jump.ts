// Goes to an open session's terminal, editor or app.

import { nextInLine, type OpenSession } from '../../model/session.ts'
import { inertLine } from '../../model/text.ts'
import { programRunner } from '../../system/programs/runner.ts'
import { appOf } from '../../terminals/app.ts'
import { focus, focusApp } from '../../terminals/focus.ts'
import type { Desktop } from '../../terminals/terminal.ts'
import type { ActionResult } from '../api.ts'
import type { Live } from '../live/live-session.ts'
import type { Perch } from '../perch.ts'
import { jumpTimes, openRows, saveOpenRow } from '../store/open-sessions.ts'
import { dismiss, nameOf } from './dismiss.ts'

const LEADS = {
  exact: 'Jumped to',
  window: 'Raised the window of',
  near: 'Raised the application of',
  nothing: 'Could not raise',
}

export async function jumpToNext(perch: Perch, open: Live[]): Promise<ActionResult> {
  const sessions = open.map(({ session }) => session)
  // One transaction, so that two quick presses of a key go to two sessions.
  const live = perch.store.write(() => {
    const next = nextInLine(sessions, jumpTimes(perch.store))
    if (next) noteJump(perch, next)
    return open.find(({ session }) => session === next)
  })
  if (live) return raise(perch, live)
  const snoozed = sessions.filter(({ snoozedUntil }) => snoozedUntil).length
  return { ok: true, message: `No session is waiting or done${snoozed > 0 ? `, but for ${snoozed} snoozed` : ''}.` }
}

export function jumpTo(perch: Perch, live: Live): Promise<ActionResult> {
  perch.store.writeIfFree(() => noteJump(perch, live.session))
  return raise(perch, live)
}

/** Later than every other jump, whatever the clock has done. */
function noteJump({ store, now }: Perch, session: OpenSession): void {
  const latest = Math.max(0, ...openRows(store).map(({ jumpedAt, goneAt }) => (goneAt ? 0 : (jumpedAt ?? 0))))
  saveOpenRow(store, session, { jumpedAt: Math.max(now(), session.since, latest + 1) })
}

/** Clears "done" even when it can only say where the session is, since the user then goes there by hand. */
async function raise(perch: Perch, live: Live): Promise<ActionResult> {
  const { pid, cwd, resume, app } = live.session
  const name = nameOf(live.session)
  const desktop = await desktopOf(perch)
  const application = app?.name && app.kind !== 'terminal' ? app : undefined
  // An app may run its sessions in a virtual machine, or through a service that is not its child.
  const isApart =
    application && (pid === null || appOf(desktop.machine, pid, desktop.platform)?.kind !== application.kind)
  const focused =
    (isApart && (await focusApp(desktop, application, cwd))) || (pid !== null && (await focus(desktop, pid, cwd)))
  dismiss(perch, [live])
  if (!focused) {
    const why = isApart
      ? `${LEADS.nothing} ${name}: ${application.name} is not running here`
      : `No terminal is known to show ${name}`
    return { ok: false, message: inertLine(`${why}.${resume && !live.isOutOfSight ? ` To open it: ${resume}` : ''}`) }
  }
  const { reached, where, notes } = focused
  const message = `${LEADS[reached]} ${name}: ${where}${notes.length > 0 ? ` (${notes.join('; ')})` : ''}.`
  return { ok: reached !== 'nothing', message: inertLine(message) }
}

/** What the terminals need in order to find, raise and open panes. */
export async function desktopOf({ env, machine }: Perch): Promise<Desktop> {
  return { platform: env.platform, path: env.variables.PATH, machine: await machine(), run: programRunner(env) }
}
