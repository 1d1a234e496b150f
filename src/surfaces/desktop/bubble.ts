// What the cat says.

import { labelOf } from '../../clients/index.ts'
import { type Notice, noticeOf } from '../../features/notify/notice.ts'
import type { OpenSession } from '../../model/session.ts'
import { clip, inertLine } from '../../model/text.ts'

const PROJECT_CHARS = 28

/** It names the longest wait, which is where a click goes. `sessions` come most urgent first. */
export function whoWaits(sessions: OpenSession[]): Notice | undefined {
  const [session, ...others] = sessions.filter(({ state }) => state === 'waiting')
  if (!session) return undefined
  const { body } = noticeOf([{ event: 'waiting', session }], labelOf)
  // The project is first, because a long line loses its end.
  const client = labelOf(session.client)
  const title = `${session.project ? `${clip(inertLine(session.project), PROJECT_CHARS)} (${client})` : client} needs you`
  return { title, body: others.length > 0 ? `and ${others.length} more waiting` : body || 'Click to go there' }
}

/** The bubble has room for only the start of a long message. */
export function remark(message: string): Notice {
  return { title: inertLine(message), body: 'perch logs has the whole message' }
}
