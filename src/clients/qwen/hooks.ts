// Qwen Code's hooks have the common names, but `PreToolUse` comes after the user's approval, not before.
import { join } from 'node:path'
import type { Activity } from '../../model/activity.ts'
import type { SessionEvent } from '../../model/events.ts'
import { type Json, string } from '../../model/json.ts'
import { folderHash } from '../../system/places.ts'
import type { HookParser } from '../client.ts'
import { ifTyped } from '../gemini/prompt-log.ts'
import { PROMPT_LOG } from '../gemini/sources.ts'
import { describeHookedCall } from '../shared/gemini-calls.ts'
import { ownText } from '../shared/gemini-typed.ts'
import { readCommonHook } from '../shared/hook-events.ts'
import { withoutOpenFiles } from './typed.ts'

export const readHook: HookParser = (payload, context) => {
  // The transcript knows a call by its `tool_call_id`.
  const renamed = {
    tool_use_id: payload.tool_call_id ?? payload.tool_use_id,
    prompt: withoutOpenFiles(
      string(payload.submitted_prompt) ?? promptOf(payload, context.root) ?? '',
      string(payload.cwd),
    ),
  }
  const hook = readCommonHook({ ...payload, ...renamed }, context, describeHookedCall)
  const name = string(payload.hook_event_name) ?? context.event
  return {
    ...hook,
    events: corrected(name, payload, hook.events, context.activityOf(hook.session, hook.agent)),
  }
}

function promptOf({ prompt, cwd }: Json, root: string): string | undefined {
  const text = ownText(prompt)
  return text && ifTyped(text, join(root, 'tmp', folderHash(string(cwd) ?? ''), PROMPT_LOG))
}

function corrected(
  name: string | undefined,
  payload: Json,
  events: SessionEvent[],
  activity: Activity,
): SessionEvent[] {
  // It fires again, with no text, after each batch of tools.
  if (name === 'UserPromptSubmit' && !string(payload.submitted_prompt ?? payload.prompt)) return []
  if (name === 'Notification' && payload.notification_type === 'idle_prompt') {
    // A turn that went well has had its `Stop` by now.
    return activity.turn === 'running' ? [{ type: 'turnEnded', outcome: 'interrupted' }] : []
  }
  if (name !== 'PreToolUse') return events
  // The request for permission had no id, so the tool's name stood in for one.
  const request = activity.openTools.find(({ id }) => id === payload.tool_name)
  const started = events.flatMap((event) => (event.type === 'toolStarted' ? { ...event, asks: undefined } : []))
  return request ? [{ type: 'toolEnded', id: request.id }, ...started] : started
}
