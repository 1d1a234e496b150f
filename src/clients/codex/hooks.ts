// Codex's hooks. They are children of its daemon or of an app's server, which outlives every session, so their pid never shows what is open.

import type { SessionEvent } from '../../model/events.ts'
import { type Json, string } from '../../model/json.ts'
import { lastName } from '../../model/paths.ts'
import type { HookParser } from '../client.ts'
import { editEvent, fromPatch } from '../shared/changes.ts'
import { callId, type DescribeCall, readCommonHook } from '../shared/hook-events.ts'
import { patchedBelow } from './records/calls.ts'
import { describeCall } from './records/tools.ts'
import { typedText } from './records/typed.ts'
import { THREAD_ID } from './thread.ts'

export const readHook: HookParser = (payload, context) => {
  const prompt = string(payload.prompt)
  return readCommonHook(
    prompt ? { ...payload, prompt: isOfReview(payload) ? '' : typedText(prompt) } : payload,
    context,
    describeHookedCall,
  )
}

/** A review runs in a thread of its own, whose hooks name the session but no agent. */
function isOfReview({ session_id, agent_id, transcript_path }: Json): boolean {
  const thread = THREAD_ID.exec(lastName(string(transcript_path) ?? ''))?.[0]
  return !agent_id && thread !== undefined && thread !== session_id
}

const describeHookedCall: DescribeCall = (name, input, payload) => {
  const command = string(input.command)
  if (name === 'apply_patch') {
    const id = callId(payload)
    return {
      detail: fromPatch(command ?? '')[0]?.path ?? '',
      effects: patchedBelow(string(payload.cwd), command ?? '').map((file) => editEvent(id, file)),
    }
  }
  // The payload has the output and no exit code, so the result stays unknown.
  if (name === 'Bash' && command) return { detail: command, effects: [{ type: 'commandRun', command }] }
  const { detail, asks, todos } = describeCall({ name, action: input })
  const effects: SessionEvent[] = todos ? [{ type: 'todos', todos }] : []
  return { detail, asks, effects }
}
