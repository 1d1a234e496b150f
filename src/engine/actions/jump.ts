// Goes to an open session's terminal, and clears "done".

import { labelOf } from '../../clients/index.ts'
import { inertLine, plural } from '../../model/text.ts'
import { latestPossible } from '../../model/time.ts'
import { programRunner } from '../../system/programs/runner.ts'
import { focus } from '../../terminals/focus.ts'
import type { Desktop } from '../../terminals/terminal.ts'
import type { ActionResult } from '../api.ts'
import type { Live } from '../live/live-session.ts'
import type { Perch } from '../perch.ts'
import { markSeen } from '../store/sessions.ts'

const LEADS = { exact: 'Jumped to', near: 'Raised the application of', nothing: 'Could not raise' }

/** Clears "done" even when it can only say where the session is, or a key bound to `jump` would stick at it. */
export async function jumpTo(perch: Perch, live: Live): Promise<ActionResult> {
  const { client, project, pid, cwd, resume } = live.session
  const name = `${labelOf(client)}${project ? ` in ${project}` : ''}`
  dismiss(perch, [live])
  if (pid === null) {
    return {
      ok: false,
      message: inertLine(`No terminal is known to show ${name}.${resume ? ` To open it: ${resume}` : ''}`),
    }
  }
  const { reached, where, notes } = await focus(await desktopOf(perch), pid, cwd)
  const message = `${LEADS[reached]} ${name}: ${where}${notes.length > 0 ? ` (${notes.join('; ')})` : ''}.`
  return { ok: reached !== 'nothing', message: inertLine(message) }
}

export function dismiss(perch: Perch, sessions: Live[]): ActionResult {
  const done = sessions.filter(({ session }) => session.unseen)
  const now = perch.now()
  for (const { key, activity } of done) {
    // A client's clock can be a little ahead of this one.
    const endedAt = [activity.since, activity.lastEventAt].filter((at) => at <= latestPossible(now))
    if (key !== undefined) markSeen(perch.store, key, Math.max(now, ...endedAt))
  }
  return { ok: true, message: done.length > 0 ? `Dismissed ${plural(done.length, 'session')}.` : 'Nothing to dismiss.' }
}

/** What the terminals need in order to find, raise and open panes. */
export async function desktopOf({ env, machine }: Perch): Promise<Desktop> {
  return { platform: env.platform, path: env.variables.PATH, machine: await machine(), run: programRunner(env) }
}
