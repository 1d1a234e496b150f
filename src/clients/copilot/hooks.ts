// Copilot's hooks only say that a session opened or closed. For turns its files are better: no hook reports Esc,
// a failure or a withdrawn prompt, and a subagent's hooks come under an id of its own.
import { string } from '../../model/json.ts'
import type { HookParser } from '../client.ts'
import { isPlainId } from '../shared/records.ts'

export const PHASES = { sessionStart: 'opened', sessionEnd: 'closed' } as const

export const readHook: HookParser = (payload, { event }) => {
  const session = string(payload.sessionId)
  if (!session || !isPlainId(session) || (event !== 'sessionStart' && event !== 'sessionEnd')) return null
  return { session, cwd: string(payload.cwd), phase: PHASES[event], events: [] }
}
