// Copilot's hooks only say that a session opened or closed. Of turns they know less than its files: none tells of Esc,
// of a failure or of a prompt taken back, and a subagent's come under an id of its own.
import { join } from 'node:path'
import { string } from '../../model/json.ts'
import { lister, statOf } from '../../system/files.ts'
import type { Hooks } from '../client.ts'
import { isPlainId } from '../shared/records.ts'
import { OPEN_SESSIONS, SESSIONS, sourcesAmong } from './sources.ts'

export const PHASES = { sessionStart: 'opened', sessionEnd: 'closed' } as const

export const hooks: Hooks = {
  read(payload, { event }) {
    const session = string(payload.sessionId)
    if (!session || !isPlainId(session) || (event !== 'sessionStart' && event !== 'sessionEnd')) return null
    return { session, cwd: string(payload.cwd), phase: PHASES[event], events: [] }
  },
  // A version that lists its open sessions also locks them.
  follow: ({ id }, root) =>
    statOf(join(root, OPEN_SESSIONS)) ? null : { sources: sourcesAmong(lister()(join(root, SESSIONS, id))) },
}
