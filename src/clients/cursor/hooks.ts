// Cursor's hooks. None reports a request for approval. The payloads hold the user's address, which is not kept.
import type { SessionEvent } from '../../model/events.ts'
import type { ParsedHook } from '../../model/hooks.ts'
import { type Json, objects, string } from '../../model/json.ts'
import type { HookParser } from '../client.ts'
import { fromArguments } from '../shared/changes.ts'
import { callId } from '../shared/hook-events.ts'
import { turnEnded } from './transcript.ts'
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

function eventsOf(payload: Json): SessionEvent[] {
  const { hook_event_name: name, prompt, text, file_path: path, edits } = payload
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
    case 'afterFileEdit': {
      const change = fromArguments(objects(edits), 'old_string', 'new_string')
      return string(path) ? [{ type: 'fileWritten', id: callId(payload), path: String(path), change }] : []
    }
    case 'stop':
      return [turnEnded(payload)]
    default:
      return []
  }
}
