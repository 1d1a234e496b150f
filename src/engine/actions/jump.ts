// Brings an open session's terminal to the front.
import { inertLine } from '../../model/text.ts'
import { focus } from '../../terminals/focus.ts'
import { desktopOf } from '../desktop.ts'
import type { Live } from '../live/live-session.ts'
import type { Perch } from '../perch.ts'
import { labelOf } from '../sessions/record.ts'
import { type ActionResult, dismiss } from './dismiss.ts'

const LEADS = { exact: 'Jumped to', near: 'Raised the application of', nothing: 'Could not raise' }

/** The session that has waited longest, or else the one that has been done longest. */
export function nextInLine(open: Live[]): Live | undefined {
  const oldestFirst = open.toSorted((a, b) => a.session.since - b.session.since)
  return (
    oldestFirst.find(({ session }) => session.state === 'waiting') ?? oldestFirst.find(({ session }) => session.unseen)
  )
}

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
