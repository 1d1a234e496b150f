// Cursor's hooks. None reports a request for approval. The payloads hold the user's address, which is not kept.
import type { SessionEvent } from '../../model/events.ts'
import type { ParsedHook } from '../../model/hooks.ts'
import { type Json, string } from '../../model/json.ts'
import type { HookParser } from '../client.ts'
import { outcomeOf } from './transcript.ts'
import { sentByClient, userText } from './typed.ts'

const PHASES = new Map<unknown, ParsedHook['phase']>([
  ['sessionStart', 'opened'],
  ['sessionEnd', 'closed'],
])

export const readHook: HookParser = (payload, { activityOf }) => {
  const { hook_event_name: name, workspace_roots: folders } = payload
  const session = string(payload.conversation_id)
  if (!session && (payload.session_id || payload.sessionId)) return null
  if (!session) throw new Error('its payload names no session')
  const phase = PHASES.get(name)
  // A subagent's hooks come under a conversation of its own, which no prompt began.
  if (!phase && name !== 'beforeSubmitPrompt' && activityOf(session).turn === null) return null
  const cwd = Array.isArray(folders) ? string(folders[0]) : undefined
  return { session, cwd, phase, transcript: string(payload.transcript_path), events: eventsOf(payload) }
}

function eventsOf({ hook_event_name: name, prompt, text, file_path: path, status }: Json): SessionEvent[] {
  switch (name) {
    case 'beforeSubmitPrompt': {
      const query = userText(string(prompt) ?? '').text
      return [
        { type: 'turnStarted' },
        ...(query && !sentByClient(query) ? [{ type: 'prompt', text: query } as const] : []),
      ]
    }
    case 'afterAgentResponse':
      return [{ type: 'reply', text: string(text) ?? '' }]
    case 'afterFileEdit':
      return string(path) ? [{ type: 'fileWritten', path: String(path) }] : []
    case 'stop':
      return [{ type: 'turnEnded', outcome: outcomeOf(status) }]
    default:
      return []
  }
}
