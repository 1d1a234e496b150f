// history-session-state/*.json: the first layout, one document a session. Its timeline is what the screen showed.
import { NO_FRAGMENT, type SessionEvent } from '../../model/events.ts'
import { type Json, object, string, time } from '../../model/json.ts'
import { withJsonDocument } from '../../system/files.ts'
import type { Say, SnapshotParser } from '../client.ts'
import { editEvents } from '../shared/changes.ts'
import { wordsOfRefusal } from './dialogs.ts'
import { filesEdited, filesOf } from './edits.ts'
import { shellResult } from './shell.ts'
import { commandOf, started } from './tools.ts'

const TRUSTED = /^Folder (.+) has been added to trusted folders\.$/
const CANCELLED = 'Operation cancelled by user'

export const timeline: SnapshotParser<null> = {
  start: () => null,
  read(path, _, emit) {
    withJsonDocument(path, 'timeline', ({ fields, each }) => {
      const session = string(fields.sessionId)
      if (!session) emit(NO_FRAGMENT, { type: 'unknown', name: 'document/no-session-id', record: fields })
      else readTimeline(each, (event) => emit({ session, role: 'transcript' }, event))
    })
  },
}

export function readTimeline(each: (visit: (entry: Json) => void) => void, say: Say): void {
  let last: SessionEvent | undefined
  each((entry) => {
    for (const event of eventsOf(entry)) {
      const timed = event.type === 'context' ? event : { ...event, at: time(entry.timestamp) }
      if (timed.at) last = timed
      say(timed)
    }
  })
  if (last?.type === 'reply') say({ type: 'turnEnded', outcome: 'completed', at: last.at })
}

/** The older layouts name a session's folder only in this notice, which they show at the first launch there. */
export function trustedFolder(message: unknown): SessionEvent[] {
  const cwd = TRUSTED.exec(string(message) ?? '')?.[1]
  return cwd ? [{ type: 'context', cwd, at: undefined }] : []
}

function eventsOf(entry: Json): SessionEvent[] {
  const text = string(entry.text) ?? ''
  switch (entry.type) {
    case 'user':
      return [{ type: 'turnStarted' }, { type: 'prompt', text }]
    case 'copilot':
      return [{ type: 'reply', text }]
    case 'tool_call_requested':
    case 'tool_call_completed':
      return call(entry)
    case 'error':
      return [{ type: 'turnEnded', outcome: 'failed', failure: { message: text } }]
    case 'info':
      return text === CANCELLED ? [{ type: 'turnEnded', outcome: 'interrupted' }] : trustedFolder(text)
    default:
      return [{ type: 'unknown', name: `timeline/${string(entry.type) ?? 'untyped'}`, record: entry }]
  }
}

/** A call's entry is replaced when it ends. */
function call(entry: Json): SessionEvent[] {
  const [id, name, result] = [string(entry.callId) ?? '', string(entry.name) ?? 'tool', object(entry.result)]
  const events = started(id, name, entry.arguments)
  if (!result.type) return events
  const failed = result.type !== 'success'
  const output = string(result.log)
  const data = { success: !failed, result: { content: output }, error: { code: result.type } }
  events.push(
    { type: 'toolEnded', id, failed, output },
    ...editEvents(id, filesEdited(filesOf(name, entry.arguments), data)),
  )
  if (commandOf(name, entry.arguments)) events.push({ type: 'commandEnded', id, ...shellResult(data).end })
  return failed ? [...events, ...wordsOfRefusal(output ?? '')] : events
}
